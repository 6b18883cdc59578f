"""Check, for `doctor`, that each agent loads the summary and can run our hook."""

from __future__ import annotations

import os
import shutil
import tomllib
from contextlib import suppress
from datetime import UTC, datetime
from functools import reduce
from operator import getitem
from pathlib import Path

from charter_hook.agents.agent import HOOK, Agent
from charter_hook.agents.instruction_files import FilesOnDisk
from charter_hook.agents.json_edit import JsonText
from charter_hook.agents.known import known_agents
from charter_hook.agents.marked_block import decoded
from charter_hook.agents.what_loads import AgentState, agent_states
from charter_hook.doctor.topic import Topic
from charter_hook.errors import CharterError
from charter_hook.repo.workspace import Workspace
from charter_hook.run.save_to_commit import own_program
from charter_hook.state import AGENTS, omitted_by
from charter_hook.terminal import one_line, some, to_run

_MOST_FILES = 3


def examine_agents(topic: Topic, workspace: Workspace) -> None:
    states, program = agent_states(workspace), shutil.which("charter-hook")
    topic.facts = {"wired": [_as_json(state) for state in states], "command": program}
    for state in states:
        agent = known_agents()[state.name]
        files = some(list(state.loads), _MOST_FILES)
        loads = f"{files} ({sum(state.loads.values()):,} bytes)" if files else "nothing"
        topic.lines += [f"{state.title} loads {loads}", f"  {_hook_line(state)}"]
        if state.has_hook and agent.first_use and not state.last_answered:
            topic.lines.append(f"  {agent.first_use}")
        topic.problems += state.problems
        if state.has_hook:
            _examine_settings(topic, FilesOnDisk(workspace), agent)
            topic.problems += _switched_off(workspace, agent)
        shared = [
            path for path in (*state.summary_in, agent.settings) if path not in (own.path for own in agent.personal)
        ]
        lost = workspace.git.kept_from_the_team(shared) if workspace.git else []
        topic.problems += [
            (f"git ignores {path}, so teammates won't get it.", to_run("git", "add", "--force", *lost)) for path in lost
        ]
    if not states and (flags := omitted_by(workspace, AGENTS)):
        topic.leave_out(flags, "no agent is given the summary")
    elif not states:
        topic.problems.append(("No agent is given the summary.", to_run("charter-hook", "init")))
    elif not any(state.has_hook for state in states):
        topic.lines.append("For the rules that a summary leaves out, wire a hook: `charter-hook init --agent NAME`")
    elif program:
        topic.lines.append(f"Hooks find the command on PATH: {program}")
    else:
        folder = one_line(os.path.dirname(own_program() or "")) or "its folder"
        remedy = f"Add {folder} to the PATH that your agent starts with."
        topic.problems.append(("charter-hook is not on PATH, so the agents' hooks give nothing.", remedy))


def _examine_settings(topic: Topic, disk: FilesOnDisk, agent: Agent) -> None:
    """Report an agent's settings file that is invalid, has an old hook command, or lacks the hook for some events."""
    path, content = agent.settings, disk.read(agent.settings)
    try:
        # The stop hook serves review alone, so its absence is that topic's concern.
        needed = [entry for entry in agent.hooks if entry != agent.stop_hook or agent.has_stop_hook(disk)]
        whole = agent.with_hooks(content, path, needed)
    except CharterError as error:
        topic.add_error(error)
        return
    now, wanted = decoded(content, path), decoded(whole, path)
    missing = wanted.count(HOOK) - now.count(HOOK)
    if wanted.count(agent.command) - now.count(agent.command) > max(missing, 0):
        cause = f"{path} has an earlier release's hook command, which some agents and shells can't give an event."
        topic.problems.append((cause, to_run("charter-hook", "init")))
    elif missing > 0:
        cause = f"{path} calls `{HOOK}` for only some of {agent.title}'s events."
        topic.problems.append((cause, to_run("charter-hook", "init")))


def _switched_off(workspace: Workspace, agent: Agent) -> list[tuple[str, str]]:
    key, off, files = agent.off_switch
    for file in files:
        with suppress(OSError, ValueError, CharterError, KeyError, TypeError):  # that file doesn't set it
            text = Path(workspace.root, os.path.expanduser(file)).read_text("utf-8-sig")
            values = tomllib.loads(text) if file.endswith(".toml") else JsonText(text, file, comments=True).value
            cause = f"`{key}` in {file} switches {agent.title}'s hooks off, so it gets only the summary."
            return [(cause, "Remove that setting.")] if reduce(getitem, key.split("."), values) is off else []
    return []


def _hook_line(state: AgentState) -> str:
    if not state.has_hook:
        return "no hook"
    if state.last_answered is None:
        return "its hook has not answered here yet"
    return f"its hook last answered on {datetime.fromtimestamp(state.last_answered):%Y-%m-%d at %H:%M}"


def _as_json(state: AgentState) -> dict[str, object]:
    answered = state.last_answered and datetime.fromtimestamp(state.last_answered, UTC).isoformat(timespec="seconds")
    return {
        "name": state.name,
        "loads": [{"path": path, "bytes": size} for path, size in state.loads.items()],
        "summary_in": state.summary_in,
        "has_hook": bool(state.has_hook),
        "last_answered": answered,
    }

"""What really reaches each agent at its start, and whether its hook is wired. Nothing here writes."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from charter_hook.agents.agent import HOOK, Agent
from charter_hook.agents.instruction_files import View
from charter_hook.agents.known import all_homes, known_agents
from charter_hook.agents.marked_block import IMPORTS, MarkedBlock, block_on_disk, decoded
from charter_hook.agents.size_limits import overflow
from charter_hook.charter.filenames import SUMMARY
from charter_hook.errors import CharterError
from charter_hook.repo.workspace import Workspace
from charter_hook.state import last_answered
from charter_hook.terminal import command, one_line

_REWIRE = "Run `charter-hook init`."


class AgentState(NamedTuple):
    name: str
    title: str
    loads: dict[str, int]  # each file that it reads at start, with the bytes of it that arrive
    summary_in: list[str]  # those that hold our block, or are summaries
    has_hook: bool | None  # None for an agent that takes none
    last_answered: float | None  # in seconds since the epoch
    problems: list[tuple[str, str]]  # each with its remedy


def agent_states(workspace: Workspace) -> list[AgentState]:
    """For each agent that is wired."""
    view, on_disk, states = View(workspace), View(workspace, follows_stubs=False), []
    rewire = f"Run:\n  {command(['charter-hook', 'init'])}"
    for agent in wired_agents(view):
        files = loaded_files(on_disk, agent)
        holders, problems = _holders(files), []
        has_hook = is_hooked(view, agent) if agent.settings else None
        if not holders and _holders(loaded_files(view, agent)):
            cause = f"{agent.title} reaches the summary by a symbolic link, which is a plain file in this clone."
            problems.append((cause, "Clone again with `git clone -c core.symlinks=true`."))
        elif not holders:
            problems.append((_lost(agent), rewire))
        if has_hook is False:
            problems.append((_unhooked(agent), rewire))
        problems += [each for path in files for each in overflow(view, agent, path, len(view.read(path) or b""))]
        sizes = {path: len(content) for path, content in files.items()}
        answered = last_answered(workspace.cache, agent.name)
        states.append(AgentState(agent.name, agent.title, sizes, holders, has_hook, answered, problems))
    return states


def lost_routes(view: View) -> Iterator[str]:
    """A file may be overwritten. One added since `init`, such as a first CLAUDE.md, can hide the block too."""
    with suppress(CharterError):  # broken markers are reported where the blocks are compared
        agents = wired_agents(view)
        for agent in agents:
            if not _holders(loaded_files(view, agent)):
                yield f"{_lost(agent)} {_REWIRE}"
            if agent.settings and not is_hooked(view, agent) and _has_had_settings(view, agent):
                yield f"{_unhooked(agent)} {_REWIRE}"
        for path in () if agents else all_homes(view):
            if _was_wiped(view, path):
                yield f"{one_line(path)} has lost charter-hook's block. {_REWIRE}"


def _lost(agent: Agent) -> str:
    return f"The summary no longer reaches {agent.title} at start."


def _unhooked(agent: Agent) -> str:
    return f"{agent.settings} does not call `{HOOK}`, so {agent.title} gets only the summary."


def _has_had_settings(view: View, agent: Agent) -> bool:
    """A clone rightly lacks them where git ignores them."""
    git = view.workspace.git
    return view.exists(agent.settings) or bool(git and git.committed("HEAD", agent.settings))


def _was_wiped(view: View, path: str) -> bool:
    """We wrote a block there, no `init --undo` took it out, and the last commit still has it."""
    git = view.workspace.git
    is_ours = git and view.workspace.cache.get("written", path) and not block_on_disk(view.read(path), path)
    return bool(git and is_ours and block_on_disk(git.committed("HEAD", path), path))


def is_hooked(view: View, agent: Agent) -> bool:
    return bool(agent.settings) and HOOK in decoded(view.read(agent.settings), agent.settings)


def wired_agents(view: View) -> list[Agent]:
    """Those that a block is labelled for, or whose settings call our hook."""
    blocks = (block_on_disk(view.read(path), path) for path in all_homes(view))
    names = {name for block in blocks if block for name in block.agents}
    return [agent for name, agent in known_agents().items() if name in names or is_hooked(view, agent)]


def loaded_files(view: View, agent: Agent, folder: str = "") -> dict[str, bytes]:
    """The files that the agent reads when it starts in a folder, each as far as it reads it."""
    limits = {view.real(path): limit for path, limit in agent.limits.items()}
    files: dict[str, bytes] = {}
    for load in agent.loads_here(view):
        content = view.read(load.path) or b""
        files[load.path] = content[: limits.get(load.path)]
        if load.expanded and (block := block_on_disk(content, load.path)):
            files |= {path: view.read(path) or b"" for path in _imports(load.path, block)}
    for path in agent.guides(view, folder):
        left = max(agent.limits.values()) - sum(map(len, files.values()))
        files[path] = (view.read(path) or b"")[: max(left, 0)]
    return {path: content for path, content in files.items() if content}


def _imports(path: str, block: MarkedBlock) -> list[str]:
    lines = block.body.split("\n") if block.kind == IMPORTS else []
    return [posixpath.normpath(posixpath.join(posixpath.dirname(path), x[1:])) for x in lines if x.startswith("@./")]


def _holders(files: dict[str, bytes]) -> list[str]:
    """A block that is cut, and so has no end, counts: its size is warned of."""

    def holds(path: str) -> bool:
        return path.endswith(SUMMARY) or "<!-- charter-hook:begin" in decoded(files[path], path)

    return list(filter(holds, files))

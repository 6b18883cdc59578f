"""Check what each agent really gets: whether it loads the summary, cuts the file short, and has our hook."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from charter_hook.agents.agent import AGENTS_MD, HOOK, Agent
from charter_hook.agents.instruction_files import FilesOnDisk
from charter_hook.agents.known import all_block_files, known_agents
from charter_hook.agents.marked_block import IMPORTS, MarkedBlock, block_on_disk, decoded
from charter_hook.charter.filenames import SUMMARY
from charter_hook.errors import CharterError
from charter_hook.repo.workspace import Workspace
from charter_hook.state import last_answered
from charter_hook.terminal import one_line, to_run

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
    """Report, for each agent that `init` has wired, what it loads, whether it has our hook, and what is wrong."""
    disk, as_agents_see, states = FilesOnDisk(workspace), FilesOnDisk(workspace, follows_stubs=False), []
    rewire = to_run("charter-hook", "init")
    for agent in wired_agents(disk):
        files = loaded_files(as_agents_see, agent)
        holders, problems = _files_with_summary(files), []
        has_hook = is_hooked(disk, agent) if agent.settings else None
        if not holders and _files_with_summary(loaded_files(disk, agent)):
            cause = f"{agent.title} reaches the summary by a symbolic link, which is a plain file in this clone."
            problems.append((cause, "Clone again with `git clone -c core.symlinks=true`."))
        elif not holders:
            problems.append((_lost(agent), rewire))
        if has_hook is False:
            problems.append((_unhooked(agent), rewire))
        problems += [each for path in files for each in overflow(disk, agent, path, len(disk.read(path) or b""))]
        sizes = {path: len(content) for path, content in files.items()}
        answered = last_answered(workspace.cache, agent.name)
        states.append(AgentState(agent.name, agent.title, sizes, holders, has_hook, answered, problems))
    return states


def broken_wiring(disk: FilesOnDisk) -> Iterator[str]:
    """Yield a warning for each agent that has lost the summary or its hook since `init`.

    Its file may have been overwritten. A new one, such as a first CLAUDE.md, can also stop it from reading AGENTS.md.
    """
    with suppress(CharterError):  # broken markers are reported where the blocks are compared
        agents = wired_agents(disk)
        for agent in agents:
            if not _files_with_summary(loaded_files(disk, agent)):
                yield f"{_lost(agent)} {_REWIRE}"
            if agent.settings and not is_hooked(disk, agent) and _has_had_settings(disk, agent):
                yield f"{_unhooked(agent)} {_REWIRE}"
        for path in () if agents else all_block_files(disk):
            if _was_wiped(disk, path):
                yield f"{one_line(path)} has lost charter-hook's block. {_REWIRE}"


def _lost(agent: Agent) -> str:
    return f"The summary no longer reaches {agent.title} at start."


def _unhooked(agent: Agent) -> str:
    return f"{agent.settings} does not call `{HOOK}`, so {agent.title} gets only the summary."


def _has_had_settings(disk: FilesOnDisk, agent: Agent) -> bool:
    """Say whether the agent's settings file is on disk or in the last commit.

    If git ignores it, a clone rightly lacks it.
    """
    git = disk.workspace.git
    return disk.exists(agent.settings) or bool(git and git.committed("HEAD", agent.settings))


def _was_wiped(disk: FilesOnDisk, path: str) -> bool:
    """Say whether our block has vanished from a file: we wrote it, HEAD has it, and no `init --undo` removed it."""
    git = disk.workspace.git
    is_ours = git and disk.workspace.cache.get("written", path) and not block_on_disk(disk.read(path), path)
    return bool(git and is_ours and block_on_disk(git.committed("HEAD", path), path))


def is_hooked(disk: FilesOnDisk, agent: Agent) -> bool:
    return bool(agent.settings) and HOOK in decoded(disk.read(agent.settings), agent.settings)


def wired_agents(disk: FilesOnDisk) -> list[Agent]:
    """Return the agents that `init` has set up: those that a block names, or whose settings call our hook."""
    blocks = (block_on_disk(disk.read(path), path) for path in all_block_files(disk))
    names = {name for block in blocks if block for name in block.agents}
    return [agent for name, agent in known_agents().items() if name in names or is_hooked(disk, agent)]


def loaded_files(disk: FilesOnDisk, agent: Agent, folder: str = "") -> dict[str, bytes]:
    """Return the content of each file that the agent reads when it starts in a folder, cut at its size limit."""
    limits = {disk.real(path): limit for path, limit in agent.limits.items()}
    files: dict[str, bytes] = {}
    for load in agent.loads_here(disk):
        content = disk.read(load.path) or b""
        files[load.path] = content[: limits.get(load.path)]
        if load.expanded and (block := block_on_disk(content, load.path)):
            files |= {path: disk.read(path) or b"" for path in _imports(load.path, block)}
    for path in agent.guides(disk, folder):
        left = max(agent.limits.values()) - sum(map(len, files.values()))
        files[path] = (disk.read(path) or b"")[: max(left, 0)]
    return {path: content for path, content in files.items() if content}


def _imports(path: str, block: MarkedBlock) -> list[str]:
    lines = block.body.split("\n") if block.kind == IMPORTS else []
    return [posixpath.normpath(posixpath.join(posixpath.dirname(path), x[1:])) for x in lines if x.startswith("@./")]


def _files_with_summary(files: dict[str, bytes]) -> list[str]:
    """Return the files that are summaries or hold our block.

    A block that is cut short counts; its size gets a warning.
    """

    def holds(path: str) -> bool:
        return path.endswith(SUMMARY) or "<!-- charter-hook:begin" in decoded(files[path], path)

    return list(filter(holds, files))


def first_cut(disk: FilesOnDisk, path: str) -> float:
    """Return the lowest size, in bytes, at which any known agent stops reading this file."""
    limits = (each for agent in known_agents().values() for each in agent.limits.items())
    return min((limit for limited, limit in limits if disk.real(limited) == path), default=float("inf"))


def size_warnings(disk: FilesOnDisk, path: str, block: MarkedBlock, size: int) -> Iterator[str]:
    for name, agent in known_agents().items():
        if {name, "other"} & set(block.agents):
            for cause, remedy in overflow(disk, agent, path, size):
                yield f"{cause} {remedy}"


def overflow(disk: FilesOnDisk, agent: Agent, path: str, size: int) -> Iterator[tuple[str, str]]:
    """Yield a problem and its remedy if the agent would stop reading before the end of a file of this size.

    Codex counts the AGENTS.md files of subfolders against the same limit.
    """
    for limit in {limit for limited, limit in agent.limits.items() if disk.real(limited) == path}:
        guides = _longest_chain(disk, agent) if size <= limit else {}
        if (total := size + sum(guides.values())) > limit:
            files = f"{path} and {one_line(', '.join(guides))} have" if guides else f"{path} has"
            yield (
                f"{files} {total:,} bytes, and {agent.title} reads only the first {limit:,}.",
                "Shorten your own text, or lower `block_budget` in .charter-hook.yaml.",
            )


def _longest_chain(disk: FilesOnDisk, agent: Agent) -> dict[str, int]:
    """Find the folder for which the agent loads the most from nested AGENTS.md files, and return the size of each."""
    paths = disk.workspace.work_tree.paths() if agent.sums_guides else ()
    folders = (posixpath.dirname(path) for path in paths if path.endswith(f"/{AGENTS_MD.path}"))
    chains = ({path: len(disk.read(path) or b"") for path in agent.guides(disk, folder)} for folder in folders)
    return max(chains, key=lambda chain: sum(chain.values()), default={})

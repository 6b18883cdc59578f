"""Choose the agents that `init` sets up, and work out the edits to their instruction files and hook settings."""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import product

from charter_hook.agents.agent import AGENTS_MD, HOOK, Agent, BlockFile, JsonEntry, LoadedFile
from charter_hook.agents.block_contents import Copies
from charter_hook.agents.instruction_files import FilesOnDisk
from charter_hook.agents.known import all_block_files, known_agents
from charter_hook.agents.marked_block import (
    COPY,
    PACKAGE,
    MarkedBlock,
    block_end,
    decoded,
    find_block,
    is_wide,
    with_block,
    with_front_matter,
    without_block,
)
from charter_hook.agents.what_loads import first_cut, size_warnings, wired_agents
from charter_hook.charter import filenames
from charter_hook.errors import CharterError, nearest
from charter_hook.init.edits import Edit, original

_FALLBACK = "other"
_NO_HOOK = (
    "No agent's hook is wired, so the rules that the summary leaves out won't come by themselves. Name your agent "
    "with --agent, as in `charter-hook init --agent claude`."
)


def _named_agents(typed: Sequence[str]) -> set[str]:
    names = {name.strip().lower() for each in typed for name in each.split(",")}
    real = [name for name in known_agents() if name != _FALLBACK]
    if unknown := sorted(names - {*known_agents(), "all", "none"}):
        remedy = f"{nearest(unknown[0], real)}Choose from {', '.join(real)}, all or none."
        raise CharterError(f"--agent: unknown agent '{unknown[0]}'", remedy)
    if "none" in names and len(names) > 1:
        raise CharterError("--agent none goes with no other agent", "Give one or the other.")
    return set(real) if "all" in names else names - {"none"}


def choose_agents(disk: FilesOnDisk, typed: Sequence[str], *, undo: bool) -> list[Agent]:
    """Return the agents that should be set up after this `init`: those that are now, and those named or found."""
    known, named = known_agents(), _named_agents(typed)
    if undo:
        names = _wired(disk) - named if typed and "all" not in typed else set()
    elif typed:
        names = _wired(disk) | named
    else:
        names = _wired(disk) | {name for name, agent in known.items() if _is_used(disk, agent)}
        names = names or {name for name, agent in known.items() if any(map(shutil.which, agent.programs))}
        names = names or {_FALLBACK}
    return [agent for name, agent in known.items() if name in names]


def _wired(disk: FilesOnDisk) -> set[str]:
    return {agent.name for agent in wired_agents(disk)}


def _is_used(disk: FilesOnDisk, agent: Agent) -> bool:
    """Say whether the repository has this agent's files. One that holds only our block may be another agent's doing."""
    folders = (os.path.isdir(os.path.join(disk.root, sign)) for sign in agent.signs)
    return any(folders) or any(without_block(disk.read(sign), sign) is not None for sign in agent.signs)


class AgentEdits:
    """The edits to instruction files and hook settings that leave exactly these agents set up."""

    def __init__(self, copies: Copies, agents: Sequence[Agent]) -> None:
        self._copies, self._disk, self._workspace = copies, copies.disk, copies.workspace
        self.layout = BlockLayout(copies.disk, agents, list(copies.summaries) if agents else [])
        self.warnings = list(self.layout.warnings)
        self._bodies: dict[str, str] = {}
        self._first_wired: dict[str, tuple[bytes | None, bytes | None]] = {}
        earlier = copies.packages
        if agents:
            copies.choose_packages(has_readers=self._disk.real(AGENTS_MD.path) in self.layout.block_files)
        self._packages = copies.packages if agents else []
        self.edits = [
            *(self._block(path, place) for path, place in all_block_files(self._disk).items()),
            *map(self._package_block, dict.fromkeys([*earlier, *self._packages])),
            *self._settings(),
        ]
        if agents and not any(agent.settings for agent in agents):
            self.warnings.append(_NO_HOOK)
        self._spare_charters()

    def _spare_charters(self) -> None:
        stems = (
            {summary.removesuffix(filenames.SUMMARY) for summary in self._copies.summaries}
            if self.layout.block_files
            else ()
        )
        for path in (*self.layout.block_files, *self._packages):
            if any(filenames.stem(path) == stem or path.startswith(f"{stem}/") for stem in stems):
                cause = "an agent loads this file at start, but it is also a charter, and a charter is never modified"
                raise CharterError(cause, "Move the decisions to a file of their own, or pass --agent none.", path=path)

    def apply(self, keep_hand_edits: Callable[[str, str, str], None]) -> None:
        cache, records = self._workspace.cache, self._workspace.records
        for edit in self.edits:
            if edit.action and (old := find_block(edit.before, edit.path)):
                keep_hand_edits(edit.path, old.body, self._bodies.get(edit.path, ""))
                records.put("written", edit.path, "")
            edit.apply()
        for path, body in self._bodies.items():
            records.put("written", path, body)
        for path, (before, stripped) in self._first_wired.items():
            cache.put("unwired", path, before, stripped)

    def _block(self, path: str, known: BlockFile) -> Edit:
        shared = not (known.personal and self._disk.is_personal(path))
        opt_outs = self.layout.opt_outs(path)

        def remove(content: bytes | None) -> bytes | None:
            for matter in opt_outs:
                content = with_front_matter(content, path, matter, wanted=False)
            return without_block(content, path, known.opening)

        if not (place := self.layout.block_files.get(path)):
            return Edit(self._workspace, path, remove, "charter-hook's block", shared=shared)
        block = MarkedBlock(place.kind, tuple(self.layout.readers[path]), self._copies.body(path, place.kind))
        self._bodies[path] = block.body
        titles = ", ".join(known_agents()[name].title for name in block.agents)
        what = f"{'a copy' if place.kind == COPY else 'an import'} of each summary, for {titles}"

        def put(content: bytes | None) -> bytes | None:
            content = self._with_uncut_block(content, path, block, place.opening)
            for matter, wanted in opt_outs.items():
                content = with_front_matter(content, path, matter, wanted=wanted)
            return content

        edit = Edit(self._workspace, path, put, what, shared=shared)
        self.warnings += size_warnings(self._disk, path, block, len(edit.after or b""))
        if is_wide(edit.after):
            self.warnings.append(f"{path} is in UTF-16, which agents may misread. Save it as UTF-8.")
        return edit

    def _with_uncut_block(self, content: bytes | None, path: str, block: MarkedBlock, opening: str) -> bytes:
        """Put our block at the end of a file, or at the top if agents would stop reading before the end.

        A block that the user has moved stays where it is, as long as it is read in full.
        """
        cut, placed = first_cut(self._disk, path), with_block(content, path, block, opening)
        if not find_block(content, path):
            return with_block(content, path, block, opening, at_top=len(content or b"") + self._copies.budget > cut)
        if block_end(placed, path) <= cut:
            return placed
        return with_block(without_block(content, path, opening), path, block, opening, at_top=True)

    def _package_block(self, path: str) -> Edit:
        if path not in self._packages:
            return Edit(self._workspace, path, partial(without_block, path=path), "charter-hook's block")
        block = MarkedBlock(COPY, PACKAGE, self._copies.body(path, COPY))
        self._bodies[path] = block.body
        return Edit(
            self._workspace, path, partial(with_block, path=path, block=block), "a copy of its package's summary"
        )

    def _settings(self) -> Iterator[Edit]:
        for agent in known_agents().values():
            if agent.settings and (path := self._disk.real(agent.settings)):
                rewrite = partial(self._with_hooks, agent, path)
                yield (edit := Edit(self._workspace, path, rewrite, f"hooks for {agent.title}"))
                if agent not in self.layout.entries:
                    edit.ours = agent.with_hooks(None, path, (*agent.hooks, *agent.optional)) or b""
                if edit.action and HOOK not in decoded(edit.before, path):
                    self._first_wired[path] = edit.before, agent.with_hooks(edit.after, path, None)
                if edit.action and agent.first_use and agent in self.layout.entries:
                    self.warnings.append(agent.first_use)
                if agent not in self.layout.entries and HOOK in decoded(edit.after, path):
                    self.warnings.append(f"{path} still calls `{HOOK}` among hooks of your own. Remove it by hand.")
            elif agent.settings and agent in self.layout.entries:
                cause = f"{agent.settings} leads outside the repository, or into .git, and was left alone"
                self.warnings.append(f"{cause}: {agent.title} gets no hooks.")

    def _with_hooks(self, agent: Agent, path: str, content: bytes | None) -> bytes | None:
        changed = agent.with_hooks(content, path, self.layout.entries.get(agent))
        if agent in self.layout.entries or changed == content:
            return changed

        def round_trip(earlier: bytes) -> bytes | None:
            return agent.with_hooks(agent.with_hooks(earlier, path, agent.hooks), path, None)

        return original(self._workspace, "unwired", path, changed, round_trip)


class BlockLayout:
    """Choose the files that get our block, so that each agent loads the summaries exactly once."""

    def __init__(self, disk: FilesOnDisk, agents: Sequence[Agent], summaries: Sequence[str]) -> None:
        self._disk, self._agents, self._summaries = disk, agents, summaries
        self._loads = {agent: agent.loads(disk) for agent in agents}
        # The agents read each other's files, so no choice can be made alone. There are few enough to try all.
        options = ([*(place for place in agent.block_files(disk) if disk.real(place.path)), None] for agent in agents)
        self.block_files = min(map(self._placed, product(*options)), key=self._cost)
        self.routes = {agent: self._routes(self._loads[agent], self.block_files) for agent in agents}
        self.warnings = list(self._warnings())
        self.readers = {path: [a.name for a in agents if path in self.paths_to(a)] for path in self.block_files}
        self.entries = {agent: list(agent.hooks) for agent in agents}
        for agent in agents:
            for extra in agent.extras(disk, self.block_files, self.routes[agent]):
                if isinstance(extra, JsonEntry):
                    self.entries[agent].append(extra)
                elif (real := disk.real(extra.path)) and real not in self.block_files:
                    self.block_files[real], self.readers[real] = extra, [agent.name]
            self.warnings += agent.cautions(disk, self.block_files)

    def opt_outs(self, path: str) -> dict[str, bool]:
        """Return the front matter that makes another agent skip this file, and whether to add it.

        It is added if that agent gets the summaries from another file, and would otherwise load them twice.
        """
        agents = (agent for agent in known_agents().values() if path in agent.skips)
        return {agent.skips[path]: bool(self._routes(agent.loads(self._disk), self.block_files)) for agent in agents}

    def paths_to(self, agent: Agent) -> list[str]:
        return list(dict.fromkeys(route.path for route in self.routes[agent]))

    def _placed(self, block_files: Sequence[BlockFile | None]) -> dict[str, BlockFile]:
        # Where two choices are one file, a copy serves both.
        chosen = sorted(filter(None, block_files), key=lambda place: place.kind == COPY)
        return {self._disk.real(place.path) or "": place for place in chosen}

    def _routes(self, loads: Sequence[LoadedFile], block_files: Mapping[str, BlockFile]) -> list[LoadedFile]:
        """Return the loaded files through which an agent gets the summaries: our blocks, or the user's own imports."""
        routes = []
        for load in loads:
            if place := block_files.get(load.path):
                if place.kind == COPY:
                    routes.append(load)
                elif load.expanded:
                    routes.append(load._replace(imported=True))
            elif load.path in self._summaries:
                routes.append(load)
        return routes

    def _counts(self, routes: Sequence[LoadedFile]) -> list[int]:
        """Count how many times an agent would load each summary through these files."""
        blocks = sum(route.path not in self._summaries for route in routes)
        return [blocks + sum(route.path == summary for route in routes) for summary in self._summaries] or [blocks]

    def _cost(self, block_files: Mapping[str, BlockFile]) -> tuple[int, int, int]:
        counts = [
            count for agent in self._agents for count in self._counts(self._routes(self._loads[agent], block_files))
        ]
        return counts.count(0), sum(counts), len(block_files)

    def _warnings(self) -> Iterator[str]:
        for agent, routes in self.routes.items():
            counts = self._counts(routes)
            if 0 in counts:
                path = agent.block_files(self._disk)[0].path
                yield (
                    f"{path} leads outside the repository, or into .git, and was left alone: {agent.title} gets no "
                    "summary at start. Make it a file of this repository, then run `charter-hook init` again."
                )
            elif max(counts) > 1:
                twice = next((route.path for route in routes if route.path in self._summaries), None)
                yield (
                    f"{agent.title} gets {twice} twice. Remove your own `@` import of it."
                    if twice
                    else f"{agent.title} reaches {' and '.join(self.paths_to(agent))} by more than one of your "
                    "imports or symlinks, so it may load the summary more than once."
                )

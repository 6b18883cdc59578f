"""Work out which summaries our block in each agent's file should hold, and find the blocks that are out of date."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from hashlib import blake2b
from typing import NamedTuple

from charter_hook.agents.agent import AGENTS_MD
from charter_hook.agents.block_budget import joined, room_for_rules, shared, whole
from charter_hook.agents.instruction_files import FilesOnDisk
from charter_hook.agents.known import all_block_files, known_agents
from charter_hook.agents.marked_block import (
    IMPORTS,
    PACKAGE,
    MarkedBlock,
    block_on_disk,
    find_block,
    untangled,
    with_block,
    without_mentions,
)
from charter_hook.cache import BUILD
from charter_hook.charter import filenames
from charter_hook.charter.model import Status
from charter_hook.errors import CharterError
from charter_hook.files import as_text
from charter_hook.job import read_target
from charter_hook.repo.discovery import all_charters, other_inputs
from charter_hook.repo.targets import Target, charter_files
from charter_hook.repo.workspace import Workspace
from charter_hook.settings import DEFAULT_BLOCK_BUDGET
from charter_hook.summary.frame import is_generated_summary

ROOT, IN_PACKAGE = "root", "package"  # values of `loads_from`


class StaleBlock(NamedTuple):
    path: str
    old: MarkedBlock
    new: MarkedBlock
    counts: bool  # False where only the work tree has the block, while a commit is being made


class Copies:
    """Work out the copy of the summaries that belongs in each agent's file."""

    def __init__(self, workspace: Workspace, fresh: Mapping[str, str], unlisted: Iterable[Target] = ()) -> None:
        """Take the summaries that this run just made (`fresh`), and the charters that it named (`unlisted`)."""
        self.workspace, self.disk = workspace, FilesOnDisk(workspace)
        self._fresh, self._unlisted = fresh, unlisted
        self._counts: dict[str, int] = {}

    @cached_property
    def _targets(self) -> dict[str, Target]:
        """Return every charter, keyed by the path of its summary."""
        targets = {target.summary: target for target in (*self._unlisted, *all_charters(self.workspace))}
        return dict(sorted(targets.items()))

    @cached_property
    def summaries(self) -> dict[str, str]:
        texts = {path: self._fresh.get(path) or as_text(self.workspace.tree.read(path)) for path in self._targets}
        return {path: text for path, text in texts.items() if text and is_generated_summary(text)}

    @property
    def budget(self) -> int:
        """Return the most characters that a block may hold. Unless set, that is enough for the largest summary."""
        own = (self._targets[summary].options.budget for summary in self.summaries)
        return self.workspace.settings.block_budget or max([DEFAULT_BLOCK_BUDGET, *own])

    @cached_property
    def packages(self) -> list[str]:
        """Return the AGENTS.md files in subfolders that hold a block for their own package's charter."""
        tree = self.workspace.tree
        guides = (path for path in tree.paths() if path.endswith(f"/{AGENTS_MD.path}"))
        return [path for path in guides if (block := block_on_disk(tree.read(path), path)) and block.agents == PACKAGE]

    def choose_packages(self, *, has_readers: bool) -> None:
        """Choose which charters go in their package's own AGENTS.md rather than in the root's.

        Unless `loads_from` says so, that happens only if the root's block is full and the package has such a file.
        """
        is_crowded = len(joined(list(map(whole, self.summaries.values())), ())) > self.budget
        chosen = []
        for summary in self.summaries:
            route, guide = self._route(summary), self._guide(summary)
            fits_there = has_readers and (guide in self.packages or (is_crowded and self.disk.exists(guide)))
            if guide and self.disk.real(guide) == guide and (route == IN_PACKAGE or (not route and fits_there)):
                chosen.append(guide)
        self.packages = list(dict.fromkeys(chosen))

    def _guide(self, summary: str) -> str:
        """Return the AGENTS.md of the package that a charter belongs to, or "" for a charter of the whole project."""
        path = self._targets[summary].path
        home = "" if self.workspace.submodule_of(path) else filenames.home(path)
        return home and home + AGENTS_MD.path

    def _route(self, summary: str) -> str | None:
        own, settings = self._targets[summary].options.loads_from, self.workspace.settings
        if self._guide(summary):
            return own or settings.loads_from
        return ROOT if own in (None, IN_PACKAGE) else own

    def _is_in_package(self, summary: str) -> bool:
        return self._route(summary) in (None, IN_PACKAGE) and self._guide(summary) in self.packages

    def _contents(self, path: str, kind: str) -> tuple[dict[str, str], list[str]]:
        """Return the text that this file's block gets from each summary, and the summaries left out of it."""
        if path in self.packages:
            tiers, others = [[s for s in self.summaries if self._guide(s) == path and self._is_in_package(s)]], []
        else:  # the logs of the whole project are served first, and inherited ones last
            tiers = [
                [s for s in self.summaries if self._route(s) == route and not self._is_in_package(s)]
                for route in (ROOT, None)
            ]
            others = [s for s in self.summaries if not any(s in tier for tier in tiers)]
            inherited = [s for s in tiers[0] if self._targets[s].name]
            tiers = [[s for s in tiers[0] if s not in inherited], tiers[1], inherited]
        parts = self._parts(tiers, others, divisible=kind != IMPORTS)
        return parts, [summary for group in (*tiers, others) for summary in group if summary not in parts]

    def body(self, path: str, kind: str) -> str:
        parts, left_out = self._contents(path, kind)
        for summary in parts:
            if kind == IMPORTS and summary.isprintable() and " " not in summary:  # a space would end the import
                parts[summary] = f"@./{posixpath.relpath(summary, posixpath.dirname(path) or '.')}"
        order = sorted(parts, key=lambda summary: (self._targets[summary].name, summary))
        body = joined([parts[summary] for summary in order], self._paths(left_out))
        is_copilots = path in self.packages or path in map(self.disk.real, known_agents()["copilot"].expands)
        return without_mentions(body) if is_copilots else body

    def holding(self, summary: str, item: str) -> dict[str, bool]:
        """Return the files whose block could carry this line of a summary, and whether each has room for it."""
        own = [self._guide(summary)] if summary in self.summaries and self._is_in_package(summary) else []
        found = {}
        for path in own or all_block_files(self.disk):
            if block := block_on_disk(self.disk.read(path), path):
                part = self._contents(path, block.kind)[0].get(summary, "")
                found[path] = f"\n{item}\n" in f"{part}\n"
        return found

    def _paths(self, summaries: Iterable[str]) -> list[str]:
        return [self._targets[summary].path for summary in summaries]

    def _parts(self, tiers: Sequence[Sequence[str]], others: Sequence[str], *, divisible: bool) -> dict[str, str]:
        """Fit summaries into the block's budget. If they are imported, each comes whole or not at all."""
        wholes = {summary: whole(self.summaries[summary]) for tier in tiers for summary in tier}
        if len(joined(list(wholes.values()), ())) <= self.budget:
            return wholes
        room = room_for_rules(self.budget, self._paths([*wholes, *others]))
        if divisible:
            return shared([{s: self.summaries[s] for s in tier} for tier in tiers], self._live_decisions, room)
        parts = {}
        for summary in (each for tier in tiers for each in sorted(tier, key=self._live_decisions, reverse=True)):
            if len(wholes[summary]) <= room:
                parts[summary], room = wholes[summary], room - len(wholes[summary])
        return parts

    def _live_decisions(self, summary: str) -> int:
        if summary not in self._counts:
            self._counts[summary] = self._count(self._targets[summary])
        return self._counts[summary]

    def _count(self, target: Target) -> int:
        """Count a charter's accepted entries.

        This is cached, since a commit to one charter would otherwise parse them all.
        """
        workspace = self.workspace
        try:
            files = charter_files(workspace, target)
            key = BUILD, target.options.values, blake2b(repr(files | other_inputs(workspace, target)).encode()).digest()
            if (count := workspace.cache.get("live", target.path, key)) is None:
                count = sum(entry.status is Status.ACCEPTED for entry in read_target(workspace, target).entries)
                workspace.cache.put("live", target.path, count, key)
        except CharterError:  # its own job reports it
            return 0
        return int(count)

    def stale(self, on_error: Callable[[CharterError], None]) -> Iterator[StaleBlock]:
        workspace = self.workspace
        workspace.tree.paths()  # listing shows which files a sparse checkout hides
        for path in (*all_block_files(self.disk), *self.packages):
            try:
                content = workspace.tree.read(path)
                content = content if workspace.staged else untangled(content, path)
                counts = bool(block := find_block(content, path))
                if not block and workspace.staged:
                    block = block_on_disk(content := self.disk.read(path), path)
                if block:
                    new = block._replace(body=self.body(path, block.kind))
                    if new.body != block.body and with_block(content, path, new) != content:
                        yield StaleBlock(path, block, new, counts)
            except CharterError as error:
                on_error(error)

"""Merges the generated text of one file. Whatever a person wrote is left to git."""

from __future__ import annotations

from charter_hook.agents.marked_block import find_block, with_block, without_block
from charter_hook.charter import filenames
from charter_hook.files import as_text
from charter_hook.generation.saver import Saver
from charter_hook.job import is_ours
from charter_hook.lock import merged_lock, parse_lock
from charter_hook.merging.rehearsal import is_committed, rehearsed
from charter_hook.merging.sides import Sides
from charter_hook.repo.git import Git
from charter_hook.repo.git_index import store
from charter_hook.repo.workspace import Workspace
from charter_hook.terminal import command, one_line, warn


class FileMerge:
    def __init__(self, workspace: Workspace, git: Git, path: str, stored: Sides) -> None:
        self._workspace, self._git, self._path, self._stored = workspace, git, path, stored
        self._is_filtered = bool(git.filtered([path]))

    def reconciled(self) -> Sides:
        """The three versions with the same generated text in each, so that only hand-written text can conflict."""
        git, path = self._git, self._path
        level = self._with_one_text if filenames.is_generated(path) else self._with_one_block
        if not self._is_filtered:
            return level(self._stored)
        result = level(Sides(*(side and git.smudged(store(git, side), path) for side in self._stored))).result
        return self._stored if result is None else Sides.agreed(git.ask("cat-file", "blob", store(git, result, path)))

    def _with_one_text(self, sides: Sides) -> Sides:
        path = self._path
        base, ours, theirs = (as_text(side) or "" for side in sides)
        if not (is_ours(path, ours) and is_ours(path, theirs)):
            return sides
        if path.endswith(filenames.SUMMARY):
            return Sides.agreed(self._rules(ours, theirs).encode())
        locks = [parse_lock(side, path, {})[0] for side in (base, ours, theirs)]
        return Sides.agreed((self._rehearsed() or merged_lock(*locks).dump()).encode())

    def _with_one_block(self, sides: Sides) -> Sides:
        path = self._path
        base, ours, theirs = blocks = [find_block(side, path) for side in sides]
        if not (block := (theirs if ours == base else ours) or ours or theirs):
            return sides
        if ours and theirs and len(set(blocks)) == len(blocks):
            unwired = set(base.agents if base else ()) - (set(ours.agents) & set(theirs.agents))
            agents = tuple(name for name in dict.fromkeys(ours.agents + theirs.agents) if name not in unwired)
            block = ours._replace(agents=agents or ours.agents, body=self._rules(ours.body, theirs.body))
        sides = Sides(
            *(with_block(side, path, block) if had else side for side, had in zip(sides, blocks, strict=True))
        )
        if ours and theirs and not base and sides.result is None:  # each side put one in, perhaps in another place
            return sides._replace(theirs=without_block(sides.theirs, path) or b"")
        return sides

    def _rehearsed(self) -> str | None:
        """Git can't merge a filter's output aside any better than in earnest."""
        return None if self._is_filtered else rehearsed(self._workspace, self._git, self._path, self._stored)

    def _rules(self, ours: str, theirs: str) -> str:
        """Those of the merged charter where it can be known, and else ours."""
        if (text := self._rehearsed()) is None:
            text, run = ours, command(["charter-hook", "run"])
            if not is_committed(self._git, self._path, self._stored.theirs):  # `git stash pop` is about to drop it
                Saver(self._workspace).keep_hand_edits(self._path, theirs, ours)
            warn(f"{one_line(self._path)} has one side's rules for now. Once the charter is merged, run:\n  {run}")
        else:  # our side may hold a hand edit, so only this text is known to be generated
            self._workspace.records.put("written", self._path, text)
        return text

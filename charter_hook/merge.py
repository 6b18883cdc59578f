"""`charter-hook merge`: git's merge driver for summaries, locks and the blocks in agents' files.

It exits 0 with the result in OURS, or exits 1 and leaves the rest to git. Text that a person wrote is always git's to
merge.
"""

from __future__ import annotations

import io
import os
import re
import tempfile
from argparse import ArgumentParser, Namespace
from contextlib import redirect_stderr, suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from charter_hook.agents.marked_block import find_block, with_block, without_block
from charter_hook.cache import BUILD
from charter_hook.charter import filenames
from charter_hook.charter.filenames import SUMMARY
from charter_hook.errors import CharterError, Exit
from charter_hook.files import as_text, read_bytes
from charter_hook.job import is_ours
from charter_hook.models.team import Team
from charter_hook.ranking.lock import merged_lock, parse_lock
from charter_hook.repo.changed_or_moved import touched_stems
from charter_hook.repo.discovery import all_charters
from charter_hook.repo.git import Git
from charter_hook.repo.git_index import store
from charter_hook.repo.workspace import Workspace
from charter_hook.run.lock_policy import Policy
from charter_hook.run.refresh import Refresh
from charter_hook.run.save import Saver
from charter_hook.terminal import command, one_line, say_json, warn

DRIVER = "charter-hook"  # its name in git's settings and attributes
RECENT_COMMITS = 2_000  # among which a picked commit is looked for


def add_arguments(parser: ArgumentParser) -> None:
    """Merge the generated text of one file, for git. `init` wires it; exit 1 leaves the rest to git.

    examples:
      charter-hook merge base.tmp ours.tmp theirs.tmp AGENTS.md
    """
    for side in ("base", "ours", "theirs"):
        parser.add_argument(side, metavar=side.upper(), help="a temporary copy of that version; it is overwritten")
    parser.add_argument("path", metavar="PATH", help="the file's path from the root")


def main(arguments: Namespace) -> Exit:
    workspace, files = Workspace(), [Path(name) for name in (arguments.base, arguments.ours, arguments.theirs)]
    if not workspace.git:
        raise CharterError("`merge` is for git to call", "`charter-hook init` sets that up in a repository.")
    stored = Sides(*(file.read_bytes() for file in files))
    sides = FileMerge(workspace, workspace.git, arguments.path, stored).reconciled()
    result = sides.result
    for file, content in zip(files, sides if result is None else Sides.agreed(result), strict=True):
        file.write_bytes(content)
    is_merged = result is not None
    if not is_merged and (side := favoured_side(workspace.git)):
        base, ours, theirs = (str(file.absolute()) for file in files)
        is_merged = workspace.git.maybe("merge-file", f"--{side}", ours, base, theirs) is not None
    if arguments.json:
        say_json({"merged": is_merged, "errors": []})
    return Exit.OK if is_merged else Exit.STALE


def favoured_side(git: Git) -> str | None:
    """Find `-X ours` or `-X theirs`. Git doesn't tell a merge driver, so read the command of the git that called us."""
    branch = os.fsdecode(git.maybe("branch", "--show-current") or b"").strip()
    options = [git.local(f"branch.{branch}.mergeOptions")]
    rebasing = read_bytes(os.path.join(git.directory, "rebase-merge", "strategy_opts")) or b""
    options += [f"-X{word}" for word in re.findall(r"\w[\w-]*", os.fsdecode(rebasing))]
    with suppress(psutil.Error):
        options += next((each.cmdline() for each in psutil.Process().parents() if each.name().startswith("git")), [])
    # Joined by line breaks, so that a commit message which mentions the option is not taken for it.
    found = re.findall(
        r"(?m)^(?:-X|--strategy-option=?)\s*(ours|theirs)$", "\n".join([*options[0].split(), *options[1:]])
    )
    return found[-1] if found else None


class FileMerge:
    def __init__(self, workspace: Workspace, git: Git, path: str, stored: Sides) -> None:
        self._workspace, self._git, self._path, self._stored = workspace, git, path, stored
        self._is_filtered = bool(git.filtered([path]))

    def reconciled(self) -> Sides:
        """Put the same generated text in all three versions, so that only hand-written text can conflict."""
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
        return Sides.agreed((self._trial_merged() or merged_lock(*locks).dump()).encode())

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

    def _trial_merged(self) -> str | None:
        """Return the generated text after a trial merge.

        A file under a clean filter, such as git-crypt, can't be merged so.
        """
        return None if self._is_filtered else trial_merged(self._workspace, self._git, self._path, self._stored)

    def _rules(self, ours: str, theirs: str) -> str:
        """Return the generated text for the merged charter or, where that can't be worked out, our side's text."""
        if (text := self._trial_merged()) is None:
            text, run = ours, command(["charter-hook", "run"])
            if not is_committed(self._git, self._path, self._stored.theirs):  # `git stash pop` is about to drop it
                Saver(self._workspace).keep_hand_edits(self._path, theirs, ours)
            warn(f"{one_line(self._path)} has one side's rules for now. Once the charter is merged, run:\n  {run}")
        else:  # our side may hold a hand edit, so only this text is known to be generated
            self._workspace.records.put("written", self._path, text)
        return text


class Sides(NamedTuple):
    """The three versions of a file that git is merging."""

    base: bytes  # empty where both sides added the file
    ours: bytes
    theirs: bytes

    @classmethod
    def agreed(cls, content: bytes) -> Sides:
        return cls(content, content, content)

    @property
    def result(self) -> bytes | None:
        """Return the merged content, or None if both sides changed the file differently."""
        if self.theirs in (self.base, self.ours):
            return self.ours
        return self.theirs if self.ours == self.base else None


def trial_merged(workspace: Workspace, git: Git, path: str, sides: Sides) -> str | None:
    """Work out the text that `run --offline` would write at this path once the merge is done.

    Git shows a merge driver one file, and not the merged charter, so we make the same merge in git's object store.
    Return None if a charter conflicts, or git is older than 2.38.
    """
    try:
        if not (tree := _merged_tree(git, path, sides)):
            return None
        texts: dict[str, str] | None = workspace.cache.get("trial merge", "", (BUILD, tree))
        if texts is None:
            workspace.cache.put("trial merge", "", texts := _generated(git, tree), (BUILD, tree))
        if path in texts:
            return texts[path]
        block = find_block(git.committed(tree, path), path)  # it merged into what it should be
        return block.body if block else None
    except CharterError:
        return None


def is_committed(git: Git, path: str, content: bytes) -> bool:
    """Tell whether a recent commit holds this content, at this path or as a summary that has been renamed since."""
    blob, commits = _id(git, content), _recent(git)
    changes = ("diff-tree", "--stdin", "-r", "-c", "--root", "--", f"*{SUMMARY}")
    return blob in _blobs(git, path, commits) or blob in git.ask(*changes, stdin="\n".join([*commits, ""]).encode())


def _merged_tree(git: Git, path: str, sides: Sides) -> str | None:
    base, ours, theirs = (_id(git, side) for side in sides)
    if _blobs(git, path, ["HEAD"]) != [ours]:  # as when git merges two merge bases, or follows a rename
        return None
    head = "HEAD"
    if heads := [name.removeprefix("GITHEAD_") for name in os.environ if name.startswith("GITHEAD_")]:
        if _blobs(git, path, heads) != [theirs]:
            return None
        other = heads[0].lower()
    elif other := _picked(git, path, base, theirs):
        # Our files on the picked commit's parent make that parent the merge base.
        head = _line(git.ask("commit-tree", "--no-gpg-sign", "-p", f"{other}^", "-m", "Trial merge", "HEAD^{tree}"))
    else:
        return None
    plain = f"merge.{DRIVER}.driver=git merge-file %A %O %B"  # `run` reads past conflict markers in its own files
    return _line(git.ask("-c", plain, "merge-tree", "--write-tree", head, other, also_fine=1))


def _picked(git: Git, path: str, base: bytes, theirs: bytes) -> str:
    """Find the commit that a rebase or cherry-pick is applying.

    Git doesn't say, so look for one that made this change.
    """
    commits = _recent(git, "--no-merges")
    holders = [commit for commit, blob in zip(commits, _blobs(git, path, commits), strict=True) if blob == theirs]
    before = _blobs(git, path, [f"{commit}^" for commit in holders])
    return next((commit for commit, blob in zip(holders, before, strict=True) if blob == base), "")


def _recent(git: Git, *options: str) -> list[str]:
    return git.ask("rev-list", "--exclude=refs/stash", "--all", f"-{RECENT_COMMITS}", *options).decode().split()


def _id(git: Git, content: bytes) -> bytes:
    return content and git.ask("hash-object", "--stdin", stdin=content).strip()


def _blobs(git: Git, path: str, commits: list[str]) -> list[bytes]:
    """Return the id of the file's blob in each commit, or empty bytes where the commit lacks it."""
    names = os.fsencode("".join(f"{commit}:{path}\n" for commit in commits))
    lines = git.ask("cat-file", "--batch-check=%(objectname)", stdin=names).splitlines()
    return [b"" if line.endswith(b" missing") else line for line in lines]


def _line(output: bytes) -> str:
    return output.partition(b"\n")[0].decode()


def _generated(git: Git, tree: str) -> dict[str, str]:
    with tempfile.TemporaryDirectory() as folder, redirect_stderr(io.StringIO()):
        git = git.with_variables(GIT_INDEX_FILE=f"{folder}/index")
        git.ask("read-tree", tree)
        merged = Workspace(staged=True, git=git)
        stems = touched_stems(merged, git.staged())
        targets = [t for t in all_charters(merged) if merged.tree.has(t.summary) and (stems is None or t.stem in stems)]
        refresh = Refresh(merged, targets, Saver(merged), keeps_copies=False)
        reports = refresh.preview(Policy(Team(chose_offline=True)))
        texts = {stale.path: stale.new.body for stale in refresh.copies(reports).stale(refresh.errors.add)}
    if refresh.errors.raised:
        raise refresh.errors.raised[0]
    for report in reports:
        texts |= {report.job.target.summary: report.summary.text, report.job.target.lock: report.ranked.lock.dump()}
    return texts

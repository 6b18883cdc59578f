"""Read a change from git: its files, with the lines that it adds and removes."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from difflib import unified_diff
from typing import NamedTuple

from charter_hook.errors import CharterError, nearest
from charter_hook.repo.git import Git
from charter_hook.repo.snapshot import LARGEST_TEXT

ADDED, MODIFIED, DELETED, RENAMED = "added", "modified", "deleted", "renamed"
# Git's plumbing ignores the settings that shape `git diff` (prefixes, colour, drivers, order), but for these.
_SETTINGS = ("core.quotePath=true", f"core.bigFileThreshold={LARGEST_TEXT}", "diff.suppressBlankEmpty=false")
_FLAGS = ("--patch", "--find-renames", "-l1000", "--ignore-submodules=dirty")
_FILE_START = re.compile(r"^diff --git ", re.MULTILINE)
_HUNK_START = re.compile(r"^@@ -(\d+)\S* \+(\d+).*\n", re.MULTILINE)


class DiffLine(NamedTuple):
    sign: str  # "+", "-", or " " for context
    text: str  # without its line ending
    old: int | None  # its number before the change; None if it was added
    new: int | None  # and after it; None if it was removed

    @property
    def number(self) -> int:
        """Its number after the change or, if it was removed, before."""
        return self.new or self.old or 0


@dataclass
class ChangedFile:
    path: str  # from the root
    status: str
    old_path: str | None = None  # of a renamed file
    binary: bool = False  # by its content, its size or its git attributes; it then has no hunks
    hunks: list[list[DiffLine]] = field(default_factory=list)

    @property
    def added(self) -> list[DiffLine]:
        return [line for hunk in self.hunks for line in hunk if line.sign == "+"]

    @property
    def removed(self) -> list[DiffLine]:
        return [line for hunk in self.hunks for line in hunk if line.sign == "-"]

    @property
    def changed(self) -> list[DiffLine]:
        return [line for hunk in self.hunks for line in hunk if line.sign != " "]

    def near(self, line: DiffLine) -> int:
        """Return a line's number after the change or, if it was removed, that of the last line above it."""
        hunk = next(hunk for hunk in self.hunks if line in hunk)
        above = [each.new for each in hunk[: hunk.index(line) + 1] if each.new]
        return above[-1] if above else 1

    def keeping(self, counts: Callable[[DiffLine], bool]) -> ChangedFile:
        """Return the file with only some of its changes. The other added lines become context."""
        hunks = (
            [line if counts(line) else line._replace(sign=" ") for line in hunk if line.sign != "-" or counts(line)]
            for hunk in self.hunks
        )
        return replace(self, hunks=[hunk for hunk in hunks if any(line.sign != " " for line in hunk)])


def read_change(git: Git | None, *, base: str | None = None) -> list[ChangedFile]:
    """Read what is staged or, given `base`, all that tracked files gained since the merge base with it."""
    if not git:
        raise CharterError("there is no git repository here, and so no change", "Run it inside one.")
    flags = ("--cached", "--ita-invisible-in-index") if base is None else ()
    return _by_path(_compare(git, "diff-index", *flags, start_of(git, base)))


def start_of(git: Git, base: str | None = None) -> str:
    """Return the commit that a change is compared with. Before the first commit that is the empty tree."""
    if base is not None:
        return _merge_base(git, base)
    return _commit(git, "HEAD") or git.empty_tree()


def change_between(git: Git, old: str, new: str) -> list[ChangedFile]:
    """Read the change from one commit or tree to another. Their history need not be in the clone."""
    return _by_path(_compare(git, "diff-tree", "-r", "--end-of-options", old, new))


def _commit(git: Git, ref: str) -> str:
    found = git.maybe("rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}") or b""
    return found.decode().strip() if found.strip().isalnum() else ""  # `^main` verifies too


def _merge_base(git: Git, ref: str) -> str:
    if not _commit(git, "HEAD"):
        raise CharterError("--base: this branch has no commit yet", "Use --staged.")
    if (commit := _commit(git, ref)) and (found := git.maybe("merge-base", commit, "HEAD")):
        return found.decode().strip()
    if git.ask("rev-parse", "--is-shallow-repository").strip() == b"true":
        remedy = "Fetch that branch with `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`."
        raise CharterError(f"--base: this clone is shallow, and lacks the history that leads to '{ref}'", remedy)
    if commit:
        raise CharterError(f"--base: '{ref}' shares no history with HEAD", "Name the branch that this one came from.")
    known = os.fsdecode(git.ask("for-each-ref", "--format=%(refname:short)")).split()
    remedy = f"{nearest(ref, known)}Name a branch, tag or commit that has been fetched."
    raise CharterError(f"--base: git knows no commit '{ref}'", remedy)


def _compare(git: Git, command: str, *arguments: str) -> Iterator[ChangedFile]:
    settings = (word for setting in _SETTINGS for word in ("-c", setting))
    patch = git.ask(*settings, command, *_FLAGS, *arguments, "--").decode(errors="replace")
    for section in _FILE_START.split(patch)[1:]:
        header, *hunks = _HUNK_START.split(section)
        yield replace(_described(header), hunks=_hunks(hunks))


def _described(header: str) -> ChangedFile:
    names, _, facts = header.partition("\n")
    binary = "\nBinary files " in header
    if renamed := re.search(r"^rename from (.*)\nrename to (.*)", facts, re.MULTILINE):
        return ChangedFile(_unquoted(renamed[2]), RENAMED, _unquoted(renamed[1]), binary)
    status = ADDED if facts.startswith("new file") else DELETED if facts.startswith("deleted file") else MODIFIED
    # The line is `a/NAME b/NAME`, and the name may hold spaces.
    return ChangedFile(_unquoted(names[: len(names) // 2]).removeprefix("a/"), status, binary=binary)


def _unquoted(name: str) -> str:
    """Undo git's quoting of an unusual file name, which escapes bytes as C does."""
    if not name.startswith('"'):
        return name
    return os.fsdecode(name[1:-1].encode().decode("unicode_escape").encode("latin-1"))


def _numbered(rows: Iterable[str], old: int, new: int) -> Iterator[DiffLine]:
    for row in rows:
        sign, text = row[:1], row[1:].removesuffix("\r").removeprefix("\ufeff")
        if sign in ("+", "-", " "):  # the rest are git's remarks, such as "\ No newline at end of file"
            yield DiffLine(sign, text, None if sign == "+" else old, None if sign == "-" else new)
            old, new = old + (sign != "+"), new + (sign != "-")


def hunks_between(old: str, new: str) -> list[list[DiffLine]]:
    """Compare two texts, for a file that git itself won't compare."""
    before, after = (text.removesuffix("\n").split("\n") if text else [] for text in (old, new))
    return _hunks(_HUNK_START.split("\n".join(unified_diff(before, after, lineterm="")))[1:])


def _hunks(parts: list[str]) -> list[list[DiffLine]]:
    """Number the lines of each hunk. `parts` holds each hunk's first old line, its first new line and its body."""
    starts = zip(parts[::3], parts[1::3], parts[2::3], strict=True)
    return [list(_numbered(body.split("\n"), int(old), int(new))) for old, new, body in starts]


def _by_path(files: Iterable[ChangedFile]) -> list[ChangedFile]:
    """Sort the files, and join two diffs of one path. Git shows a file that became a link as deleted and then added."""
    found: dict[str, ChangedFile] = {}
    for file in files:
        if (first := found.setdefault(file.path, file)) is not file:
            first.status, first.binary = MODIFIED, first.binary or file.binary
            first.hunks = [] if first.binary else first.hunks + file.hunks
    return [found[path] for path in sorted(found)]

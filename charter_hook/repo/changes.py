"""Read a change from git: its files, with the lines that it adds and removes."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from charter_hook.errors import CharterError, nearest
from charter_hook.files import read_bytes
from charter_hook.repo.git import Git

ADDED, MODIFIED, DELETED, RENAMED = "added", "modified", "deleted", "renamed"
LARGEST_TEXT = 5_000_000  # bytes; a larger file is not compared, and counts as binary
_SNIFFED = 8_000  # the bytes in which git looks for a NUL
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


def read_change(git: Git | None, *, staged: bool = False, base: str | None = None) -> list[ChangedFile]:
    """What is staged; or all that tracked files gained since the merge base with `base`; or the uncommitted work."""
    if not git:
        raise CharterError("there is no git repository here, and so no change", "Run it inside one.")
    head = start_of(git, base)
    if base is not None:
        return _by_path(_compare(git, "diff-index", head))
    if staged:
        return _by_path(_compare(git, "diff-index", "--cached", "--ita-invisible-in-index", head))
    return _by_path([*_compare(git, "diff-index", head), *_untracked(git)])


def start_of(git: Git, base: str | None = None) -> str:
    """What a change is compared with. Before the first commit that is the empty tree, so everything is new."""
    if base is not None:
        return _merge_base(git, base)
    return _commit(git, "HEAD") or git.ask("hash-object", "-t", "tree", "--stdin").decode().strip()


def change_between(git: Git, old: str, new: str) -> list[ChangedFile]:
    """From one commit to another. Their history need not be in the clone."""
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
        file = _described(header)
        for old, new, body in zip(hunks[::3], hunks[1::3], hunks[2::3], strict=True):
            file.hunks.append(list(_numbered(body.split("\n"), int(old), int(new))))
        yield file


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


def _untracked(git: Git) -> Iterator[ChangedFile]:
    for path in git.names("ls-files", "--others", "--exclude-standard"):
        full = os.path.join(git.root, path)
        # As in git, a link's content is where it points.
        content = os.fsencode(os.readlink(full)) if os.path.islink(full) else read_bytes(full, LARGEST_TEXT + 1)
        if content is None:  # another repository, inside this one
            continue
        file = ChangedFile(path, ADDED, binary=len(content) > LARGEST_TEXT or b"\0" in content[:_SNIFFED])
        if content and not file.binary:
            rows = content.decode(errors="replace").removesuffix("\n").split("\n")
            file.hunks.append(list(_numbered((f"+{row}" for row in rows), 0, 1)))
        yield file


def _by_path(files: Iterable[ChangedFile]) -> list[ChangedFile]:
    """Sort the files, and join two diffs of one path. Git shows a file that became a link as deleted and then added."""
    found: dict[str, ChangedFile] = {}
    for file in files:
        if (first := found.setdefault(file.path, file)) is not file:
            first.status, first.binary = MODIFIED, first.binary or file.binary
            first.hunks = [] if first.binary else first.hunks + file.hunks
    return [found[path] for path in sorted(found)]

"""The change to audit, as two git trees. Nothing else is read from disk, so an unstaged edit can't excuse a breach."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from tempfile import TemporaryDirectory

from charter_hook.errors import CharterError
from charter_hook.repo.changes import ChangedFile, change_between, start_of
from charter_hook.repo.git import Git
from charter_hook.repo.snapshot import add_work_tree, copy_index, with_scratch_objects, write_tree
from charter_hook.repo.trees import CommitTree
from charter_hook.terminal import some

TRAILER = "Charter-Exception"


@dataclass
class Change:
    git: Git  # it can read both trees
    old: CommitTree
    new: CommitTree
    files: list[ChangedFile]
    too_large: list[str] = field(default_factory=list)  # changed on disk, and not in `new`
    trailers: list[str] = field(default_factory=list)  # the value of each `Charter-Exception` in its commits

    def content(self, tree: CommitTree, path: str) -> bytes:
        """Read a file as git stores it, with no filter. A missing file is empty."""
        return next(self.git.blobs([tree.objects[path]])) if tree.has(path) else b""


@contextmanager
def opened_change(git: Git | None, *, staged: bool, base: str | None) -> Iterator[Change]:
    """Open what is staged; or what tracked files gained since the merge base with `base`; or the uncommitted work."""
    if not git:
        raise CharterError("there is no git repository here, and so no change", "Run it inside one.")
    if staged and (unmerged := git.names("diff", "--name-only", "--diff-filter=U")):
        raise CharterError(
            f"a conflict is still open in {some(unmerged)}", "Resolve it and `git add` the result first."
        )
    old = start_of(git, base)
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        copy_index(git, scratch := with_scratch_objects(git, folder))
        too_large = [] if staged else add_work_tree(scratch, untracked=base is None)
        files = compared(scratch, old, new := write_tree(scratch))
        trailers = [] if base is None else trailers_in(git, f"{old}..HEAD")
        yield Change(scratch, CommitTree(scratch, old), CommitTree(scratch, new), files, too_large, trailers)


def trailers_in(git: Git, *revisions: str) -> list[str]:
    said = git.ask("log", "--no-show-signature", f"--format=%(trailers:key={TRAILER},valueonly,unfold)", *revisions)
    return list(dict.fromkeys(filter(None, said.decode(errors="replace").split("\n"))))


def compared(git: Git, old: str, new: str) -> list[ChangedFile]:
    """Compare two trees. No `.gitattributes` on disk can make a text file look binary here."""
    with in_empty_folder(git) as bare:
        return change_between(bare, old, new)


@contextmanager
def in_empty_folder(git: Git) -> Iterator[Git]:
    """Give the repository an empty work tree and index for a while."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.mkdir(root := os.path.join(folder, "tree"))
        places = {"GIT_DIR": git.directory, "GIT_WORK_TREE": root, "GIT_INDEX_FILE": os.path.join(folder, "index")}
        yield Git(root, git.directory, git.variables | places)

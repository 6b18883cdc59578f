"""Work out what the agent wrote in a turn: the change since the request, less what git brought."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import reduce
from itertools import pairwise
from operator import and_
from tempfile import TemporaryDirectory

from charter_hook.audit.change import Change, compared, trailers_in
from charter_hook.files import read_bytes
from charter_hook.repo.changes import ChangedFile, start_of
from charter_hook.repo.git import Git
from charter_hook.repo.snapshot import add_work_tree, copy_index, write_tree
from charter_hook.repo.trees import CommitTree
from charter_hook.review.turn import MOST_CHANGED_FILES, Turn, reflog

_MOST_MOVES = 500  # of HEAD in one turn; a rebase makes one for each commit
_PLAIN_COMMITS = ("commit:", "commit (initial):", "commit (amend):")
_OWN_COMMITS = (*_PLAIN_COMMITS, "commit (merge):")
_UNFINISHED = ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REBASE_HEAD")  # each names a commit that is being brought in

Line = tuple[str, str, str]  # a path, a sign and a text. With the last two empty, it stands for the file.


@contextmanager
def written_in(turn: Turn) -> Iterator[Change]:
    start, git = turn.start(), turn.scratch()
    old = write_tree(git)
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        copy_index(turn.git, now := git.with_variables(GIT_INDEX_FILE=os.path.join(folder, "index")))
        too_large = [
            path for path in add_work_tree(now, most_files=MOST_CHANGED_FILES) if path not in start["too_large"]
        ]
        new = write_tree(now)
        files = compared(git, old, new) if new != old else []
        commits, has_brought = _moves_since(git, start["reflog"]) if files else ([], False)
        if files and ((unfinished := _being_brought_in(git)) or has_brought):
            versions = [*commits, [new, start_of(git), *unfinished]]
            files = _only(files, set().union(*(_new_in(git, tree, sources) for tree, *sources in versions)))
        for stash in start["stashes"] if files else ():
            files = _without_stash(git, files, stash)
        trailers = trailers_in(git, "--no-walk", *(commit[0] for commit in commits)) if commits else []
        yield Change(now, CommitTree(now, old), CommitTree(now, new), files, too_large, trailers)


def _being_brought_in(git: Git) -> list[str]:
    """Name the commits of a merge, pick, rebase or squash that is not committed yet."""
    squashed = (read_bytes(os.path.join(git.directory, "SQUASH_MSG")) or b"").decode(errors="replace")
    heads = [name for name in _UNFINISHED if git.maybe("rev-parse", "--verify", "--quiet", name)]
    return [*heads, *re.findall(r"(?m)^commit ([0-9a-f]{40,})", squashed)[:1]]


def _without_stash(git: Git, files: list[ChangedFile], stash: str) -> list[ChangedFile]:
    """Leave out the lines of a stash, which is given as its commit and that commit's parents."""
    commit, parent, _, *untracked = stash.split()
    stashed = _new_in(git, commit, [parent]).union(*(_new_in(git, each, []) for each in untracked))
    return _only(files, {line for line in _lines(files) if line not in stashed or not line[1]})


def _moves_since(git: Git, place: str) -> tuple[list[list[str]], bool]:
    """Read the reflog back to `place`. Return the commits made here, and whether anything else moved HEAD.

    Each commit is followed by those that it was made from: its parents, and the commit that an amend replaced.
    """
    log = reflog(git, _MOST_MOVES)
    count = (log.partition(place)[0] if place else log).count("\n")
    rows = (row.partition("\t") for row in log.split("\n"))
    moves = list(pairwise((names.split()[1:], why) for names, _, why in rows))[:count]
    commits = [[*ids, *before[:1]] for (ids, why), (before, _) in moves if why.startswith(_OWN_COMMITS)]
    return commits, not all(why.startswith(_PLAIN_COMMITS) for (_, why), _ in moves)


def _new_in(git: Git, tree: str, sources: Sequence[str]) -> set[Line]:
    """Return the changed lines of a tree that come from none of its sources."""
    return reduce(and_, (set(_lines(compared(git, source, tree))) for source in set(sources) or {git.empty_tree()}))


def _lines(files: list[ChangedFile]) -> Iterator[Line]:
    for file in files:
        yield file.path, "", ""
        yield from ((file.path, line.sign, line.text) for line in file.changed)


def _only(files: list[ChangedFile], own: set[Line]) -> list[ChangedFile]:
    def own_part(file: ChangedFile) -> ChangedFile:
        return file.keeping(lambda line: (file.path, line.sign, line.text) in own)

    return [own_part(file) for file in files if (file.path, "", "") in own]

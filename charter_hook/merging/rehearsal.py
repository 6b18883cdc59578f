"""Works out what a keyless `run` would write after the merge that is under way.

Git shows a merge driver one file, and not the merged charter. So we make the same merge aside, in git's object store.
"""

from __future__ import annotations

import io
import os
import tempfile
from contextlib import redirect_stderr

from charter_hook.agents.marked_block import find_block
from charter_hook.cache import BUILD
from charter_hook.charter.filenames import SUMMARY
from charter_hook.errors import CharterError
from charter_hook.merging.sides import Sides
from charter_hook.repo.discovery import all_charters, touched_stems
from charter_hook.repo.git import Git
from charter_hook.repo.git_index import using_index
from charter_hook.repo.workspace import Workspace

DRIVER = "charter-hook"  # its name in git's settings and attributes
RECENT_COMMITS = 2_000  # among which a picked commit is looked for


def rehearsed(workspace: Workspace, git: Git, path: str, sides: Sides) -> str | None:
    """The summary, the lock or the block's body. None if a charter conflicts, or git is older than 2.38."""
    try:
        if not (tree := _merged_tree(git, path, sides)):
            return None
        texts: dict[str, str] | None = workspace.cache.get("rehearsed", "", (BUILD, tree))
        if texts is None:
            workspace.cache.put("rehearsed", "", texts := _generated(git, tree), (BUILD, tree))
        if path in texts:
            return texts[path]
        block = find_block(git.committed(tree, path), path)  # it merged into what it should be
        return block.body if block else None
    except CharterError:
        return None


def is_committed(git: Git, path: str, content: bytes) -> bool:
    """At this path, or as a summary that has been renamed since."""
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
        head = _line(git.ask("commit-tree", "--no-gpg-sign", "-p", f"{other}^", "-m", "Rehearsal", "HEAD^{tree}"))
    else:
        return None
    plain = f"merge.{DRIVER}.driver=git merge-file %A %O %B"  # `run` reads past conflict markers in its own files
    return _line(git.ask("-c", plain, "merge-tree", "--write-tree", head, other, also_fine=1))


def _picked(git: Git, path: str, base: bytes, theirs: bytes) -> str:
    """The commit that a rebase or cherry-pick is applying. Git doesn't say, but it is one that made this change."""
    commits = _recent(git, "--no-merges")
    holders = [commit for commit, blob in zip(commits, _blobs(git, path, commits), strict=True) if blob == theirs]
    before = _blobs(git, path, [f"{commit}^" for commit in holders])
    return next((commit for commit, blob in zip(holders, before, strict=True) if blob == base), "")


def _recent(git: Git, *options: str) -> list[str]:
    return git.ask("rev-list", "--exclude=refs/stash", "--all", f"-{RECENT_COMMITS}", *options).decode().split()


def _id(git: Git, content: bytes) -> bytes:
    return content and git.ask("hash-object", "--stdin", stdin=content).strip()


def _blobs(git: Git, path: str, commits: list[str]) -> list[bytes]:
    """The file's id in each commit, or nothing where it is missing."""
    names = os.fsencode("".join(f"{commit}:{path}\n" for commit in commits))
    lines = git.ask("cat-file", "--batch-check=%(objectname)", stdin=names).splitlines()
    return [b"" if line.endswith(b" missing") else line for line in lines]


def _line(output: bytes) -> str:
    return output.partition(b"\n")[0].decode()


def _generated(git: Git, tree: str) -> dict[str, str]:
    from charter_hook.generation.lock_policy import Policy
    from charter_hook.generation.refresh import Refresh
    from charter_hook.generation.saver import Saver
    from charter_hook.models.team import Team

    with tempfile.TemporaryDirectory() as folder, using_index(f"{folder}/index"), redirect_stderr(io.StringIO()):
        git.ask("read-tree", tree)
        merged = Workspace(staged=True, start=git.root)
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

"""The decisions that a change itself alters. Going against one of those is a new decision, and no breach."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from charter_hook.charter.filenames import is_record
from charter_hook.charter.model import Charter, Entry, Status
from charter_hook.errors import CharterError
from charter_hook.job import read_files, read_target
from charter_hook.ranking.lock import entry_hashes
from charter_hook.repo.changes import ChangedFile
from charter_hook.repo.discovery import Target, charter_files, named_charters
from charter_hook.repo.git import Git
from charter_hook.repo.workspace import Workspace
from charter_hook.terminal import some


class Amendment(NamedTuple):
    charter: str
    entry: Entry  # as it now stands, or as it stood if it is gone
    how: str


def amendments(
    workspace: Workspace, git: Git, charters: Sequence[str], change: Sequence[ChangedFile], since: str
) -> Iterator[Amendment]:
    for target in named_charters(workspace, charters):
        if own := [file for file in change if _is_in(target, file.path) or _is_in(target, file.old_path)]:
            try:
                yield from _differences(_as_it_was(workspace, git, target, own, since), read_target(workspace, target))
            except CharterError:  # it is new, or was unreadable; the lookup reports one that still is
                continue


def _is_in(target: Target, path: str | None) -> bool:
    return path is not None and (path == target.path or (path.startswith(f"{target.path}/") and is_record(path)))


def _as_it_was(workspace: Workspace, git: Git, target: Target, changed: Sequence[ChangedFile], since: str) -> Charter:
    """A file that was moved into the charter's place is read there, so that a move hides no amendment."""
    files = dict(charter_files(workspace, target))
    for file in changed:
        files.pop(file.path, None)
    for file in changed:
        former = file.old_path or file.path
        if (content := git.committed(since, former)) is not None:
            files[former if _is_in(target, former) else file.path] = content
    return read_files(workspace, target, dict(sorted(files.items())))


def _differences(before: Charter, after: Charter) -> Iterator[Amendment]:
    hashes = entry_hashes(before), entry_hashes(after)
    for old in (entry for entry in before.entries if entry.status in (Status.ACCEPTED, Status.REJECTED)):
        if not (new := after.by_id.get(old.id)):
            how = "removed"
        elif replacing := [id_ for id_ in new.superseded_by if id_ not in old.superseded_by]:
            how = f"superseded by {some(replacing)}"
        elif amending := [id_ for id_ in new.amended_by if id_ not in old.amended_by]:
            how = f"amended by {some(amending)}"
        elif new.status is not old.status:
            how = f"now {new.status}"
        elif hashes[0][old.id] != hashes[1][old.id]:
            how = "reworded"
        else:
            continue
        yield Amendment(after.path, new or old, how)

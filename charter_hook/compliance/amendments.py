"""The decisions that a change itself alters. Going against one of those is a new decision, and no breach."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from charter_hook.charter.filenames import is_record
from charter_hook.charter.model import Charter, Entry, Status
from charter_hook.errors import CharterError
from charter_hook.job import read_files, read_target
from charter_hook.lock import entry_hashes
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
    changed = [name for file in change for name in (file.path, file.old_path) if name and is_record(name)]
    for target in named_charters(workspace, charters):
        if own := [name for name in changed if f"{name}/".startswith(f"{target.path}/")]:
            try:
                yield from _differences(_as_it_was(workspace, git, target, own, since), read_target(workspace, target))
            except CharterError:  # it is new, or was unreadable; the lookup reports one that still is
                continue


def _as_it_was(workspace: Workspace, git: Git, target: Target, changed: Sequence[str], since: str) -> Charter:
    files = {path: content for path, content in charter_files(workspace, target).items() if path not in changed}
    files |= {path: content for path in changed if (content := git.committed(since, path)) is not None}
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

"""Bring the copy of one inherited log up to date with its source, and tell which decisions that changed."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import PurePosixPath
from tempfile import TemporaryDirectory

from charter_hook.charter.entries.record import FRONT_PAGES
from charter_hook.charter.filenames import INHERITED, LOCK, SUMMARY, suffix
from charter_hook.charter.inherited import is_selected, selected
from charter_hook.charter.model import Entry, Status
from charter_hook.errors import CharterError
from charter_hook.files import patiently, unlinked_path, write_atomically
from charter_hook.inherit.fetch import fetch_log, without_credentials
from charter_hook.job import Job, read_as_written, read_target
from charter_hook.repo.discovery import named_charters
from charter_hook.repo.git import Git
from charter_hook.repo.pins import Pin, copied_files, edited_files, hashes, pin_path, read_pin
from charter_hook.repo.targets import target_at
from charter_hook.repo.workspace import Workspace
from charter_hook.terminal import one_line, some, warn

Changes = dict[str, list[Entry]]  # under "came", "changed" and "ended"


def renew_copy(git: Git, name: str, wanted: Pin) -> tuple[Pin, Job, Changes]:
    """Fetch the log and replace its copy and pin. If the new copy can't be summarised, the old one stays."""
    workspace, stem = Workspace(git=git), INHERITED + name
    commit, files = fetch_log(git, wanted.url, wanted.path, stem)
    path = stem if stem + suffix(wanted.path) not in files else stem + suffix(wanted.path)
    files = _chosen_files(workspace, path, files, wanted)
    if ignored := sorted(git.ignored([*files, pin_path(name), stem + SUMMARY, stem + LOCK])):
        remedy = f"A clone needs the whole copy. Add `!/{INHERITED}` and `!/{INHERITED}**` to .gitignore."
        raise CharterError(f"git would ignore {some(ignored, 3)}", remedy)
    pin = wanted._replace(url=without_credentials(wanted.url), commit=commit, files=hashes(files))
    old_files, before = copied_files(workspace, name), dict[str, Entry]()
    with suppress(CharterError):  # there is no copy yet, or it is damaged
        before = read_target(workspace, target_at(workspace, path)).by_id
    _back_up_edits(workspace, git, name, old_files)
    with _replacing(git.root, {*old_files, *files, pin_path(name)}, files | {pin_path(name): pin.dump()}):
        workspace = Workspace(git=git)
        job = Job(workspace, named_charters(workspace, [os.path.join(git.root, path)])[0])
        job.refuse_foreign_files()
        job.paste(job.placed)
    return pin, job, _changes(before, job.charter.by_id)


def _chosen_files(workspace: Workspace, path: str, files: dict[str, bytes], pin: Pin) -> dict[str, bytes]:
    """Leave out the files that `--only` selects nothing of. An index page stays, since it may give the statuses."""
    if not pin.only:
        return files
    charter = read_as_written(target_at(workspace, path), files)
    kept = {entry.source for entry in selected(charter, pin.only)}
    for condition in pin.only:
        if not any(is_selected(entry, path, condition) for entry in charter.entries):
            warn(one_line(f"No record of {pin.path} has {condition}."))
    pages = {file for file in files if PurePosixPath(file).stem.lower() in FRONT_PAGES}
    kept |= pages - {entry.source for entry in charter.entries}
    return {file: content for file, content in files.items() if file in kept}


def _back_up_edits(workspace: Workspace, git: Git, name: str, files: Mapping[str, bytes]) -> None:
    edited = list(files)
    with suppress(CharterError):
        edited = [path for path in edited_files(read_pin(workspace, name), files) if path in files]
    for path, mark in hashes({path: files[path] for path in edited}).items():
        backup = os.path.join(git.directory, "charter-hook-backups", f"{mark}-{os.path.basename(path)}")
        write_atomically(backup, files[path])
        warn(one_line(f"{path} was edited here. Your version is kept at {backup}."))


@contextmanager
def _replacing(root: str, paths: set[str], files: Mapping[str, bytes]) -> Iterator[None]:
    """Give these paths the content in `files`, and delete those with none. On any failure, undo it all.

    Everything is written aside first, so a full disk changes nothing.
    """
    places = {path: unlinked_path(root, path) for path in sorted(paths)}
    with TemporaryDirectory(prefix=".charter-hook-", dir=root) as aside, ExitStack() as undo:
        for number, path in enumerate(places):
            if path in files:
                write_atomically(os.path.join(aside, f"new-{number}"), files[path], durable=False)
        for number, (path, place) in enumerate(places.items()):
            if os.path.isfile(place):
                patiently(os.replace, place, old := os.path.join(aside, f"old-{number}"))
                undo.callback(os.replace, old, place)
            if path in files:
                os.makedirs(os.path.dirname(place), exist_ok=True)
                patiently(os.replace, os.path.join(aside, f"new-{number}"), place)
                undo.callback(os.unlink, place)
        yield
        undo.pop_all()


def _changes(before: Mapping[str, Entry], after: Mapping[str, Entry]) -> Changes:
    changes: Changes = {"came": [], "changed": [], "ended": []}
    for id_, entry in {**before, **after}.items():
        old, new = before.get(id_), after.get(id_)
        if not old:
            changes["came"].append(entry)
        elif not new or (new.status is not old.status and new.status is Status.SUPERSEDED):
            changes["ended"].append(entry)
        elif (old.text.split(), old.status, old.amended_by) != (new.text.split(), new.status, new.amended_by):
            changes["ended" if old.status is Status.ACCEPTED is not new.status else "changed"].append(entry)
    return changes

"""Open one charter with its stored lock and summary. Writing, checking and listing all start from here."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from copy import copy
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from charter_hook.cache import BUILD
from charter_hook.charter import filenames
from charter_hook.charter.entries.context import DismissedNotices
from charter_hook.charter.inherited import apply_overrides, inherited
from charter_hook.charter.links.references import Directory, log_of
from charter_hook.charter.memo import Memo
from charter_hook.charter.model import Charter, Correction, Hints, Notice, Status
from charter_hook.charter.read import read_charter
from charter_hook.errors import CharterError, NoEntries
from charter_hook.files import as_text
from charter_hook.ranking.lock import (
    Lock,
    entry_hashes,
    is_generated_lock,
    parse_lock,
    with_entries,
    with_ranks_inherited,
)
from charter_hook.ranking.offline import count_citations, offline_ranks
from charter_hook.ranking.shared_ids import ambiguous_settings, first_holders
from charter_hook.repo.changed_or_moved import orphaned_stems
from charter_hook.repo.discovery import overriding_logs, own_charters
from charter_hook.repo.pins import read_pin
from charter_hook.repo.targets import Target, charter_files, inherited_names
from charter_hook.repo.workspace import Workspace
from charter_hook.settings import FILE_NAME
from charter_hook.summary.entry_lines import Choice, Marks, valid_marks
from charter_hook.summary.frame import is_generated_summary
from charter_hook.summary.pack import Summary, pack
from charter_hook.summary.quote import recall_rules
from charter_hook.terminal import one_line, warn

NO_CHARTERS = "No charter found. Name one, as in `charter-hook run docs/LOG.md`."
_SOURCES = (".py", ".toml")
WORTH_A_MEMO = 100_000  # bytes of records; a smaller folder is read about as fast as the reader is imported


def read_target(workspace: Workspace, target: Target) -> Charter:
    return read_files(workspace, target, charter_files(workspace, target))


def read_as_written(
    target: Target, files: dict[str, bytes], memo: Memo | None = None, workspace: Workspace | None = None
) -> Charter:
    """Read a log by its own words and its settings, with no regard to any other log.

    `workspace` holds its lock, which tells who keeps an id that several entries share.
    """
    options = target.options
    if any("\ud800" <= sign <= "\udfff" for sign in target.path):
        raise CharterError("this name is not UTF-8, so no summary can cite it", "Rename the file.", path=target.path)
    corrections = {_bare(id_, target): _correction(target, **values) for id_, values in options.corrections.items()}
    hints = Hints(options.statuses, options.fields, tuple(options.entries), corrections, tuple(options.dismiss))
    holders = partial(first_holders, workspace, target) if workspace else None
    return read_charter(target.path, files, hints._replace(first_holders=holders), memo)


def read_files(workspace: Workspace, target: Target, files: dict[str, bytes], memo: Memo | None = None) -> Charter:
    options = target.options
    if target.name and not files:
        remedy = "Run `charter-hook inherit --update` or, to stop inheriting it, delete its pin too."
        raise CharterError("the copy of this inherited log is missing", remedy, path=target.path)
    charter = read_as_written(target, files, memo, workspace)
    charter = _as_inherited(workspace, target, charter) if target.name else charter
    message = "this symbolic link was not followed. If it leads to a record, move that here."
    links = workspace.work_tree.links_in(target.path)
    notices = [Notice(link, 1, "unread record", message, (), (link,)) for link in links]
    notices += () if target.name else _links_to_unknown_logs(workspace, charter)
    notices += ambiguous_settings(workspace, target, charter)
    charter.notices += DismissedNotices(tuple(options.dismiss)).left(notices)
    directory = Directory(charter.entries) if options.governs else None
    for id_ in options.governs:
        if directory and not directory.lookup(id_):
            message = f"'{id_}', under `governs`, is no entry of {target.path}. Correct or remove it."
            charter.notices.append(Notice(FILE_NAME, 1, "dangling link", message))
    return charter


def _as_inherited(workspace: Workspace, target: Target, as_written: Charter) -> Charter:
    charter = inherited(as_written, target.name, read_pin(workspace, target.name).only)
    for local, files in overriding_logs(workspace, target).items():
        # One package's log can't end a rule for the other packages.
        may_end = not filenames.home(local.path) or len(own_charters(workspace)) == 1
        with suppress(CharterError):  # its own job reports it
            apply_overrides(charter, target.name, read_as_written(local, files, workspace=workspace), may_end=may_end)
    return charter


def _links_to_unknown_logs(workspace: Workspace, charter: Charter) -> Iterator[Notice]:
    for entry in charter.entries:
        for id_, _, line in entry.overrides:
            if log_of(id_) not in inherited_names(workspace):
                message = f"{entry.id} links to '{id_}', but no log is inherited as '{log_of(id_)}'."
                yield Notice(entry.source, line, "dangling link", message, (entry.id,), (id_,))


def _bare(id_: str, target: Target) -> str:
    return id_.removeprefix(f"{target.name}:")


def _correction(target: Target, status: str = "", **others: Any) -> Correction:
    for key in others.keys() & {"superseded_by", "amended_by"}:
        others[key] = tuple(_bare(id_, target) for id_ in others[key])
    return Correction(status=Status(status) if status else None, **others)


def is_ours(path: str, text: str) -> bool:
    return is_generated_summary(text) if path.endswith(filenames.SUMMARY) else is_generated_lock(text)


def refuse_foreign(path: str, text: str | None) -> None:
    if text is not None and not is_ours(path, text):
        cause = "this file was not generated by charter-hook, so it will not be overwritten"
        raise CharterError(cause, "Move or delete it, then run `charter-hook run`.", path=path, line=1)


def orphans(workspace: Workspace) -> list[str]:
    """List the summaries and locks whose charter is gone."""
    paths = (stem + ending for stem in orphaned_stems(workspace) for ending in (filenames.SUMMARY, filenames.LOCK))
    return [path for path in paths if is_ours(path, as_text(workspace.tree.read(path)) or "")]


class Job:
    def __init__(self, workspace: Workspace, target: Target, *, with_memo: bool = False) -> None:
        self.workspace, self.target = workspace, target
        self.files, self.memo = charter_files(workspace, target), Memo()
        if with_memo and target.path not in self.files and sum(map(len, self.files.values())) >= WORTH_A_MEMO:
            self.memo = Memo(workspace.cache.get("memo", target.path, self._memo_key) or {})
        self.charter = read_files(workspace, target, self.files, self.memo)
        if with_memo:
            recall_rules(self.charter.entries, self.memo)
        self.budget = target.options.budget
        self.hashes = entry_hashes(self.charter)
        self.stored_summary = as_text(workspace.tree.read(target.summary))
        self.stored_lock = as_text(workspace.tree.read(target.lock))
        self._pasted: tuple[Choice, Summary] | None = None
        # A log in a submodule starts from the lock beside it, if it has one.
        lock = self.stored_lock or as_text(workspace.tree.read(target.stem + filenames.LOCK))
        self.lock, self.broken_lines = parse_lock(lock or "", target.lock, self.hashes)

    @cached_property
    def _memo_key(self) -> object:
        # In a checkout of charter-hook, the reader's rules change with no new build.
        code = max(path.stat().st_mtime_ns for path in Path(__file__).parent.rglob("*.*") if path.suffix in _SOURCES)
        options = self.target.options
        return BUILD, code, options.statuses, options.fields, options.entries, options.dismiss

    def keep_memo(self) -> None:
        if self.memo.used:
            self.workspace.cache.put("memo", self.target.path, self.memo.used, self._memo_key)

    def once_saved(self, summary: str, lock: str) -> Job:
        """Return a copy of this job with the summary and lock that were just saved. The charter is not read again."""
        job = copy(self)
        job.stored_summary, job.stored_lock = summary, lock
        job.lock, job.broken_lines = parse_lock(lock, self.target.lock, self.hashes)
        vars(job).pop("placed", None)
        return job

    def refuse_foreign_files(self) -> None:
        refuse_foreign(self.target.summary, self.stored_summary)
        refuse_foreign(self.target.lock, self.stored_lock)

    def inherit_lock(self, orphaned: Iterable[str]) -> None:
        """Take over the lock that this charter left behind when it was renamed, so that it needs no model."""
        best = len(self.hashes) // 2
        for path in orphaned if self.stored_lock is None else ():
            if path.endswith(filenames.LOCK):
                lock = parse_lock(as_text(self.workspace.tree.read(path)) or "", path, self.hashes)[0]
                if (seen := len(self.hashes) - len(lock.unseen(self.hashes))) > best:
                    self.lock, best = lock, seen

    @cached_property
    def placed(self) -> Lock:
        """The stored lock, with a row for each of today's entries."""
        lock = with_entries(self.lock, self.hashes, self.offline_ranks)
        return with_ranks_inherited(lock, self.lock, self.charter)

    def ranked_afresh(self) -> Lock:
        return with_entries(Lock(), self.hashes, self.offline_ranks)

    def offline_ranks(self, ids: list[str]) -> dict[str, int]:
        return offline_ranks(self.charter, ids, count_citations(self.charter, self.workspace.git))

    def marks(self, lock: Lock) -> dict[str, Marks]:
        """Return the reviewing model's marks that still apply. The lock keeps the others, in case they do again."""
        return valid_marks(self.charter, lock.marks)

    def paste(self, lock: Lock) -> Summary:
        choice = Choice(lock.order, self.budget, self.marks(lock), self.target.options.pin)
        if self._pasted is None or self._pasted[0] != choice:
            self._pasted = choice, pack(self.charter, choice)
        return self._pasted[1]


class Errors:
    """One broken charter doesn't keep the others from being done."""

    def __init__(self, tell: Callable[[str], None] = warn) -> None:
        self._tell = tell
        self.raised: list[CharterError] = []
        self.skipped: dict[str, str] = {}  # what only had a charter's name, and why

    def add(self, error: CharterError) -> None:
        self.raised.append(error)
        self._tell(str(error))

    def skip(self, path: str, cause: str, remedy: str) -> None:
        self.skipped[path] = cause
        self._tell(f"{one_line(path)}: skipped, as {cause}. {remedy}")

    def as_json(self) -> list[dict[str, object]]:
        return [error.as_json() for error in self.raised]


def open_jobs(
    workspace: Workspace, targets: Iterable[Target], errors: Errors, *, with_memo: bool = False
) -> Iterator[Job]:
    for target in targets:
        try:
            yield Job(workspace, target, with_memo=with_memo)
        except CharterError as error:
            if isinstance(error, NoEntries) and not target.is_chosen:
                errors.skip(target.path, "it holds no decisions", "List it under `exclude` to silence this.")
            elif target.may_fail:
                cause = f"it can't be read ({error.cause})"
                errors.skip(target.path, cause, f"{error.remedy} Or list it under `exclude`.")
            else:
                error.remedy += "" if target.is_chosen else " If this is no charter, list it under `exclude`."
                errors.add(error)

"""Tell a committer which entries and notices the commit adds or changes, and whether the summary quotes each entry."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain

from charter_hook.charter.model import Entry, Hints, Notice, Status
from charter_hook.charter.read import read_charter
from charter_hook.errors import CharterError
from charter_hook.files import as_text
from charter_hook.job import Job
from charter_hook.ranking.lock import Lock, parse_lock
from charter_hook.repo.git import Git
from charter_hook.repo.trees import CommitTree
from charter_hook.settings import FILE_NAME
from charter_hook.summary.entry_lines import Choice
from charter_hook.summary.pack import Summary, pack
from charter_hook.terminal import one_line, some

_MOST_NAMED = 10  # entries; more would push the rest of a commit's output off the screen
_LONGEST_TITLE = 50  # characters
_FATES = {"quoted": "quoted", "listed": "named", None: "reached only by lookup"}


def changed_entries(job: Job, summary: Summary) -> Iterator[str]:
    before = _lock_at_head(job)
    touched = [job.charter.by_id[id_] for id_ in before.unseen(job.hashes)]
    for entry in touched[:_MOST_NAMED]:
        title = entry.title if len(entry.title) <= _LONGEST_TITLE else f"{entry.title[: _LONGEST_TITLE - 3]}..."
        status = f", as {entry.status}" if entry.status in (Status.REJECTED, Status.PROPOSED) else ""
        heirs = f", replaced by {some(entry.superseded_by)}" if entry.superseded_by else ""
        verb = "Changed" if entry.id in before.rows else "Added"
        yield one_line(f"  {verb} {entry.id} ({title}): {_fate(entry, summary)}{status}{heirs}.")
    if rest := Counter(_fate(entry, summary) for entry in touched[_MOST_NAMED:]):
        yield f"  And {rest.total():,} more: {', '.join(f'{number:,} {fate}' for fate, number in rest.items())}."
    unquoted = (e for e in touched[:_MOST_NAMED] if e.status is Status.ACCEPTED and _fate(e, summary) != "quoted")
    if example := next(unquoted, None):
        yield from map(one_line, _remedy(example.id, job))


def _lock_at_head(job: Job) -> Lock:
    """Read the lock of the last commit. The staged one is no use here: after a run by hand it knows every entry."""
    git, path = job.workspace.git, job.target.lock
    text = git and as_text(git.committed("HEAD", path))
    if git and text is None:
        if old := next((old for old, new in git.renamed() if new == path), None):
            text = as_text(git.committed("HEAD", old))
        elif job.stored_lock is None:
            return job.lock  # empty, or inherited by a charter that moved
    try:
        return parse_lock(text or "", path, job.hashes)[0]
    except CharterError:  # a newer charter-hook wrote it
        return job.lock


def _fate(entry: Entry, summary: Summary) -> str:
    return "no longer in force" if entry.status is Status.SUPERSEDED else _FATES[summary.shown(entry.id)]


def _remedy(id_: str, job: Job) -> Iterator[str]:
    import yaml

    path, pins = job.target.path, [*job.target.options.pin, id_]
    try:
        pack(job.charter, Choice([], job.budget, job.marks(job.placed), pins))
    except CharterError:
        yield f"{id_} is too long to pin. To have it quoted, shorten it or raise `budget` in {FILE_NAME}."
        return
    listed = job.workspace.settings.charters
    if listed is None:
        where = "add to"
    elif any(charter["path"] == path for charter in listed):
        where = "give this charter's item under `charters` this `pin`, in"
    else:
        where = "add at the top of `charters` in"
    yield f"To have {id_} always quoted, {where} {FILE_NAME}:"
    yield from ("discover: true", "charters:") if listed is None else ()  # at the margin, where they must be pasted
    item = yaml.safe_dump([{"path": path, "pin": pins}], default_flow_style=None, sort_keys=False, allow_unicode=True)
    yield from (f"  {line}" for line in item.splitlines())


def added_notices(job: Job) -> list[Notice]:
    """Return the notices of the staged charter that the charter in the last commit does not give."""
    git, options = job.workspace.git, job.target.options
    if not (git and job.charter.notices):
        return job.charter.notices
    if job.target.name or job.workspace.submodule_of(job.target.path):  # only our own links to it can be mended here
        return [notice for notice in job.charter.notices if notice.source not in job.files]
    files = _at_head(git, job)
    try:
        # With no corrections: they may name entries that only come with this commit.
        hints = Hints(options.statuses, options.fields, tuple(options.entries), dismiss=tuple(options.dismiss))
        before = read_charter(job.target.path, files, hints)
    except CharterError:  # it is new, or could not be read
        return job.charter.notices
    known, staged, added = Counter(chain(*_keys(before.notices, files))), set(git.staged()), []
    for notice, keys in zip(job.charter.notices, _keys(job.charter.notices, job.files), strict=True):
        known.subtract(keys)
        if any(known[key] < 0 for key in keys) and (notice.source in job.files or notice.source in staged):
            added.append(notice)
    return added


def _at_head(git: Git, job: Job) -> dict[str, bytes]:
    """Read the charter's files from the last commit, under the names that they have now."""
    head, renamed, path = CommitTree(git, "HEAD"), dict(git.renamed()), job.target.path
    gone = {old for old in head.under(path) if old not in renamed and not job.workspace.tree.has(old)}
    olds = [old for old in head.paths() if old in gone or renamed.get(old, old) in job.files]
    return {renamed.get(old, old): content for old, content in head.read_all(path, olds).items()}


def _keys(notices: Iterable[Notice], files: Mapping[str, bytes]) -> Iterator[list[object]]:
    """Identify each notice by its entry, its kind and the text of its line.

    Its message is no use: it holds line numbers.
    """
    lines: dict[str, list[bytes]] = {}
    for notice in notices:
        if notice.source not in lines:
            lines[notice.source] = files.get(notice.source, b"").split(b"\n")
        said = b"".join(lines[notice.source][notice.line - 1 : notice.line]).strip()
        yield [(subject, notice.kind, said) for subject in notice.about or [notice.source]]

"""The notices that a commit adds: those of the staged charter that the charter at HEAD does not give."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain

from charter_hook.charter.model import Hints, Notice
from charter_hook.charter.read import read_charter
from charter_hook.errors import CharterError
from charter_hook.job import Job
from charter_hook.repo.git import Git


def added_notices(job: Job) -> list[Notice]:
    git, options = job.workspace.git, job.target.options
    if not (git and job.charter.notices):
        return job.charter.notices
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
    """The charter's files as they were, under the names that they have now."""
    if not git.maybe("rev-parse", "--verify", "--quiet", "HEAD"):
        return {}
    renamed, path = dict(git.renamed()), job.target.path
    gone = set(git.names("diff", "--cached", "--name-only", "--diff-filter=D", "--find-renames", "--no-relative"))
    rows = (row.split("\t", 1) for row in git.names("ls-tree", "-r", "HEAD"))
    objects = {renamed.get(name, name): facts.split()[2] for facts, name in rows if facts.split()[1] == "blob"}
    names = [name for name in objects if name in job.files or (name in gone and name.startswith(f"{path}/"))]
    return git.texts({name: objects[name] for name in names})


def _keys(notices: Iterable[Notice], files: Mapping[str, bytes]) -> Iterator[list[object]]:
    """For each entry that a notice is about, what its line says. Its message may hold line numbers and sizes."""
    lines: dict[str, list[bytes]] = {}
    for notice in notices:
        if notice.source not in lines:
            lines[notice.source] = files.get(notice.source, b"").split(b"\n")
        said = b"".join(lines[notice.source][notice.line - 1 : notice.line]).strip()
        yield [(subject, notice.kind, said) for subject in notice.about or [notice.source]]

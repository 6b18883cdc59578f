"""Read a charter as an earlier commit has it, to tell which entries and notices are new."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from copy import copy
from functools import cached_property
from itertools import chain

from charter_hook.charter.model import Charter, Entry, Notice
from charter_hook.errors import CharterError
from charter_hook.job import Job, read_files
from charter_hook.repo.targets import record_paths
from charter_hook.repo.trees import CommitTree
from charter_hook.settings import Options


class CommittedLog:
    def __init__(self, job: Job, revision: str = "HEAD") -> None:
        self._job, self._revision = job, revision

    @property
    def entries(self) -> list[Entry]:
        """Its entries. There are none if the charter was missing then, or could not be read."""
        return self._charter.entries if self._charter else []

    @cached_property
    def _files(self) -> dict[str, bytes]:
        """The charter's files, under the names that they have now."""
        job, path = self._job, self._job.target.path
        if not job.workspace.git:
            return {}
        if job.workspace.submodule_of(path):  # no commit of ours has its text
            return job.files
        tree, renamed = (
            CommitTree(job.workspace.git.without_network(), self._revision),
            dict(job.workspace.git.renamed()),
        )
        olds = {
            *record_paths(job.workspace, tree.under(path)),
            *(p for p in tree.paths() if renamed.get(p, p) in job.files),
        }
        return {renamed.get(old, old): content for old, content in tree.read_all(path, sorted(olds)).items()}

    @cached_property
    def _charter(self) -> Charter | None:
        job, target = self._job, copy(self._job.target)
        for corrections in (target.options.corrections, {}):  # they may name entries that only came later
            target.options = Options(target.options.values | {"corrections": corrections})
            with suppress(CharterError):
                return (
                    job.charter
                    if self._files == job.files
                    else read_files(job.workspace, target, self._files, job.memo)
                )
        return None

    def added_notices(self) -> list[Notice]:
        """Return the charter's notices that it did not give then."""
        job, git = self._job, self._job.workspace.git
        if job.target.name or job.workspace.submodule_of(
            job.target.path
        ):  # only our own links to it can be mended here
            return [notice for notice in job.charter.notices if notice.source not in job.files]
        if not (git and job.charter.notices and self._charter):
            return job.charter.notices
        own = (notice for notice in self._charter.notices if notice.source in self._files)
        known, staged, added = Counter(chain(*_keys(own, self._files))), set(git.staged()), []
        has_new_clash = sum(n.kind == "duplicate id" for n in job.charter.notices) > sum(
            n.kind == "duplicate id" for n in self._charter.notices
        )
        for notice, keys in zip(job.charter.notices, _keys(job.charter.notices, job.files), strict=True):
            known.subtract(keys)
            is_touched = notice.source in job.files or notice.source in staged or has_new_clash
            if is_touched and any(known[key] < 0 for key in keys):
                added.append(notice)
        return added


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

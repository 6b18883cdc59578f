"""The decisions that govern a file, across charters."""

from __future__ import annotations

import os

from charter_hook.errors import CharterError, NoEntries
from charter_hook.files import inside, read_bytes
from charter_hook.globs import matches, translate
from charter_hook.governs.match import CITED, DECLARED, MENTIONED, Match, render

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from charter_hook.workspace import Workspace

__all__ = ["Lookup", "Match", "render"]


class Lookup:
    def __init__(self, workspace: Workspace, charters: Sequence[str] = ()) -> None:
        from charter_hook.discovery import named_charters
        from charter_hook.job import Job

        self._root = workspace.root
        self.errors: list[CharterError] = []
        self._jobs = []
        for target in named_charters(workspace, charters):
            try:
                self._jobs.append(Job(workspace, target))
            except CharterError as error:
                if target.certain or not isinstance(error, NoEntries):
                    self.errors.append(error)

    def for_file(self, path: str, *, limit: int | None = None) -> list[Match]:
        from charter_hook.charter.references import Directory
        from charter_hook.summary.choice import Marks
        from charter_hook.summary.lines import Appearances

        content = read_bytes(os.path.join(self._root, inside(self._root, path)), 100_000) or b""
        found = []
        for job in self._jobs:
            charter = job.charter
            references = Directory(charter.entries).find(content.decode("utf-8", "replace"))
            cited = {entry for reference in references if not reference.loose for entry in reference.entries}
            for old in charter.entries:
                globs = job.target.options.governs.get(old.id, [])
                declared = any(matches(translate(glob), path) for glob in globs)
                reason = DECLARED if declared else CITED if old in cited else MENTIONED if path in old.text else ""
                for entry in charter.successors(old) if reason else ():
                    text = Appearances(entry, charter, job.lock.marks.get(entry.id, Marks())).quoted.text
                    match = Match(
                        charter=charter.path,
                        id=entry.id,
                        title=entry.title,
                        status=entry.status.value,
                        source=entry.source,
                        line=entry.line,
                        text=text,
                        in_summary=f"\n{text}\n" in (job.stored_summary or ""),
                        reason=reason,
                    )
                    found.append(match)
        return found[:limit]

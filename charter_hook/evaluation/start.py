"""Where every strategy starts: the charter and its settings, as if it had no lock."""

from __future__ import annotations

from charter_hook.charter.model import Status
from charter_hook.errors import CharterError
from charter_hook.job import read_target
from charter_hook.lock import Lock, entry_hashes
from charter_hook.placing import with_entries
from charter_hook.ranking.citations import count_citations
from charter_hook.ranking.offline import offline_ranks
from charter_hook.repo.discovery import Target
from charter_hook.repo.workspace import Workspace
from charter_hook.summary.choice import Choice
from charter_hook.summary.pack import Summary, pack


class Start:
    def __init__(self, workspace: Workspace, target: Target, *, budget: int | None, fresh: bool) -> None:
        self.charter = charter = read_target(workspace, target)
        self.budget, self._pins = budget or target.options.budget, target.options.pin
        if not any(entry.status is Status.ACCEPTED for entry in charter.entries):
            remedy = "`charter-hook list` shows how its entries were read."
            raise CharterError("no decision is in force, so there is nothing to compare", remedy, path=charter.path)
        hashes = entry_hashes(charter)
        # Kept with the answers, or any edit to the code would change the prompts and spoil the resuming.
        citations = None if fresh else workspace.cache.get("eval-citations", charter.path, hashes)
        if citations is None:
            citations = dict(count_citations(charter, workspace.git))
            workspace.cache.put("eval-citations", charter.path, citations, hashes)
        self.lock = with_entries(Lock(), hashes, lambda ids: offline_ranks(charter, ids, citations))
        try:
            self.paste(self.lock)
        except CharterError as error:  # found now, before a call is paid for
            if budget and "budget" in error.cause:
                error.remedy = "Raise --budget."
            raise

    def paste(self, lock: Lock) -> Summary:
        return pack(self.charter, Choice(lock.order, self.budget, lock.marks, self._pins))

"""Build the search index during `run`, which has read the charters anyway, so that the next lookup is fast."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from charter_hook.errors import CharterError
from charter_hook.job import Job
from charter_hook.lookup.build_index import digest_key, keep_digest, kept_digest
from charter_hook.lookup.charter_index import digest_of_job
from charter_hook.lookup.index import Index
from charter_hook.repo.discovery import binding_charters, other_inputs
from charter_hook.repo.workspace import Workspace


def warm(workspace: Workspace, jobs: Sequence[Job]) -> None:
    """Cache the index of these charters. Errors are ignored: the next lookup meets them again, and reports them."""
    with suppress(CharterError, OSError):
        for job in jobs:
            key = digest_key(
                job.target, job.files | other_inputs(job.workspace, job.target), [job.stored_summary, job.stored_lock]
            )
            if not kept_digest(workspace.cache, job.target, key):
                keep_digest(workspace.cache, job.target, key, *digest_of_job(job))
        digested = {job.target.path for job in jobs}
        # A commit is about to change git's index, which the lookup's own depends on.
        if not workspace.staged and digested.issuperset(each.path for each in binding_charters(workspace)):
            Index(Workspace(start=workspace.root), ())

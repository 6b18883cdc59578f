"""The background process that fills the caches of a repository with many charters, and then ends."""

from __future__ import annotations

import os
import sys

from filelock import FileLock

from charter_hook.delivery.on_start import examine_all
from charter_hook.lookup.finder import Lookup
from charter_hook.repo.workspace import Workspace


def main(root: str) -> None:
    if hasattr(os, "nice"):
        os.nice(10)
    workspace = Workspace(start=root)
    if folder := workspace.cache.folder:
        os.makedirs(folder, exist_ok=True)
        with FileLock(os.path.join(folder, "catching-up.lock"), timeout=0):  # a second one has nothing to add
            Lookup(workspace)
            workspace.cache.put("nearest", "", None)  # the hook may now ask them all
            examine_all(workspace)
            workspace.cache.put("backlog", "", None)


if __name__ == "__main__":
    main(sys.argv[1])

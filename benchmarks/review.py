"""Times the hook at a request in a repository of 20,000 files, with review off and on.

    python benchmarks/review.py

Five tracked files are edited and one is untracked, as in the middle of a day's work.
"""

import json
import statistics
import tempfile
import time
from pathlib import Path

from speed import TOOL, timed
from workloads import write_repository

FILES, EDITED, ROUNDS = 20_000, 5, 30


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        write_repository(root := Path(scratch).resolve(), files=FILES, charters=1)
        timed([TOOL, "run", "--offline"], root)
        time.sleep(2)  # git reads a file again if it is as young as the index
        git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "gc.auto=0"]
        for command in (["add", "-A"], ["commit", "-qm", "Start"]):
            timed([*git, *command], root)
        for name in [*(f"src/area{number}/module{number}.py" for number in range(EDITED)), "notes.txt"]:
            (root / name).write_text("# edited\n")
        time.sleep(3)  # a file that was just written is too young for a cache to trust its date
        request = {
            "session_id": "one",
            "cwd": str(root),
            "hook_event_name": "UserPromptSubmit",
            "prompt": "Add refunds",
        }
        with_review, without = [], []
        for _ in range(ROUNDS):
            without.append(timed([TOOL, "hook"], root, json.dumps(request)))
            timed(["git", "config", "charter-hook.review", "true"], root)
            with_review.append(timed([TOOL, "hook"], root, json.dumps(request)))
            timed(["git", "config", "--remove-section", "charter-hook"], root)
        on, off = (statistics.median(seconds) * 1000 for seconds in (with_review, without))
        print(f"review off {off:.0f} ms, on {on:.0f} ms: {on - off:.0f} ms more")


if __name__ == "__main__":
    main()

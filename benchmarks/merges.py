"""Joins pairs of branches that each add or change a different decision, with and without the merge set-up of `init`.

    python benchmarks/merges.py [--pairs 100] [--seed 0]

Run it with the Python of an environment that has charter-hook installed.
"""

import argparse
import random
import shutil
import subprocess
import tempfile
from collections import Counter
from itertools import combinations, cycle
from pathlib import Path

from speed import TOOL, environment
from workloads import records_of, write_files

RECORDS, BRANCHES = 40, 20
WAYS = ("merge", "rebase", "cherry-pick")


def call(root: Path, *words: str, check: bool = True) -> subprocess.CompletedProcess[str]:
    sealed = environment(root.parent) | {"GIT_EDITOR": "true", "GIT_CONFIG_NOSYSTEM": "1"}
    return subprocess.run(words, cwd=root, env=sealed, text=True, capture_output=True, check=check)


def write_branches(root: Path, chance: random.Random) -> list[str]:
    """Every other branch adds a record, and the rest each change the rule of one."""
    records = list(records_of(RECORDS + BRANCHES).items())
    write_files(root, dict(records[:RECORDS]) | {"AGENTS.md": "# Guide\n\nRun the tests.\n"})
    call(root, "git", "config", "user.name", "benchmark")
    call(root, "git", "config", "user.email", "benchmark@example.com")
    call(root, TOOL, "init", "--offline", "--agent", "claude", "--agent", "codex", "--agent", "gemini")
    call(root, "git", "add", "-A")
    call(root, "git", "commit", "-m", "Start")
    call(root, "git", "tag", "start")
    branches = [f"branch{number}" for number in range(BRANCHES)]
    for number, changed in enumerate(chance.sample(records[:RECORDS], BRANCHES)):
        path, text = changed if number % 2 else records[RECORDS + number]
        call(root, "git", "switch", "-c", branches[number], "start")
        (root / path).write_text(f"{text}\nNever keep it for more than {number + 2} days.\n", "utf-8")
        call(root, "git", "add", "-A")
        call(root, "git", "commit", "-m", f"Change {path}")
    return branches


def join(root: Path, way: str, ours: str, theirs: str) -> str:
    call(root, "git", "switch", "--detach", ours)
    if call(root, "git", way, theirs, check=False).returncode:
        conflicts = call(root, "git", "diff", "--name-only", "--diff-filter=U").stdout
        call(root, "git", way, "--abort")
        return "conflict in the charter" if "docs/adr/" in conflicts else "conflict" if conflicts else "hook stops it"
    return "goes through, stale" if call(root, TOOL, "check", check=False).returncode else "goes through, fresh"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--pairs", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    chance = random.Random(arguments.seed)
    with tempfile.TemporaryDirectory() as folder:
        wired, bare = Path(folder, "wired"), Path(folder, "bare")
        branches = write_branches(wired, chance)
        pairs = chance.sample(list(combinations(branches, 2)), arguments.pairs)
        shutil.copytree(wired, bare)
        (bare / ".git/info/attributes").unlink()
        for title, root in (("With the merge set-up", wired), ("Without it", bare)):
            outcomes = Counter(join(root, way, *pair) for way, pair in zip(cycle(WAYS), pairs))
            print(f"{title}: " + "; ".join(f"{count} {outcome}" for outcome, count in outcomes.most_common()))


if __name__ == "__main__":
    main()

"""Times whole charter-hook processes, interleaved with `python -c pass` and with agentlore.

    python benchmarks/speed.py            a 100K charter in a small repository
    python benchmarks/speed.py --large    the same among 50,000 files and 50 charters
    python benchmarks/speed.py --growth   time and memory at 0.1, 1 and 10 MB
    python benchmarks/speed.py --doctor   `doctor` on 20,000 files that have drifted from their log

Run it with the Python of an environment that has charter-hook installed. If agentlore is installed there
too, it is timed on the same log.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from workloads import SOURCE, charter_of, write_peer_log, write_repository

SCRIPTS = sysconfig.get_path("scripts")
TOOL = shutil.which("charter-hook", path=SCRIPTS) or sys.exit("charter-hook is not installed beside this Python")
PEER = shutil.which("agentlore", path=SCRIPTS) or shutil.which("lore", path=SCRIPTS)


@dataclass
class Case:
    name: str
    command: list[str]
    prepare: Callable[[int], str | None] = lambda _: None  # not timed; what it returns goes to stdin


def environment(root: Path) -> dict[str, str]:
    """No keys, so no model is called."""
    return {name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ} | {"HOME": str(root)}


def timed(command: list[str], root: Path, stdin: str | None = None) -> float:
    start = time.perf_counter()
    done = subprocess.run(command, cwd=root, env=environment(root), input=stdin or "", text=True, capture_output=True)
    seconds = time.perf_counter() - start
    if done.returncode:
        sys.exit(f"{' '.join(command)} failed: {done.stdout}{done.stderr}")
    return seconds


def cases(root: Path, cold: Path) -> list[Case]:
    def event(number: int) -> str:
        """A new session each time, so that the rules are really looked up and delivered."""
        tool = {"tool_name": "Read", "tool_input": {"file_path": str(root / SOURCE)}}
        return json.dumps({"session_id": str(number), "cwd": str(root), "hook_event_name": "PostToolUse", **tool})

    def forget(_: int) -> None:
        shutil.rmtree(cold / ".git/charter-hook", ignore_errors=True)
        for generated in cold.glob("DECISIONS.summary.*"):
            generated.unlink()

    return [
        Case("python -c pass", [sys.executable, "-c", "pass"]),
        Case("hook, warm", [TOOL, "hook"], event),
        Case("for, warm", [TOOL, "for", SOURCE]),
        Case("a commit that touches no charter", [TOOL, "run", "--staged"]),
        Case("check", [TOOL, "check", "DECISIONS.md"]),
        Case("run --offline, cold", [TOOL, "run", "--offline"], forget),
    ]


def compare(scratch: Path, *, large: bool, rounds: int) -> None:
    root, cold = scratch / "warm", scratch / "cold"
    write_repository(root, files=50_000 if large else 50, charters=50 if large else 1)
    write_repository(cold, files=50, charters=1)
    timed([TOOL, "run", "--offline"], root)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for command in (["add", "-A"], ["commit", "-qm", "Summarise"]):
        timed([*git, *command], root)
    with (root / SOURCE).open("a") as source:
        source.write("# a staged change\n")
    timed([*git, "add", SOURCE], root)
    time.sleep(3)  # a file that was just written is too young for a cache to trust its date

    chosen = cases(root, cold)
    if PEER and not large:
        chosen += [Case(f"agentlore {words[0]}", [PEER, *words]) for words in write_peer_log(root, PEER)]
    shutil.rmtree(root / ".git/charter-hook")
    print(f"first hook call, no cache: {timed([TOOL, 'hook'], root, chosen[1].prepare(-2)):.2f} s")
    timed([TOOL, "for", SOURCE], root)
    samples: dict[str, list[float]] = {case.name: [] for case in chosen}
    for number in range(-1, rounds):  # the first round warms the caches
        for case in chosen:
            seconds = timed(case.command, cold if "cold" in case.name else root, case.prepare(number))
            samples[case.name] += [seconds] * (number >= 0)
    base = statistics.median(samples["python -c pass"])
    for name, seconds in samples.items():
        print(f"{name:34}{statistics.median(seconds) * 1000:7.0f} ms {statistics.median(seconds) / base:6.1f}x")


def growth(scratch: Path) -> None:
    import resource  # not on Windows

    for size in (100_000, 1_000_000, 10_000_000):
        root = scratch / str(size)
        write_repository(root, files=1, charters=1)
        (root / "DECISIONS.md").write_text(charter_of(size), "utf-8")
        seconds = timed([TOOL, "run", "--offline"], root)
        peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        print(f"{size / 1e6:5.1f} MB {seconds:7.2f} s {peak:6.0f} MB of memory")


def doctor(scratch: Path) -> None:
    """Time `doctor` on 20,000 files, of which one in ten cites a missing decision, with 50 globs whose files moved."""
    write_repository(root := scratch / "rotted", files=20_000, charters=1)
    git = ["git", "-c", "gc.auto=0", "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for number in range(2_000):
        (folder := root / f"old/part{number % 50}").mkdir(parents=True, exist_ok=True)
        (folder / f"file{number}.py").write_text(f"# See D-{90_000 + number}.\n")
    with (root / "DECISIONS.md").open("a") as log:
        for number in range(50):
            log.write(
                f"\n## D-{9_000 + number} Part {number}\n\nIt is apart.\n\n**Applies to:** `old/part{number}/**`\n"
            )
    timed([TOOL, "init", "--offline", "--agent", "codex"], root)
    for command in (["add", "-A"], ["commit", "-nqm", "Start"], ["mv", "old", "new"], ["commit", "-nqm", "Move"]):
        timed([*git, *command], root)
    shutil.rmtree(root / ".git/charter-hook")
    for state in ("no cache", "warm"):
        print(f"doctor, {state}: {timed([TOOL, 'doctor'], root):.2f} s")
    report = subprocess.run([TOOL, "doctor", "--json"], cwd=root, env=environment(root), capture_output=True)
    print(f"{len(json.loads(report.stdout)['drift']['advice']):,} items of advice")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--large", action="store_true")
    parser.add_argument("--growth", action="store_true")
    parser.add_argument("--doctor", action="store_true")
    parser.add_argument("--rounds", type=int, default=30)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.growth:
            growth(Path(scratch).resolve())
        elif arguments.doctor:
            doctor(Path(scratch).resolve())
        else:
            compare(Path(scratch).resolve(), large=arguments.large, rounds=arguments.rounds)


if __name__ == "__main__":
    main()

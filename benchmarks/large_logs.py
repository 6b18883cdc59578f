"""The CPU time and memory of lookups on large logs, as multiples of `python -c pass`. Not for Windows.

    python benchmarks/large_logs.py               a 2.5 MB log, a folder of 3,000 records, and 400 packages
    python benchmarks/large_logs.py --only log
    python benchmarks/large_logs.py --own PATH    a decision log or a folder of records, in place of those

Run it with the Python of an environment that has charter-hook installed.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from speed import TOOL, environment, timed
from workloads import SOURCE, charter_of, records_of, source_of, write_files

BASE = "python -c pass"
REQUEST = "Round the refund amount when an order is cancelled"
FILE_SIZE = 40_000


class Meter:
    def __init__(self, root: Path) -> None:
        self.root, self.sessions = root, 0
        self.samples: dict[str, list[tuple[float, int]]] = defaultdict(list)

    def measure(self, name: str, command: list[str], stdin: str = "") -> None:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(command, cwd=self.root, env=environment(self.root), text=True, **pipes) as process:
            process.stdin.write(stdin)
            process.stdin.close()
            _, status, used = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"{' '.join(command)} failed")
        self.samples[name].append((used.ru_utime + used.ru_stime, used.ru_maxrss))
        if name != BASE:
            self.measure(BASE, [sys.executable, "-c", "pass"])

    def event(self, name: str, kind: str, **payload: object) -> None:
        """A new session each time, so that the rules are really looked up and delivered."""
        self.sessions += 1
        common = {"session_id": str(self.sessions), "cwd": str(self.root), "hook_event_name": kind}
        self.measure(name, [TOOL, "hook"], json.dumps(common | payload))

    def read(self, name: str) -> None:
        self.event(name, "PostToolUse", tool_name="Read", tool_input={"file_path": str(self.root / SOURCE)})

    def warm_round(self, id_: str) -> None:
        written = {"file_path": str(self.root / SOURCE), "old_string": "", "new_string": source_of(1000)}
        self.event("event: start", "SessionStart", source="startup")
        self.event("event: prompt", "UserPromptSubmit", prompt=REQUEST)
        self.read("event: read of a 40 KB file")
        self.event("event: write to it", "PostToolUse", tool_name="Edit", tool_input=written)
        self.event("event: tool with no file", "PostToolUse", tool_name="Bash", tool_input={"command": "make"})
        for words in (["show", id_], ["search", REQUEST], ["titles"]):
            self.measure(words[0], [TOOL, *words])
            self.measure(f"{words[0]} --json", [TOOL, *words, "--json"])

    def print(self) -> None:
        base = statistics.median(seconds for seconds, _ in self.samples[BASE])
        for name, samples in self.samples.items():
            seconds, peak = (statistics.median(column) for column in zip(*samples, strict=True))
            megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
            print(f"  {name:32}{seconds * 1000:7.0f} ms {seconds / base:7.1f}x {megabytes:5.0f} MB")


def study(root: Path, files: dict[str, str], rounds: int) -> None:
    """The first of the files is the one to edit."""
    write_files(root, files | {SOURCE: source_of(FILE_SIZE)})
    meter, edited = Meter(root), root / next(iter(files))
    meter.measure("first run", [TOOL, "run", "--offline"])
    meter.read("event after it")
    for words in (["add", "-A"], ["commit", "-qm", "Summarise"]):
        timed(["git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "gc.auto=0", *words], root)
    meter.read("event after the commit")
    titles = subprocess.check_output([TOOL, "titles"], cwd=root, env=environment(root), text=True)
    id_ = next(line[2:].partition(":")[0] for line in titles.split("\n") if line.startswith("- "))
    for _ in range(rounds):
        meter.warm_round(id_)
    edited.write_text(edited.read_text("utf-8") + "One more line.\n", "utf-8")
    meter.read("event after a one-line edit")
    shutil.rmtree(root / ".git/charter-hook")
    meter.read("first event in a clone")
    meter.print()


def own_files(path: Path) -> dict[str, str]:
    if path.is_file():
        return {f"DECISIONS{path.suffix}": path.read_text("utf-8")}
    return {f"docs/adr/{file.name}": file.read_text("utf-8") for file in sorted(path.glob("*.md"))}


def packages(count: int) -> dict[str, str]:
    """Each has five records and a hundred source files."""
    inside = records_of(5) | {f"src/module{number}.py": "total = 0\n" for number in range(100)}
    return {f"packages/p{number}/{name}": text for number in range(count) for name, text in inside.items()}


def main() -> None:
    workloads = {
        "log": lambda: {"DECISIONS.md": charter_of(2_500_000)},
        "folder": lambda: records_of(3000),
        "monorepo": lambda: packages(400),
    }
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", choices=workloads)
    parser.add_argument("--own", type=Path)
    parser.add_argument("--rounds", type=int, default=9)
    arguments = parser.parse_args()
    if arguments.own:
        workloads = {arguments.own.name: lambda: own_files(arguments.own)}
    for name in [arguments.only] if arguments.only else workloads:
        print(name)
        with tempfile.TemporaryDirectory() as scratch:
            study(Path(scratch).resolve(), workloads[name](), arguments.rounds)


if __name__ == "__main__":
    main()

"""Made-up logs and repositories of any size, the same on every run."""

import random
import re
import subprocess
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

SOURCE = "src/area1/refunds.py"
_EXAMPLE = Path(__file__).parent.parent / "examples/DECISIONS.md"
_WORDS = re.findall(r"\b[a-z]{2,}\b", _EXAMPLE.read_text("utf-8"))


def _decisions(size: int) -> Iterator[tuple[int, str, str, str]]:
    """Number, title, rule and rationale, with the word frequencies of the example charter."""
    chance, number = random.Random(size), 0

    def sentences(count: int) -> str:
        return " ".join(
            " ".join(chance.choices(_WORDS, k=chance.randint(8, 20))).capitalize() + "." for _ in range(count)
        )

    while size > 0:
        number += 1
        title, rule, why = sentences(1)[:60].rpartition(" ")[0], sentences(3), sentences(4)
        rule += f" Narrows D-{number - 7}." * (number % 10 == 0)
        size -= len(title + rule + why) + 110
        yield number, title, rule, why


def charter_of(size: int) -> str:
    return "# Decisions\n\n" + "".join(
        f"## D-{number} {title}\n\n- **Status:** accepted\n- **Decision:** {rule}\n- **Why:** {why}\n"
        f"- **Applies to:** `src/area{number % 50}/**`\n\n"
        for number, title, rule, why in _decisions(size)
    )


def records_of(count: int) -> dict[str, str]:
    return {
        f"docs/adr/{number:04}-record.md": f"# {number}. {title}\n\n## Status\n\nAccepted\n\n## Context\n\n{why}\n\n"
        f"## Decision\n\n{rule.replace(' D-', ' ADR-')}\n"
        for number, title, rule, why in islice(_decisions(10**9), count)
    }


def source_of(size: int) -> str:
    chance = random.Random(size)
    lines = ("def {}_{}({}):  # {} {}\n    return {}\n".format(*chance.choices(_WORDS, k=6)) for _ in range(size // 20))
    return "".join(lines)[:size]


def write_repository(root: Path, *, files: int, charters: int) -> None:
    chance, charter = random.Random(0), charter_of(100_000)
    contents = {"DECISIONS.md": charter, SOURCE: "\n".join(f"{word}_total = 0" for word in _WORDS[:300]) + "\n"}
    for number in range(1, charters):
        own = charter_of(100_000 + number).replace("`src/", f"`services/service{number}/src/")
        contents[f"services/service{number}/DECISIONS.md"] = own
    for number in range(files):
        contents[f"src/area{number % 500}/module{number}.py"] = f"def {'_'.join(chance.choices(_WORDS, k=3))}(): ...\n"
    write_files(root, contents)


def write_files(root: Path, contents: dict[str, str]) -> None:
    for name, text in contents.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, "utf-8")
    subprocess.run(["git", "init", "-q"], cwd=root, check=True)


def write_peer_log(root: Path, agentlore: str) -> list[list[str]]:
    """The same decisions in agentlore's store. Returns its commands that match `for` and `check`."""

    def run(*words: str) -> None:
        subprocess.run([agentlore, *words], cwd=root, check=True, capture_output=True)

    run("init")
    for number, title, rule, why in _decisions(100_000):
        anchor = f"src/area{number % 50}/**"
        run("add", "--type", "decision", "--title", title, "--body", f"{rule} {why}", "--anchor", anchor)
    run("compile")
    return [["recall", SOURCE], ["check", "--brief"]]

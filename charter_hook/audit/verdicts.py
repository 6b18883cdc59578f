"""Keep what the model found in each file, so that an unchanged file keeps its verdict and is not paid for again.

A verdict names the rules that it covers. When the log gains or rewords a rule, only that rule is asked about.
"""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple

from charter_hook.audit.prompt import PROMPTS
from charter_hook.files import read_bytes, write_atomically
from charter_hook.repo.changes import ChangedFile

FILE = os.path.join("charter-hook", "verdicts.json")  # in the git directory
MOST_KEPT = 1_000  # verdicts; those that were used longest ago go first


class Verdict(NamedTuple):
    covers: frozenset[str] = frozenset()  # the digests of rules
    breaches: tuple[tuple[str, int], ...] = ()  # each a digest, and a position among the file's changed lines


class Verdicts:
    def __init__(self, git_directory: str, model: str) -> None:
        self._path = os.path.join(git_directory, FILE)
        # Under the one name `command`, another command is another model.
        command = os.environ.get("CHARTER_HOOK_COMMAND", "") if model.startswith("command") else ""
        self._asker = [model, command, PROMPTS.fill("brief")]
        self._kept: dict[str, Verdict] = {}
        with suppress(OSError, ValueError, TypeError, KeyError, IndexError, AttributeError):  # a damaged file is none
            stored = json.loads(read_bytes(self._path) or b"")
            sets = [frozenset(digests.split()) for digests in stored["rules"]]
            self._kept = {
                key: Verdict(sets[covers], tuple((str(digest), int(at)) for digest, at in breaches))
                for key, (covers, breaches) in stored["files"].items()
            }

    def _key(self, file: ChangedFile) -> str:
        """Hash the file's change without its line numbers, which shift when the base branch moves."""
        rows = [(line.sign, line.text) for hunk in file.hunks for line in hunk]
        return hashlib.sha256(ascii([self._asker, file.path, file.old_path, rows]).encode()).hexdigest()[:32]

    def of(self, file: ChangedFile) -> Verdict:
        if (key := self._key(file)) in self._kept:
            self._kept[key] = self._kept.pop(key)
        return self._kept.get(key, Verdict())

    def add(self, file: ChangedFile, covers: Collection[str], breaches: Collection[tuple[str, int]]) -> None:
        old = self.of(file)
        self._kept[self._key(file)] = Verdict(old.covers.union(covers), (*old.breaches, *breaches))

    def save(self) -> None:
        kept = dict(list(self._kept.items())[-MOST_KEPT:])
        sets = {covers: number for number, covers in enumerate(dict.fromkeys(each.covers for each in kept.values()))}
        files = {key: [sets[verdict.covers], verdict.breaches] for key, verdict in kept.items()}
        content = json.dumps({"rules": [" ".join(sorted(covers)) for covers in sets], "files": files})
        with suppress(OSError):  # a read-only or full disk only makes the next audit ask again
            write_atomically(self._path, content.encode(), durable=False)

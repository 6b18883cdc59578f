"""How one summary stands against its charter, in plain values that the cache can hold."""

from __future__ import annotations


class Staleness:
    def __init__(self, charter: str, problem: str = "") -> None:
        self.charter, self.problem = charter, problem
        self.loaded: list[str] = []  # the summary's items, as an agent has them
        self.void: list[str] = []  # the ids that no longer hold, each with the reason
        self.rules: list[tuple[str, str, str, str]] = []  # id, title, label and quote of those to supply, in order

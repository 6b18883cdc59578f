"""The settings in `.charter-hook.yaml`. `repo/settings_file.py` reads and checks them."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

FILE_NAME = ".charter-hook.yaml"
DEFAULT_BUDGET = 4500
DEFAULT_BLOCK_BUDGET = 10_000  # two summaries fit whole
DEFAULT_TITLES = 20_000


class Options:
    """How one charter is read and summarised."""

    def __init__(self, values: dict[str, Any]) -> None:
        self.values = values
        self.budget: int = values.get("budget", DEFAULT_BUDGET)
        self.loads_from: str | None = values.get("loads_from")
        self.pin: list[str] = values.get("pin", [])
        self.statuses: dict[str, str] = values.get("statuses", {})
        self.fields: dict[str, str] = values.get("fields", {})
        self.entries: list[str] = values.get("entries", [])
        self.governs: dict[str, list[str]] = values.get("governs", {})
        self.dismiss: list[str] = values.get("dismiss", [])
        self.corrections: dict[str, dict[str, Any]] = values.get("corrections", {})  # each has its `line`


class Settings:
    def __init__(self, values: dict[str, Any]) -> None:
        self.values = values
        self.charters: list[dict[str, Any]] | None = values.get("charters")  # each has `path` and `line`
        self.discovers: bool = values.get("discover", self.charters is None)  # charters besides those listed
        self.exclude: list[str] = values.get("exclude", [])
        self.translated: dict[str, str] = values.get("translated", {})  # each glob, as a regular expression
        self.titles: int = values.get("titles", DEFAULT_TITLES)  # characters of them that an agent is given
        self.block_budget: int | None = values.get("block_budget")
        self.loads_from: str | None = values.get("loads_from")  # for the logs of packages
        self.ranker: str | None = values.get("ranker")
        self.reviewer: str | None = values.get("reviewer")

    def options(self, own: dict[str, Any] | None = None) -> Options:
        """Combine a charter's own settings with those at the top of the file. Its own win."""
        merged: dict[str, Any] = {
            key: self.values[key] for key in ("budget", "statuses", "fields", "entries") if key in self.values
        }
        for key, value in (own or {}).items():
            if key not in ("path", "line"):
                merged[key] = {**merged.get(key, {}), **value} if isinstance(value, dict) else value
        return Options(merged)

"""Recognise logs that only repeat another, such as a copy for a wiki, an export or a generated index."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Mapping, Sequence
from functools import cache, cached_property

from charter_hook.charter.filenames import is_data
from charter_hook.errors import CharterError
from charter_hook.job import read_files
from charter_hook.repo.targets import Target, charter_files
from charter_hook.repo.workspace import Workspace

_BANNER = rb"(?is)\A\W*(?:[^\n]*\n\s*)?(?:<!--|#|//|\.\.|>)[^\n]*generated\b[^\n]*(?:do not|don't) (?:edit|modify)"
_OPENING = 1000  # bytes in which a file says that it is generated


def duplicate_logs(workspace: Workspace, targets: Sequence[Target]) -> dict[str, str]:
    """Return each log that nobody chose and that only repeats another, with the reason for passing it over."""
    suggested = [target.path for target in targets if target.is_suggested]
    if not suggested or len(targets) < 2:
        return {}
    logs = [_Log(workspace, target, _files(workspace, target)) for target in targets]
    return {path: f"it repeats {original}" for path, original in _originals(logs, suggested).items()}


def _files(workspace: Workspace, target: Target) -> dict[str, bytes]:
    try:
        return charter_files(workspace, target)
    except (CharterError, OSError):  # its own job reports it
        return {}


class _Log:
    def __init__(self, workspace: Workspace, target: Target, files: dict[str, bytes]) -> None:
        self._reading = workspace, target, files
        self.path, self._text = target.path, b"\n".join(files.values())
        self.is_data = all(map(is_data, files))
        self.is_generated = all(re.match(_BANNER, content[:_OPENING]) for content in files.values())
        self.is_folder = self.path not in files
        self._folder = self.path if self.is_folder else posixpath.dirname(self.path)
        self._last_name = (posixpath.basename(self.path) + ("/" if self.is_folder else "")).encode("utf-8", "replace")
        self._holds = cache(self._text.__contains__)

    @cached_property
    def titles(self) -> set[str]:
        """The titles of its entries, in lower case. This reads the whole log, so the cheaper tests come first."""
        try:
            entries = read_files(*self._reading).entries
        except CharterError:
            entries = []
        return {" ".join(re.findall(r"\w+", entry.title.casefold())) for entry in entries} - {""}

    def repeats(self, other: _Log) -> bool:
        """Tell whether this log is a copy of the other.

        Shared titles alone are no proof: two packages may decide alike.
        """
        is_export = self.is_data and not other.is_data and self._folder == posixpath.dirname(other.path)
        may_mention = self._holds(other._last_name) or self.path.startswith(f"{other.path}/")
        if not ((self.is_generated or is_export or may_mention) and self.titles and other.titles):
            return False
        shares_titles = len(self.titles & other.titles) * 2 > len(self.titles)
        if self.is_generated:
            return shares_titles or self._mentions(other) > 0
        return shares_titles and (is_export or self._mentions(other) > max(len(self.titles) / 2, 1))

    def _mentions(self, other: _Log) -> int:
        """Count this log's links to the other's file, or to the records in its folder."""
        spellings = "|".join(map(re.escape, (other.path, posixpath.relpath(other.path, self._folder or "."))))
        pattern = rf"(?<![\w./-])\.?/?(?:{spellings}){'/' if other.is_folder else ''}"
        return len(re.findall(pattern, self._text.decode("utf-8", "replace")))


def _originals(logs: Sequence[_Log], suggested: Sequence[str]) -> dict[str, str]:
    """Map each duplicate to the log that it repeats.

    Of two that repeat each other, the generated one is the duplicate.
    """
    originals: dict[str, str] = {}
    for log in sorted(logs, key=lambda log: not log.is_generated):
        others = (other for other in logs if log.path in suggested and _source(other.path, originals) != log.path)
        if original := next(filter(log.repeats, others), None):
            originals[log.path] = original.path
    return originals


def _source(path: str, originals: Mapping[str, str]) -> str:
    return _source(originals[path], originals) if path in originals else path

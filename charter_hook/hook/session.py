"""Remember which rules an agent has been given in a session, so that the hook does not repeat them.

Each rule that was given is a file in the git directory. Creating one succeeds only once, so parallel tool calls need no
lock.
"""

from __future__ import annotations

import os
import time

from charter_hook.cache import checksum
from charter_hook.files import read_bytes, write_atomically
from charter_hook.hook.event import Event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

TITLES = "titles"  # ends the version of each claim that is about titles
# Older sessions are deleted. One that is resumed after that only gets its rules again.
KEPT_SECONDS = 14 * 24 * 3600
KEPT_SESSIONS = 200
_LOADED, _LOADED_RULES, _TASK = "loaded", "loaded-rules", "task-"
_LONGEST_SCAN = 32_000_000  # bytes of new transcript; after more, the agent has surely compacted


class Session:
    """The record of what one agent was told.

    If it can't be written, rules are repeated, which is better than missed.
    """

    def __init__(self, cache_folder: str, event: Event) -> None:
        self._event = event
        self._all = os.path.join(cache_folder, "sessions")
        self._folder = os.path.join(self._all, checksum(event.session))
        self._agent = f"told-{checksum(event.subagent)}-"
        self._files = _names(self._folder)
        self._told = self._versions(self._agent)

    def _versions(self, prefix: str) -> dict[str, str]:
        """Read the files named PREFIXkey-version into a dict."""
        return dict(name.removeprefix(prefix).partition("-")[::2] for name in self._files if name.startswith(prefix))

    def is_duplicate_event(self) -> bool:
        """Record this event, and say whether it has reached us before.

        Copilot and Cursor run the hooks in Claude's settings besides their own, so one event may come twice. A second
        reply would repeat the start, or take the place of the first.
        """
        event = self._event
        if not event.moment:
            return False
        key, version = checksum(event.kind, *event.files), checksum(event.moment, event.prompt, *event.added.values())
        return not self._create(f"event-{key}-", version, self._versions("event-").get(key))

    def needs_titles(self) -> bool:
        """Say whether the reply to a tool call should go on with the list of titles.

        It should not if all were given, or if we never saw this session's start or a request in it.
        """
        has_begun = _LOADED in self._files or f"{_TASK}{checksum('')}" in self._files
        return (has_begun or bool(self._event.subagent)) and not self.version_told(TITLES)

    def version_told(self, rule: str) -> str | None:
        """Return the checksum of the text that this agent last got for a rule, or None if it got none."""
        return self._told.get(checksum(rule)) if self._told else None

    def claim(self, rule: str, version: str, note: str = "") -> bool:
        """Record that the agent is being given this rule. Return False if a parallel event is already giving it."""
        if is_first := self._create(f"{self._agent}{checksum(rule)}-", version, self.version_told(rule), note):
            self._told[checksum(rule)] = version
        return is_first

    def _create(self, prefix: str, version: str, earlier: str | None, note: str = "") -> bool:
        """Create the file for this version and delete that of the earlier one. Return False if it existed already."""
        try:
            if self._prepare():
                with open(os.path.join(self._folder, prefix + version), "xb") as file:
                    file.write(note.encode())
        except FileExistsError:
            return False
        except OSError:
            return True
        _remove(self._folder, [prefix + earlier] if earlier and earlier != version else [])
        return True

    def note_of(self, rule: str) -> str | None:
        """Return the note that was stored with `claim`.

        It is empty for the moment that a parallel event takes to write it.
        """
        version = self.version_told(rule)
        return None if version is None else self._read(f"{self._agent}{checksum(rule)}-{version}")

    def notes(self, start: str) -> list[str]:
        """Return those of this agent's notes that begin with `start`."""
        notes = (self._read(f"{self._agent}{key}-{version}") or "" for key, version in self._told.items())
        return sorted(note for note in notes if note.startswith(start))

    def forget(self, *, keeping: str = "") -> None:
        """Clear the record of what the agent was told, because its context was emptied.

        If the event names no subagent it may still be about one, so the records of all subagents are cleared too.
        """
        prefix = self._agent if self._event.subagent else "told-"
        told = (name for name in _names(self._folder) if name.startswith(prefix))
        _remove(self._folder, (name for name in told if not (keeping and name.endswith(keeping))))
        self._told = {rule: version for rule, version in self._told.items() if keeping and version.endswith(keeping)}

    def task(self, *, of_parent: bool = False) -> str:
        return self._read(_TASK + checksum("" if of_parent else self._event.subagent)) or ""

    def note_task(self, record: str) -> None:
        self._write(_TASK + checksum(self._event.subagent), record)

    def follow_transcript(self) -> None:
        """Read the new part of the agent's transcript, and clear our record if its context was compacted."""
        event = self._event
        if not os.path.isfile(event.transcript):
            return
        name, size = f"read-{checksum(event.transcript)}", os.path.getsize(event.transcript)
        seen = int(noted) if (noted := self._read(name) or "").isdecimal() else 0
        if seen == size:
            return
        if self._told and not 0 <= size - seen <= _LONGEST_SCAN:
            self.forget()
        elif self._told:
            with open(event.transcript, "rb") as file:
                file.seek(seen)
                gained = file.read(size - seen)
            if any(sign in gained for sign in event.signs_of_forgetting):
                self.forget()
        self._write(name, str(size))

    def loaded(self) -> set[str] | None:
        """Return the checksums of the rules that the agent loaded at its start, or None if we did not see it start."""
        noted = self._read(_LOADED)
        return None if noted is None else set(noted.split())

    def note_loaded(self, versions: Iterable[str]) -> None:
        self._write(_LOADED, "\n".join(versions))

    def loaded_rules(self) -> list[str]:
        return (self._read(_LOADED_RULES) or "").splitlines()

    def note_loaded_rules(self, notes: Iterable[str]) -> None:
        self._write(_LOADED_RULES, "\n".join(dict.fromkeys(notes)))

    def _read(self, name: str) -> str | None:
        try:
            content = read_bytes(os.path.join(self._folder, name))
        except OSError:
            return None
        return None if content is None else content.decode("ascii", "replace")

    def _write(self, name: str, content: str) -> None:
        try:
            if self._prepare():
                write_atomically(os.path.join(self._folder, name), content.encode(), durable=False)
        except OSError:
            return

    def _prepare(self) -> bool:
        if self._event.session and not os.path.isdir(self._folder):
            self._prune()
            _remove(self._all, [os.path.basename(self._folder)])  # a damaged cache may have a file there
            os.makedirs(self._folder, exist_ok=True)
        return bool(self._event.session)

    def _prune(self) -> None:
        folders = (os.path.join(self._all, name) for name in _names(self._all))
        newest_first = sorted(((_changed(folder), folder) for folder in folders), reverse=True)
        for number, (changed, folder) in enumerate(newest_first, 1):
            if number >= KEPT_SESSIONS or changed < time.time() - KEPT_SECONDS:
                from shutil import rmtree

                rmtree(folder, ignore_errors=True)


def _changed(folder: str) -> float:
    try:
        return os.path.getmtime(folder)
    except OSError:
        return 0


def _names(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []


def _remove(folder: str, names: Iterable[str]) -> None:
    for name in names:
        try:
            os.unlink(os.path.join(folder, name))
        except OSError:
            continue  # a parallel event was first

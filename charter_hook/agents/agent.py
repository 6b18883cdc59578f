"""Define the base class for a coding agent: the files that it reads, and our hook entries in its settings."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from charter_hook.agents.instruction_files import FilesOnDisk
from charter_hook.agents.marked_block import BOM, COPY, decoded, encoded
from charter_hook.migrations import RELEASED_HOOK_COMMAND

HOOK = "charter-hook hook"
# An agent may block a prompt whose hook fails, as it would for a teammate who lacks the tool: hence the `exit`. This
# parses in sh, fish and PowerShell alike, and cmd passes the last three words to `hook`, which ignores them.
COMMAND = f"{HOOK} ; exit 0"
# Cursor gives the event to the line's last command in sh, and to its first in PowerShell, so its line must be a single
# command. Git is the one program that every user has and that runs a script, here as an alias for this call alone.
# In a linked worktree git sets GIT_DIR, which would hide every other repository from `hook`.
SINGLE_COMMAND = f"git -c 'alias.charter-hook=!unset GIT_DIR; {HOOK}; exit 0' charter-hook"
STOP_HOOK_SECONDS = 180  # the time-out that we give the hook at the end of a turn, where review waits for a model


class BlockFile(NamedTuple):
    """A file, such as AGENTS.md, in which we can put our marked copy of the summaries."""

    path: str
    kind: str = COPY
    opening: str = ""  # the front matter of a file that we create
    personal: bool = False  # not for git, unless git has it already


class LoadedFile(NamedTuple):
    path: str
    imported: bool  # by an `@path` line in another file
    expanded: bool  # its own `@path` lines are followed


class JsonEntry(NamedTuple):
    """An item that we add to a list in an agent's JSON settings, such as one hook."""

    keys: tuple[str, ...]  # of the list that holds it
    item: Any

    def owns(self, item: Any) -> bool:
        if not (isinstance(self.item, dict) and isinstance(item, dict)):
            return bool(item == self.item)
        # A group to which the user added a hook of their own is theirs from then on.
        hooks = item.get("hooks", [item])
        return isinstance(hooks, list) and bool(hooks) and all(map(_calls_us, hooks))


AGENTS_MD = BlockFile("AGENTS.md")
CLAUDES_RULE = BlockFile(".claude/rules/charter-hook.md")
VERSION_1 = '{\n  "version": 1\n}\n'


class Agent:
    name = ""  # as `--agent` takes it
    title = ""
    programs: tuple[str, ...] = ()
    signs: tuple[str, ...] = ()  # the files and folders of a repository that uses it
    reads: tuple[str, ...] = ()  # the files that it reads at its start
    expands: tuple[str, ...] = ()  # those of `reads` in which it follows `@path`
    choices: tuple[BlockFile, ...] = ()  # the files that could hold its block, the best first
    personal: tuple[BlockFile, ...] = ()
    settings = ""  # the file with its hooks
    blank_settings = "{}\n"
    allows_comments = False
    command = COMMAND  # that its hooks run
    hooks: tuple[JsonEntry, ...] = ()
    stop_hook: JsonEntry | None = None  # the one of `hooks` that review needs; it does nothing without consent
    optional: tuple[JsonEntry, ...] = ()  # those that `extras` may ask for
    limits: Mapping[str, int] = {}  # the bytes after which it cuts a file
    sums_guides = False  # whether the AGENTS.md files of subfolders count against that limit too
    skips: Mapping[str, str] = {}  # other agents' files that it reads too, unless they have this front matter
    # The setting that turns all its hooks off, that value, and the files that may hold it, the strongest first.
    off_switch: tuple[str, bool, tuple[str, ...]] = ("", False, ())
    first_use = ""  # what a person must do before the hooks run

    def start_files(self, disk: FilesOnDisk) -> Mapping[str, bool]:
        """Return the files that the agent reads at its start, and for each whether it follows `@path` imports there."""
        return {path: path in self.expands for path in self.reads}

    def block_files(self, disk: FilesOnDisk) -> tuple[BlockFile, ...]:
        return self.choices

    def loads(self, disk: FilesOnDisk) -> list[LoadedFile]:
        return list(self._loads(disk))

    def _loads(self, disk: FilesOnDisk) -> Iterator[LoadedFile]:
        for path, expanded in self.start_files(disk).items():
            if real := disk.real(path):
                yield LoadedFile(real, False, expanded)
                yield from (LoadedFile(found, True, True) for found in (disk.imported(real) if expanded else ()))

    def loads_here(self, disk: FilesOnDisk) -> list[LoadedFile]:
        """Return the files that the agent loads in this clone, counting personal ones such as CLAUDE.local.md.

        Unlike `loads`, which holds for the whole team, this also has other agents' files that it reads unless they opt
        out.
        """
        loads = self.loads(disk)
        for path, opening in self.skips.items():
            text = decoded(disk.read(path), path).lstrip(BOM).replace("\r\n", "\n")
            if (real := disk.real(path)) and not text.startswith(opening.rstrip()):
                loads.append(LoadedFile(real, False, False))
        return loads

    def guides(self, disk: FilesOnDisk, folder: str) -> list[str]:
        """Return the files in subfolders, such as `api/AGENTS.md`, that the agent reads when started in `folder`."""
        return []

    def extras(
        self, disk: FilesOnDisk, placed: Mapping[str, BlockFile], routes: list[LoadedFile]
    ) -> list[BlockFile | JsonEntry]:
        """Return further files or settings that the agent needs, once `init` has placed the summaries."""
        return []

    def cautions(self, disk: FilesOnDisk, placed: Mapping[str, BlockFile]) -> Iterable[str]:
        """Return warnings about side effects on this agent of the files that `init` is about to write."""
        return ()

    def has_stop_hook(self, disk: FilesOnDisk) -> bool:
        from charter_hook.agents.json_edit import JsonText

        if not (self.stop_hook and (text := decoded(disk.read(self.settings), self.settings)).strip()):
            return False
        return HOOK in json.dumps(
            JsonText(text, self.settings, comments=self.allows_comments).items(self.stop_hook.keys)
        )

    def with_hooks(self, content: bytes | None, path: str, entries: Sequence[JsonEntry] | None) -> bytes | None:
        """Return the agent's settings file with exactly these entries of ours, or with none if `entries` is None.

        Return None if nothing else is left in the file, so that it can be deleted.
        """
        from charter_hook.agents.json_edit import JsonText  # only `init` edits settings, but every run lists the agents

        text, wanted = decoded(content, path), entries or ()
        if not wanted and "charter-hook" not in text:
            return content
        blank = "" if text.lstrip(BOM).strip() else self.blank_settings
        settings = JsonText(text + blank, path, comments=self.allows_comments)
        if wanted:
            settings.replace_strings(RELEASED_HOOK_COMMAND, self.command)
        for entry in (*self.hooks, *self.optional):
            items = settings.items(entry.keys)
            if entry not in wanted:
                settings.remove(entry.keys, entry.owns)
            elif entry.item not in items and not (entry.keys[0] == "hooks" and HOOK in json.dumps(items)):
                settings.append(entry.keys, entry.item)  # one that the user has adjusted stays as it is
        is_blank = "".join(settings.text.lstrip(BOM).split()) in ("{}", "".join(self.blank_settings.split()))
        return None if is_blank else encoded(settings.text, content)


def _calls_us(hook: Any) -> bool:
    return isinstance(hook, dict) and HOOK in str(hook.get("command"))


def hook_entry(event: str, matcher: str = "", *, command: str = COMMAND, **options: int) -> JsonEntry:
    """Build the settings entry that runs our hook on an event, as Claude Code, Codex and Gemini CLI nest it."""
    group = {"hooks": [{"type": "command", "command": command, **options}]}
    return JsonEntry(("hooks", event), {"matcher": matcher, **group} if matcher else group)


def bare_hook_entries(*events: str, command: str = COMMAND, **options: int) -> tuple[JsonEntry, ...]:
    """Build the settings entries that run our hook on these events, in the flat form of Copilot and Cursor."""
    return tuple(JsonEntry(("hooks", event), {"type": "command", "command": command, **options}) for event in events)

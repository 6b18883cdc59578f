"""Our entries in an agent's JSON settings."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from charter_hook.agents.marked_block import BOM, decoded, encoded

HOOK = "charter-hook hook"
_MISSING = "charter-hook is not installed, so the decisions that govern each file are not shown: search the charter."


class JsonEntry(NamedTuple):
    keys: tuple[str, ...]  # of the list that holds it
    item: Any

    def owns(self, item: Any) -> bool:
        if not (isinstance(self.item, dict) and isinstance(item, dict)):
            return bool(item == self.item)
        # A group to which the user added a hook of their own is theirs from then on.
        hooks = item.get("hooks")
        return isinstance(hooks, list) and bool(hooks) and all(map(_calls_us, hooks))


def _calls_us(hook: Any) -> bool:
    return isinstance(hook, dict) and HOOK in str(hook.get("command"))


def hook_entry(event: str, matcher: str = "") -> JsonEntry:
    # A client may report a hook that leaves its input unread, and exit code 2 would block the agent's tool.
    otherwise = "cat >/dev/null 2>&1"
    if event == "SessionStart":
        told = {
            "systemMessage": _MISSING,
            "hookSpecificOutput": {"hookEventName": event, "additionalContext": _MISSING},
        }
        otherwise += f"; echo '{json.dumps(told, separators=(',', ':'))}'"
    command = f"if command -v charter-hook >/dev/null 2>&1; then {HOOK}; else {otherwise}; fi; exit 0"
    group = {"hooks": [{"type": "command", "command": command}]}
    return JsonEntry(("hooks", event), {"matcher": matcher, **group} if matcher else group)


def with_entries(
    content: bytes | None, path: str, wanted: Sequence[JsonEntry], known: Sequence[JsonEntry], *, comments: bool = False
) -> bytes | None:
    """The file with the `wanted` entries and no other of the `known` ones. None where it was ours alone."""
    from charter_hook.agents.json_edit import JsonText  # only `init` edits settings, but every run lists the agents

    text = decoded(content, path)
    if not wanted and "charter-hook" not in text:
        return content
    settings = JsonText(text if text.lstrip(BOM).strip() else text + "{}\n", path, comments=comments)
    for entry in known:
        items = settings.items(entry.keys)
        if entry not in wanted:
            settings.remove(entry.keys, entry.owns)
        elif entry.item not in items and not (entry.keys[0] == "hooks" and HOOK in json.dumps(items)):
            settings.append(entry.keys, entry.item)  # one that the user has adjusted stays as it is
    return None if "".join(settings.text.lstrip(BOM).split()) == "{}" else encoded(settings.text, content)

"""The files that a tool call or a prompt concerns. Agents have the same few tools, under names of their own."""

from __future__ import annotations

import os
import re

from charter_hook.delivery.event import Event, local, text

_READERS = {"read", "read_file", "view"}
_EDITORS = {"edit", "multiedit", "notebookedit", "replace", "strreplace", "write", "write_file", "create"}
_SEARCHERS = {"grep", "rg"}
_SHELL_TOOLS = {"bash", "powershell", "shell", "run_shell_command"}
_PATH = ("file_path", "filePath", "path", "absolute_path", "notebook_path")
_NEW_TEXT = ("new_string", "newString", "new_str", "content", "contents", "file_text", "new_source")
_PATCH = ("command", "patchText", "patch", "input")
_FOLDER = ("workdir", "dir_path", "working_directory", "cwd")
_MENTION = r'(?<![\w\\])@(?:"([^"\n]+)"|((?:\\ |[^\s#])+))'  # `#L10-20` may follow
_MOST_MENTIONS = 200


def note_tool(event: Event, *, succeeded: bool) -> None:
    """A call that failed, or has yet to run, concerns its files but added nothing to them."""
    tool, arguments = event.tool.lower(), event.arguments
    added: dict[str, str] = {}
    if tool in _READERS | _EDITORS and text(arguments, *_PATH):
        event.files = [event.path(*_PATH)]
        edits = listed if isinstance(listed := arguments.get("edits"), list) else [arguments]
        added[event.files[0]] = "\n".join(text(edit, *_NEW_TEXT) for edit in edits if isinstance(edit, dict))
    elif tool in _SEARCHERS and os.path.isfile(searched := event.path(*_PATH)):
        event.files = [searched]
    elif tool in ("apply_patch", "edit"):  # to Claude's hooks, Copilot calls a patch an edit
        from charter_hook.delivery.shell import patched

        added = patched(text(arguments, *_PATCH), event.path(*_FOLDER))
        event.files = list(added)
    elif tool in _SHELL_TOOLS:
        from charter_hook.delivery.shell import files_used

        event.files = files_used(text(arguments, "command"), event.path(*_FOLDER), added)
    elif tool == "read_many_files" and isinstance(patterns := arguments.get("include"), list):
        from charter_hook.delivery.shell import files_named

        event.files = [path for each in patterns if isinstance(each, str) for path in files_named(each, event.cwd)]
    if succeeded:
        event.added = {path: new for path, new in added.items() if new}


def note_attachments(event: Event) -> None:
    """`@path` in a prompt hands the agent that file, with no call of a tool."""
    for quoted, bare in re.findall(_MENTION, event.prompt)[:_MOST_MENTIONS] if "@" in event.prompt else ():
        name = quoted or bare.replace("\\ ", " ")
        for candidate in (name, re.sub(r":[\d:-]+$", "", name.rstrip(".,;:!?)]'\"`"))):
            if os.path.isfile(path := os.path.join(event.cwd, local(candidate))) and path not in event.files:
                event.files.append(path)

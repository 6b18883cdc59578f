"""The command that stages what `init` changed, and nothing of the user's that was unstaged."""

from __future__ import annotations

import os
from collections.abc import Sequence

from charter_hook.errors import CharterError
from charter_hook.installer.edits import Edit, Move
from charter_hook.repo.git import Git, literal
from charter_hook.repo.git_index import as_typed, staged_entry, store
from charter_hook.terminal import command, warn


def unstaged_files(git: Git) -> set[str]:
    """Ask before anything is written: afterwards our own changes are among them."""
    return set(git.names("ls-files", "--modified"))


def staging_command(git: Git, whole: Sequence[str], edits: Sequence[Edit], unstaged: set[str]) -> str | None:
    """`whole` are files that belong in the commit as they are."""
    plain, partly = [path for path in whole if _differs(git, path)], list[str]()
    for edit in edits:
        entry = staged_entry(git, edit.path) if edit.shared else None
        if not edit.shared or (not entry and edit.after is None and not isinstance(edit, Move)):
            continue
        if isinstance(edit, Move):
            if entry and edit.path not in unstaged:
                plain += [path for path in (edit.path, edit.aside, edit.alias) if path and _differs(git, path)]
            elif not git.is_ignored(edit.path):
                warn(f"{edit.path} had unstaged text of yours, so stage its folder yourself.")
        elif not entry and git.is_ignored(edit.path):
            if edit.action:
                warn(f"git ignores {edit.path}, so teammates won't get it.")
        elif entry and edit.path not in unstaged:
            plain += [edit.path] * bool(edit.action)
        elif (wanted := _our_part(edit, entry)) == (entry[1] if entry else None):
            continue
        elif wanted == edit.after:
            plain.append(edit.path)
        elif wanted is None:
            warn(f"{edit.path} has unstaged edits of yours, so stage it yourself.")
        else:
            warn(f"{edit.path} has unstaged text of yours. The command below stages only charter-hook's part.")
            mode = entry[0] if entry else "100755" if edit.program else "100644"
            partly += ["--cacheinfo", f"{mode},{store(git, wanted)},{edit.path}"]
    lines = []
    if plain:
        force = ["--force"] * any(map(git.is_ignored, plain))
        typed = as_typed(list(dict.fromkeys(plain)), os.path.relpath(os.getcwd(), git.root))
        lines.append(command(["git", "add", *force, *typed]))
    if partly:
        lines.append(command(["git", "update-index", "--add", *partly]))
    return " && ".join(lines) or None


def _our_part(edit: Edit, entry: tuple[str, bytes] | None) -> bytes | None:
    """The staged file with our change alone."""
    try:
        return edit.rewrite(entry[1] if entry else None)
    except CharterError:
        return None  # the staged version is broken, and the user's edits mend it


def _differs(git: Git, path: str) -> bool:
    return bool(git.names("ls-files", "--modified", "--others", "--", literal(path)))

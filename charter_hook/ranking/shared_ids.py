"""Decide which of the entries that share an id had it first. That one keeps the id, and so its rank and settings."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from charter_hook.charter.links.references import Directory
from charter_hook.charter.model import Charter, Entry, Notice, Status
from charter_hook.files import as_text
from charter_hook.ranking.lock import entry_hash
from charter_hook.repo.git import Git
from charter_hook.repo.targets import Target
from charter_hook.repo.workspace import Workspace
from charter_hook.settings import FILE_NAME


def first_holders(workspace: Workspace, target: Target, id_: str, rivals: Mapping[Entry, str]) -> list[Entry]:
    """Narrow the rivals down to those that may have had the id first. Each comes with the id that it would get instead.

    The lock knows the others by those ids, so every clone agrees. Git is asked only until the lock has seen them.
    """
    lock, git = as_text(workspace.tree.read(target.lock)) or "", workspace.git

    def has_row(name: str, hash_: str = "") -> bool:
        return f'{{"id": {json.dumps(name, ensure_ascii=False)}, "hash": "{hash_}' in lock  # a conflict has both rows

    signs = (
        lambda entry: not has_row(rivals[entry]),
        lambda entry: git and _is_in(git, git.default_branch(), entry),
        lambda entry: any(has_row(id_, entry_hash(replace(entry, status=status))) for status in Status),
        lambda entry: git and _is_in(git, "HEAD", entry),
    )
    left = list(rivals)
    for sign in signs if has_row(id_) else ():
        left = (len(left) > 1 and list(filter(sign, left))) or left
    return left


def _is_in(git: Git, revision: str | None, entry: Entry) -> bool:
    content = revision and as_text(git.without_network().maybe("cat-file", "blob", f"{revision}:{entry.source}"))
    return any(all(word in line for word in entry.title.split()) for line in (content or "").split("\n") if line)


def ambiguous_settings(workspace: Workspace, target: Target, charter: Charter) -> Iterator[Notice]:
    """Warn of each line of the settings that names an id which several entries share."""
    options, others = target.options, [entry for entry in charter.entries if entry.written_id not in ("", entry.id)]
    names = dict.fromkeys([*options.pin, *options.governs, *options.corrections]) if others else ()
    directory = Directory(charter.entries if names else [])
    for name in names:
        for keeper in (entry for entry in directory.lookup(name) if entry.id == entry.written_id):
            if rival := next((entry for entry in others if entry.written_id == keeper.id), None):
                lines = (as_text(workspace.tree.read(FILE_NAME)) or "").split("\n")
                message = (
                    f"'{name}' could mean {keeper.source}:{keeper.line} or {rival.source}:{rival.line}. Its pin, "
                    f"`governs` or correction goes to the first. If it means the second, write {rival.id}."
                )
                for number, line in enumerate(lines, 1):
                    if re.search(rf"^[^#]*(?<![\w-]){re.escape(name)}(?![\w-])", line):
                        yield Notice(FILE_NAME, number, "duplicate id", message, (), (rival.id,))

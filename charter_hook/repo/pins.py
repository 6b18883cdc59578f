"""Read and write the pin of an inherited log: where its copy came from, and a hash of each file as it came."""

from __future__ import annotations

import json
from collections.abc import Mapping
from hashlib import sha256
from typing import NamedTuple

from charter_hook.charter.filenames import INHERITED, PIN, suffix
from charter_hook.errors import CharterError
from charter_hook.repo.workspace import Workspace
from charter_hook.terminal import some


class Pin(NamedTuple):
    url: str
    path: str  # of the log, in its source
    only: list[str]
    commit: str
    files: dict[str, str]  # by their paths in this repository

    def dump(self) -> bytes:
        return f"{json.dumps(self._asdict(), indent=2)}\n".encode()


def pin_path(name: str) -> str:
    return f"{INHERITED}{name}{PIN}"


def read_pin(workspace: Workspace, name: str) -> Pin:
    try:
        values = json.loads(workspace.tree.read(pin_path(name)) or b"")
        pin = Pin(*(values[key] for key in Pin._fields))
        texts = (pin.url, pin.path, pin.commit, *pin.only, *pin.files.values())
        if isinstance(pin.only, list) and all(isinstance(text, str) and "\0" not in text for text in texts):
            return pin
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        pass
    remedy = "Restore it from git (either side of a conflict will do), then run `charter-hook inherit --update`."
    raise CharterError("the pin of an inherited log is missing or damaged", remedy, path=pin_path(name))


def hashes(files: Mapping[str, bytes]) -> dict[str, str]:
    """Hash each file without the white space at the ends of its lines, which git and commit hooks may change."""
    trimmed = {path: b"\n".join(map(bytes.rstrip, files[path].rstrip().splitlines())) for path in sorted(files)}
    return {path: sha256(content).hexdigest()[:16] for path, content in trimmed.items()}


def copied_files(workspace: Workspace, name: str) -> dict[str, bytes]:
    """Read the copy as it is now, with any records that the settings exclude."""
    tree, stem = workspace.tree, INHERITED + name
    single = (path for path in tree.starting(f"{stem}.") if path == stem + suffix(path) != pin_path(name))
    return tree.read_all(stem, [*tree.under(stem), *filter(tree.has, single)])


def edited_files(pin: Pin, files: Mapping[str, bytes]) -> list[str]:
    return sorted({path for path, _ in hashes(files).items() ^ pin.files.items()})


def edit_problem(workspace: Workspace, name: str) -> str | None:
    """Say which files of the copy were changed, added or deleted here, and where such an edit belongs."""
    pin = read_pin(workspace, name)
    if not (edited := edited_files(pin, copied_files(workspace, name))):
        return None
    return (
        f"this copy was edited here ({some(edited, 3)}). The edit belongs in {pin.path} of {pin.url}, or in a decision "
        f'of your own that says "Supersedes {name}:ID". `charter-hook inherit --update` restores the copy'
    )

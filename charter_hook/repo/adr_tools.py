"""The folders of records that other tools' settings name."""

from __future__ import annotations

import posixpath
import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from charter_hook.repo.trees import StagedTree, WorkTree

# Each file, and the key that holds the folder. A commit reads these, so no slow parser is imported for one value.
TOOL_FILES = {
    ".adr-dir": None,  # adr-tools and its ports: the file holds only the folder
    ".log4brains.yml": "adrFolder",
    ".log4brains.yaml": "adrFolder",
    "adr.config.json": "path",  # dotnet-adr
    ".adr.json": "path",  # npm's adr
    "adrs.toml": "adr_dir",
}


def recorded_folders(tree: StagedTree | WorkTree, files: Iterable[str]) -> dict[str, str]:
    """Each folder that one of these files names, with that file. It may not exist, or lie outside the repository."""
    folders = {}
    for file in files:
        parent, _, name = file.rpartition("/")
        text = (tree.read(file) or b"").decode("utf-8-sig", "replace")
        if key := TOOL_FILES[name]:
            value = r"""["']?[ \t]*[:=][ \t]*["']?([^"'#\r\n]+)"""
            values = re.findall(rf"""(?im)(?:^[ \t-]*|[{{,][ \t]*)["']?{key}{value}""", text)
        else:
            values = text.strip().splitlines()[:1]
        for value in values:
            folders[posixpath.normpath(posixpath.join(parent, value.strip().replace("\\", "/").lstrip("/")))] = file
    return folders

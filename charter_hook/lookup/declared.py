"""List the paths and globs that a charter's binding entries declare, so that one which matches no file can be found."""

from __future__ import annotations

import re
from collections.abc import Iterator

from charter_hook.charter.links.references import Directory
from charter_hook.charter.model import Charter, Kind, Status
from charter_hook.files import as_text
from charter_hook.lookup.globs import declared_places, pattern_of
from charter_hook.repo.globs import needle, translate
from charter_hook.repo.targets import Target
from charter_hook.repo.workspace import Workspace
from charter_hook.settings import FILE_NAME

Declared = tuple[str, str, str, str, str, int]  # the glob, its needle and pattern, the entry's id, a file and a line


def declared_globs(workspace: Workspace, target: Target, charter: Charter) -> Iterator[Declared]:
    """Yield the globs of `governs` and of fields such as "Applies to". Inherited fields may mean other repositories."""
    for entry in (entry for entry in charter.entries if entry.status is Status.ACCEPTED and not target.name):
        blocks = [block for field in entry.fields if field.kind in (Kind.SCOPE, Kind.FILES) for block in field.blocks]
        for glob in declared_places(entry)[0]:
            line = next((block.line for block in blocks if glob in block.text), entry.line)
            yield glob, needle(glob), pattern_of(glob, charter.path), entry.id, entry.source, line
    for id_, globs in target.options.governs.items():
        settings = as_text(workspace.tree.read(FILE_NAME)) or ""
        for entry in Directory(charter.entries).lookup(id_)[:1]:
            for glob in (glob for glob in globs if not glob.startswith("!") and entry.status is Status.ACCEPTED):
                place = re.search(f"(?s){re.escape(id_)}.*?{re.escape(glob)}", settings)
                line, glob = settings.count("\n", 0, place.end() if place else 0) + 1, glob.replace("\\", "/")
                yield glob, needle(glob), translate(glob), entry.id, FILE_NAME, line

"""Tell which charters a change touches, deletes or moves."""

from __future__ import annotations

from charter_hook.charter import filenames
from charter_hook.repo.discovery import own_charters
from charter_hook.repo.globs import is_glob, matches
from charter_hook.repo.log_paths import TOOL_FILES, never_binding, recorded_folders
from charter_hook.repo.targets import (
    Origin,
    Target,
    charter_exists,
    folders_above,
    generated_stem,
    holds_records,
    inherited_names,
    is_excluded,
    is_under,
    new_target,
    owner_of,
)
from charter_hook.repo.workspace import Workspace
from charter_hook.settings import FILE_NAME

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable


def touched_stems(workspace: Workspace, changed: Iterable[str]) -> set[str] | None:
    """Return the charters that changes to these paths may affect, by stem: `docs/adr` or `DECISIONS`.

    None means all.
    """
    settings, stems, documents = workspace.settings, set[str](), []
    for path in changed:
        if path == FILE_NAME:
            return None
        if filenames.is_generated(path):
            stems.add(generated_stem(path))
        elif name := filenames.inherited_name(path):
            stems.add(filenames.INHERITED + name)
        elif workspace.submodule_of(path):
            stems |= {target.stem for target in own_charters(workspace) if is_under(target.path, path)}
        elif filenames.is_document(path):
            documents.append(path)
        elif any(charter["path"] == path for charter in settings.charters or []):
            stems.add(filenames.stem(path))
    above = {"", *(f"{folder}/" for path in documents for folder in folders_above(path))} if documents else ()
    files = (folder + name for folder in above for name in TOOL_FILES if settings.discovers)
    recorded = recorded_folders(workspace.work_tree, filter(workspace.work_tree.has, files))
    for path in documents:
        if _may_be_charter(workspace, path) or any(folder in recorded for folder in folders_above(path)):
            stems |= {filenames.stem(path), *folders_above(path)}
    if stems:  # a local decision may have come to supersede an inherited one, or ceased to
        stems |= {filenames.INHERITED + name for name in inherited_names(workspace)}
    return stems


def _may_be_charter(workspace: Workspace, path: str) -> bool:
    settings = workspace.settings
    listed = (charter["path"] for charter in settings.charters or [])
    if any(matches(settings.translated[own], path) if is_glob(own) else is_under(path, own) for own in listed):
        return True
    if settings.discovers and filenames.conventional_charter(path):
        return True
    stems = (filenames.stem(path), *folders_above(path))
    return any(workspace.work_tree.has(stem + end) for stem in stems for end in (filenames.SUMMARY, filenames.LOCK))


def orphaned_stems(workspace: Workspace) -> list[str]:
    """Return the stems of summaries and locks whose charter is gone.

    The caller must check that we wrote those files.
    """
    tree = workspace.tree
    paths = (path for path in tree.paths() if filenames.is_generated(path) and tree.has(path))
    stems = {generated_stem(path) for path in paths if not is_excluded(workspace, path)}
    gone = sorted(stem for stem in stems if not owner_of(workspace, stem) and not holds_records(workspace, stem))
    # A submodule, or a charter that is yet to be added, is in no commit and still is not gone.
    gone = [stem for stem in gone if not (workspace.staged and _is_on_disk(workspace, stem))]
    return [at for stem in gone for at in (stem, filenames.OF_SUBMODULES + stem)]


def renamed_charters(workspace: Workspace) -> list[Target]:
    """Find the charters that git sees as moved. They remain charters, unless they moved to an archive or the like."""
    gone = set(orphaned_stems(workspace)) if workspace.settings.discovers else set()
    found = set()
    for old, new in workspace.git.renamed() if gone and workspace.git else ():
        if filenames.is_document(new) and not is_excluded(workspace, new):
            inner = next((old.removeprefix(folder) for folder in folders_above(old) if folder in gone), None)
            if filenames.stem(old) in gone:
                found.add(new)
            elif inner and new.endswith(inner):
                found.add(new.removesuffix(inner))
    kept = (path for path in sorted(found) if charter_exists(workspace, path) and not never_binding(path))
    return [new_target(workspace, path, origin=Origin.MATCHED) for path in kept]


def _is_on_disk(workspace: Workspace, stem: str) -> bool:
    tree = workspace.work_tree
    return any(tree.has(stem + ending) for ending in filenames.FORMATS) or bool(tree.under(stem))

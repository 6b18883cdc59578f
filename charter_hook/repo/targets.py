"""Describe one charter as a `Target`, with its settings and files, and list those that the user chose."""

from __future__ import annotations

import os
from enum import IntEnum
from itertools import chain

from charter_hook.charter import filenames
from charter_hook.errors import CharterError
from charter_hook.files import as_text, inside
from charter_hook.repo.globs import is_glob, matches
from charter_hook.repo.workspace import Workspace
from charter_hook.settings import FILE_NAME, Options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any


class Origin(IntEnum):
    """How a path came to be taken for a charter, the surest way first."""

    CHOSEN = 0  # the user named or listed it, or it has a summary
    MATCHED = 1  # a glob or a folder that the user gave covers it, or a charter moved there; it may still be no log
    SUGGESTED = 2  # only its name, or another tool's settings, makes it a charter
    LATE = 3  # suggested after other logs were summarised; it binds nobody until it is too


class Target:
    """The path and settings of one charter to work on, and how it was found."""

    def __init__(self, path: str, options: Options, origin: Origin = Origin.CHOSEN, written_at: str = "") -> None:
        self.path, self.options, self.origin = path, options, origin
        self.may_fail = False  # if it can't be read, it is skipped with a warning
        self.stem = filenames.stem(path)
        self.summary, self.lock = ((written_at or self.stem) + end for end in (filenames.SUMMARY, filenames.LOCK))
        self.name = filenames.inherited_name(path)  # empty for the repository's own logs

    @property
    def is_chosen(self) -> bool:
        return self.origin is Origin.CHOSEN

    @property
    def is_suggested(self) -> bool:
        return self.origin >= Origin.SUGGESTED

    @property
    def is_late(self) -> bool:
        return self.origin is Origin.LATE


def new_target(
    workspace: Workspace, path: str, own: dict[str, Any] | None = None, origin: Origin = Origin.CHOSEN
) -> Target:
    """Build the target for a path. `own` holds the settings of that charter alone."""
    return Target(path, workspace.settings.options(own), origin, _output_stem(workspace, filenames.stem(path)))


def target_at(workspace: Workspace, path: str) -> Target:
    """Return the charter at this path with its settings, even if it has no files yet."""
    listed = (own for own in workspace.settings.charters or [] if own["path"] == path)
    return new_target(workspace, path, next(listed, {}))


def _output_stem(workspace: Workspace, stem: str) -> str:
    """Return the path of a charter's summary and lock, less their endings. It is never inside a submodule."""
    return stem if workspace.submodule_of(stem) in (None, stem) else filenames.OF_SUBMODULES + stem


def _empty_submodule(workspace: Workspace, path: str) -> str | None:
    folder = workspace.submodule_of(path)
    return folder if folder and not any(next(os.walk(os.path.join(workspace.root, folder)), ())[1:]) else None


def inherited_names(workspace: Workspace) -> list[str]:
    pins = (path for path in workspace.tree.starting(filenames.INHERITED) if path.endswith(filenames.PIN))
    return [name for path in pins if (name := filenames.inherited_name(path)) and workspace.tree.has(path)]


def inherited_charters(workspace: Workspace) -> Iterator[Target]:
    for stem in (filenames.INHERITED + name for name in inherited_names(workspace)):
        if not is_excluded(workspace, path := owner_of(workspace, stem) or stem):
            yield new_target(workspace, path)


def generated_stem(path: str) -> str:
    path = path.removeprefix(filenames.OF_SUBMODULES)
    return path.removesuffix(filenames.SUMMARY if path.endswith(filenames.SUMMARY) else filenames.LOCK)


def owner_of(workspace: Workspace, stem: str) -> str | None:
    """Return the charter, a file or a folder, whose summary has this stem."""
    tree = workspace.tree
    usual = (stem + ending for ending in filenames.FORMATS)
    files = chain(usual, (path for path in tree.starting(stem) if filenames.stem(path) == stem))
    present = [path for path in dict.fromkeys(files) if tree.has(path)]
    owners = [*([stem] if records_in(workspace, stem) else []), *filter(filenames.is_record, present)]
    if present and (len(owners) != 1 or owners != present):  # namesakes: the summary says which it was built from
        opening = (tree.read(_output_stem(workspace, stem) + filenames.SUMMARY) or b"").replace(b"\\", b"")
        opening = opening.partition(b"\n## ")[0]
        owners = [*(path for path in present if os.fsencode(path.rpartition("/")[2]) in opening), *owners]
    is_pinned = stem == filenames.INHERITED + filenames.inherited_name(stem) and tree.has(stem + filenames.PIN)
    return next(iter(owners), stem if is_pinned or _empty_submodule(workspace, stem) else None)


def summarised_stems(workspace: Workspace) -> list[str]:
    """List the stems that have a summary or a lock. A log of any name stays a charter while it has either."""
    tree, stems = workspace.tree, set()
    for path in filter(filenames.is_generated, tree.paths()):
        stem = generated_stem(path)
        if tree.has(path) and not is_excluded(workspace, stem + filenames.SUMMARY):
            if tree.has(_output_stem(workspace, stem) + filenames.LOCK) or _is_our_summary(workspace, path):
                stems.add(stem)
    return sorted(stems)


def _is_our_summary(workspace: Workspace, path: str) -> bool:
    from charter_hook.summary.frame import is_generated_summary

    try:
        return is_generated_summary(as_text(workspace.tree.read(path)) or "")
    except CharterError:  # too large to be
        return False


def listed_charters(workspace: Workspace, *, strict: bool = True) -> Iterator[Target]:
    """Give each listed charter the settings of all the items that cover it. Its own item wins, and then the first."""
    covering: dict[str, list[dict[str, Any]]] = {}
    for path, own in _listed(workspace, strict=strict):
        covering.setdefault(path, []).append(own)
    for path, items in covering.items():
        merged: dict[str, Any] = {}
        items.sort(key=lambda own: is_glob(own["path"]))
        for own in reversed(items):
            merged |= {key: merged.get(key, {}) | new if isinstance(new, dict) else new for key, new in own.items()}
        yield new_target(workspace, path, merged, Origin.MATCHED if is_glob(merged["path"]) else Origin.CHOSEN)


def _listed(workspace: Workspace, *, strict: bool) -> Iterator[tuple[str, dict[str, Any]]]:
    settings = workspace.settings
    for own in settings.charters or []:
        path = own["path"]
        if is_glob(path):
            for found in _matching(workspace, settings.translated[path]):
                # `docs/*` takes in no attachments, and `*.md` not the copy of our own summary in AGENTS.md.
                is_attachment = (
                    filenames.suffix(found) in filenames.SHEETS and filenames.suffix(path) not in filenames.SHEETS
                )
                if not is_attachment and (filenames.may_hold_copy(path) or not filenames.may_hold_copy(found)):
                    yield found, own
            continue
        try:
            path = inside(workspace.root, path)
        except CharterError as error:
            raise CharterError(f"'{path}': {error.cause}", error.remedy, path=FILE_NAME, line=own["line"]) from None
        if path != os.curdir and charter_exists(workspace, path):
            yield path, own
        elif strict and not (workspace.staged and _is_yet_to_add(workspace, path)):
            remedy = "Correct the path, or remove it from `charters`."
            raise CharterError(f"there is no charter at '{path}'", remedy, path=FILE_NAME, line=own["line"])


def _is_yet_to_add(workspace: Workspace, path: str) -> bool:
    return os.path.exists(os.path.join(workspace.root, path)) and path != os.curdir


def _matching(workspace: Workspace, translated: str) -> list[str]:
    """List the files that a glob matches.

    Where it matches a folder, list the outermost such folder in place of its files.
    """
    found = set()
    for path in workspace.tree.paths():
        if filenames.is_document(path) and matches(translated, path) and not is_excluded(workspace, path):
            if workspace.tree.has(path):
                found.add(next(part for part in (*folders_above(path), path) if matches(translated, part)))
    return sorted(found)


def charter_files(workspace: Workspace, target: Target) -> dict[str, bytes]:
    if folder := _empty_submodule(workspace, target.path):
        cause = f"the submodule {folder} is empty, so this log can't be read"
        raise CharterError(cause, "Run `git submodule update --init`. Its summary stays as it is.", path=target.path)
    paths = [target.path] if workspace.tree.has(target.path) else records_in(workspace, target.path)
    return workspace.tree.read_all(target.path, paths)


def records_in(workspace: Workspace, folder: str) -> list[str]:
    return record_paths(workspace, workspace.tree.under(folder))


def record_paths(workspace: Workspace, paths: Iterable[str]) -> list[str]:
    return [path for path in paths if filenames.is_record(path) and not is_excluded(workspace, path)]


def holds_records(workspace: Workspace, folder: str) -> bool:
    """Tell whether a folder has records, excluded ones too: a folder that the settings leave out is not gone."""
    return any(map(filenames.is_record, workspace.tree.under(folder)))


def charter_exists(workspace: Workspace, path: str) -> bool:
    if workspace.tree.has(path) or records_in(workspace, path) or _empty_submodule(workspace, path):
        return True
    return workspace.tree.has(path)  # listing it has shown whether a sparse checkout hides it


def is_excluded(workspace: Workspace, path: str) -> bool:
    settings = workspace.settings
    return any(matches(settings.translated[glob], path) for glob in settings.exclude)


def is_under(path: str, folder: str) -> bool:
    return folder in (path, os.curdir) or path.startswith(f"{folder}/")


def folders_above(path: str) -> list[str]:
    return [path[:at] for at, sign in enumerate(path) if sign == "/"]

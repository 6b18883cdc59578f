"""Which charters a repository has, and which of them a path or a commit touches."""

from __future__ import annotations

import os
from itertools import chain

from charter_hook.charter import filenames
from charter_hook.errors import CharterError, nearest
from charter_hook.files import inside
from charter_hook.repo.globs import is_glob, matches
from charter_hook.repo.workspace import Workspace
from charter_hook.settings import FILE_NAME, Options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence


class Target:
    """A charter to work on. One that only its name suggested is skipped if it holds no entries."""

    def __init__(self, path: str, options: Options, *, certain: bool, tentative: bool = False) -> None:
        self.path, self.options, self.certain = path, options, certain
        self.tentative = tentative  # it is skipped whatever keeps it from being read
        self.stem = filenames.stem(path)
        self.summary, self.lock = self.stem + filenames.SUMMARY, self.stem + filenames.LOCK


def all_charters(workspace: Workspace) -> list[Target]:
    found = _configured(workspace) if workspace.settings.charters is not None else _discovered(workspace)
    return _distinct(_giving_way(found))


def named_charters(workspace: Workspace, typed: Sequence[str]) -> list[Target]:
    """The charters at these paths, or all of them. A record, a summary or a lock stands for its charter."""
    if not typed:
        return all_charters(workspace)
    known = list(_configured(workspace, strict=False)) if workspace.settings.charters is not None else []
    targets = []
    for text in typed:
        path = workspace.relative(text)
        if owner := next((target for target in known if _is_part(path, target)), None):
            targets.append(owner)
        elif path == os.curdir or not _is_charter_itself(workspace, path):
            within = [t for t in all_charters(workspace) if _is_part(path, t) or _is_under(t.path, path)]
            targets += within or [_lone(workspace, path, text)]
        else:
            targets.append(_lone(workspace, path, text))
    for target in targets:
        _refuse_rival(workspace, target)
    return _distinct(targets)


def _is_charter_itself(workspace: Workspace, path: str) -> bool:
    if not workspace.tree.has(path):
        if filenames.conventional_charter(f"{path}/1.md") == path or workspace.tree.has(path + filenames.SUMMARY):
            return True
        # A folder of numbered files is a folder of records. Any other may be a folder of charters.
        direct = [record[len(path) + 1 :] for record in _records(workspace, path)]
        return sum(map(filenames.looks_numbered, direct)) * 2 > len(direct)
    if filenames.is_generated(path) or filenames.conventional_charter(path) not in (None, path):
        return False
    return not any(workspace.tree.has(folder + filenames.SUMMARY) for folder in _folders(path))


def _lone(workspace: Workspace, path: str, typed: str) -> Target:
    if filenames.is_generated(path) or path == os.curdir or not _exists(workspace, path):
        others = (other for other in workspace.tree.paths()[:5000] if filenames.conventional_charter(other))
        cause = "no charter here" if os.path.exists(typed) else "no such file or folder"
        raise CharterError(cause, nearest(path, others) + "Name a decision log, or a folder of records.", path=typed)
    return Target(path, workspace.settings.options(), certain=True)


def _refuse_rival(workspace: Workspace, target: Target) -> None:
    """Naming one of two charters that share a summary must not overwrite the other's."""
    if workspace.settings.charters is None:
        for path in (target.stem + ending for ending in filenames.FORMATS):
            if path != target.path and workspace.tree.has(path) and filenames.conventional_charter(path) == path:
                if not (_is_excluded(workspace, path) or _is_tentative(workspace, path)):
                    _distinct([target, Target(path, target.options, certain=False)])


def _is_tentative(workspace: Workspace, path: str) -> bool:
    """Whether the file has one of the tentative endings, and no summary says that it was built from it."""
    if filenames.suffix(path) not in filenames.TENTATIVE:
        return False
    summary = workspace.tree.read(filenames.stem(path) + filenames.SUMMARY) or b""
    return os.fsencode(path.rpartition("/")[2]) not in summary.replace(b"\\", b"").partition(b"\n## ")[0]


def _giving_way(targets: Iterable[Target]) -> list[Target]:
    """A tentative charter leaves the summary to any other of its name: it is that one's export or contents page."""
    listed, owners = list(targets), dict[str, Target]()
    for target in sorted(listed, key=lambda target: (target.tentative, target.path)):
        owners.setdefault(target.summary.lower(), target)
    return [target for target in listed if not target.tentative or owners[target.summary.lower()] is target]


def touched_stems(workspace: Workspace, changed: Iterable[str]) -> set[str] | None:
    """The stems of the charters that a commit may touch, from names alone. None means all of them."""
    settings, stems = workspace.settings, set[str]()
    for path in changed:
        if path == FILE_NAME:
            return None
        if filenames.is_generated(path):
            stems.add(generated_stem(path))
        elif filenames.is_document(path):
            stems |= {filenames.stem(path), *_folders(path)} if _may_be_charter(workspace, path) else set()
        elif any(charter["path"] == path for charter in settings.charters or []):
            stems.add(filenames.stem(path))
    return stems


def _may_be_charter(workspace: Workspace, path: str) -> bool:
    settings = workspace.settings
    if settings.charters is not None:
        listed = (charter["path"] for charter in settings.charters)
        if any(matches(settings.translated[own], path) if is_glob(own) else _is_under(path, own) for own in listed):
            return True
    elif filenames.conventional_charter(path):
        return True
    stems = (filenames.stem(path), *_folders(path))
    return any(os.path.exists(os.path.join(workspace.root, stem + filenames.SUMMARY)) for stem in stems)


def generated_stem(path: str) -> str:
    return path.removesuffix(filenames.SUMMARY if path.endswith(filenames.SUMMARY) else filenames.LOCK)


def orphaned_stems(workspace: Workspace) -> list[str]:
    """The stems of files named like ours whose charter is gone. The caller checks that they are ours."""
    tree = workspace.tree
    paths = (path for path in tree.paths() if filenames.is_generated(path) and tree.has(path))
    stems = {generated_stem(path) for path in paths if not _is_excluded(workspace, path)}
    gone = sorted(stem for stem in stems if not _owner(workspace, stem))
    # A submodule, or a charter that is yet to be added, is in no commit and still is not gone.
    return [stem for stem in gone if not (workspace.staged and _is_on_disk(workspace, stem))]


def renamed_charters(workspace: Workspace) -> list[Target]:
    """Charters that git sees moved to a name that discovery would not find."""
    gone = set(orphaned_stems(workspace)) if workspace.settings.charters is None else set()
    found = set()
    for old, new in workspace.git.renamed() if gone and workspace.git else ():
        if filenames.is_document(new) and not filenames.conventional_charter(new) and not _is_excluded(workspace, new):
            inner = next((old.removeprefix(folder) for folder in _folders(old) if folder in gone), None)
            if filenames.stem(old) in gone:
                found.add(new)
            elif inner and new.endswith(inner):
                found.add(new.removesuffix(inner))
    return [
        Target(path, workspace.settings.options(), certain=False) for path in sorted(found) if _exists(workspace, path)
    ]


def _is_on_disk(workspace: Workspace, stem: str) -> bool:
    tree = workspace.work_tree
    return any(tree.has(stem + ending) for ending in filenames.FORMATS) or bool(tree.under(stem))


def _owner(workspace: Workspace, stem: str) -> str | None:
    """The file or folder that a summary with this stem is named after."""
    tree = workspace.tree
    usual = (stem + ending for ending in filenames.FORMATS)
    files = chain(usual, (path for path in tree.starting(stem) if filenames.stem(path) == stem))
    present = [path for path in files if tree.has(path)]
    firm = next((path for path in present if not _is_tentative(workspace, path)), None)
    return firm or (stem if _records(workspace, stem) else next(filter(filenames.is_record, present), None))


def _discovered(workspace: Workspace) -> Iterator[Target]:
    tree, found = workspace.tree, dict[str, bool]()
    summarised, firm = [], set[str]()
    for path in tree.paths():
        if path.endswith(filenames.SUMMARY):
            summarised.append(path)
        elif (charter := filenames.conventional_charter(path)) and charter not in firm:
            if tree.has(path) and not _is_excluded(workspace, path):
                if _is_tentative(workspace, path):
                    found[charter] = False
                elif (
                    charter == path or filenames.suffix(path) not in filenames.TENTATIVE
                ):  # else it has its own summary
                    found[charter] = False
                    firm.add(charter)
    stems = {filenames.stem(path): path for path in found if path in firm}
    for path in summarised:
        # A charter of any name, once summarised, stays one.
        stem = generated_stem(path)
        if tree.has(path) and tree.has(stem + filenames.LOCK) and not _is_excluded(workspace, path):
            if owner := stems.get(stem) or _owner(workspace, stem):
                found[owner] = True
    for path in sorted(found):
        tentative = not (found[path] or path in firm)
        if found[path] or not any(found.get(folder) or (tentative and folder in found) for folder in _folders(path)):
            yield Target(path, workspace.settings.options(), certain=found[path], tentative=tentative)


def _configured(workspace: Workspace, *, strict: bool = True) -> Iterator[Target]:
    settings = workspace.settings
    for own in settings.charters or []:
        path = own["path"]
        if is_glob(path):
            paths = _matching(workspace, settings.translated[path])
            for found in paths:
                is_sheet = filenames.suffix(found) in filenames.SHEETS
                if not is_sheet or filenames.suffix(path) in filenames.SHEETS:  # `docs/*` takes in no attachments
                    yield Target(found, settings.options(own), certain=False)
            continue
        try:
            path = inside(workspace.root, path)
        except CharterError as error:
            raise CharterError(f"'{path}': {error.cause}", error.remedy, path=FILE_NAME, line=own["line"]) from None
        if path != os.curdir and _exists(workspace, path):
            yield Target(path, settings.options(own), certain=True)
        elif strict and not (workspace.staged and _is_yet_to_add(workspace, path)):
            remedy = "Correct the path, or remove it from `charters`."
            raise CharterError(f"there is no charter at '{path}'", remedy, path=FILE_NAME, line=own["line"])


def _is_yet_to_add(workspace: Workspace, path: str) -> bool:
    return os.path.exists(os.path.join(workspace.root, path)) and path != os.curdir


def _matching(workspace: Workspace, translated: str) -> list[str]:
    """The files that a glob names, and the folders: for those, the outermost that it matches."""
    found = set()
    for path in workspace.tree.paths():
        if filenames.is_document(path) and matches(translated, path) and not _is_excluded(workspace, path):
            if workspace.tree.has(path):
                found.add(next(part for part in (*_folders(path), path) if matches(translated, part)))
    return sorted(found)


def _distinct(targets: Iterable[Target]) -> list[Target]:
    owners: dict[str, Target] = {}
    for target in targets:
        # Letter case doesn't tell files apart on Windows or macOS.
        other = owners.setdefault(target.summary.lower(), target)
        if other.path != target.path:
            cause = f"this charter and {other.path} would share the summary {target.summary}"
            raise CharterError(cause, f"Rename one, or list one under `exclude` in {FILE_NAME}.", path=target.path)
    return list(owners.values())


def charter_files(workspace: Workspace, target: Target) -> dict[str, bytes]:
    paths = [target.path] if workspace.tree.has(target.path) else _records(workspace, target.path)
    return workspace.tree.read_all(target.path, paths)


def _records(workspace: Workspace, folder: str) -> list[str]:
    paths = workspace.tree.under(folder)
    return [path for path in paths if filenames.is_record(path) and not _is_excluded(workspace, path)]


def _exists(workspace: Workspace, path: str) -> bool:
    if workspace.tree.has(path) or _records(workspace, path):
        return True
    return workspace.tree.has(path)  # listing it has shown whether a sparse checkout hides it


def _is_excluded(workspace: Workspace, path: str) -> bool:
    settings = workspace.settings
    return any(matches(settings.translated[glob], path) for glob in settings.exclude)


def _is_part(path: str, target: Target) -> bool:
    return path in (target.summary, target.lock) or _is_under(path, target.path)


def _is_under(path: str, folder: str) -> bool:
    return folder in (path, os.curdir) or path.startswith(f"{folder}/")


def _folders(path: str) -> list[str]:
    return [path[:at] for at, sign in enumerate(path) if sign == "/"]

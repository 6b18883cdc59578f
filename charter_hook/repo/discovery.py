"""Find the charters of a repository, and tell which of them a path or a commit touches."""

from __future__ import annotations

import os
from itertools import chain

from charter_hook.charter import filenames
from charter_hook.errors import CharterError, nearest
from charter_hook.files import as_text, inside
from charter_hook.repo.globs import is_glob, matches
from charter_hook.repo.log_paths import TOOL_FILES, never_binding, recorded_folders, second_best
from charter_hook.repo.workspace import Workspace
from charter_hook.settings import FILE_NAME, Options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence
    from typing import Any


class Target:
    """The path and settings of one charter to work on, and how it was found."""

    def __init__(self, path: str, options: Options, *, certain: bool, written_at: str = "") -> None:
        self.path, self.options, self.certain = path, options, certain  # unless certain, it may turn out to be no log
        self.tentative = False  # nobody chose it, so any error in reading it is only a warning
        self.is_suggested = False  # only its name, or another tool's settings, makes it a charter
        self.is_late = False  # it turned up after others were summarised, and binds nobody until it is too
        self.stem = filenames.stem(path)
        self.summary, self.lock = ((written_at or self.stem) + end for end in (filenames.SUMMARY, filenames.LOCK))
        self.name = filenames.inherited_name(path)  # empty for the repository's own logs


def _target(workspace: Workspace, path: str, own: dict[str, Any] | None = None, *, certain: bool = True) -> Target:
    written_at = _written_at(workspace, filenames.stem(path))
    return Target(path, workspace.settings.options(own), certain=certain, written_at=written_at)


def target_at(workspace: Workspace, path: str) -> Target:
    """Return the charter at this path with its settings, even if it has no files yet."""
    return _target(workspace, path, next((own for own in workspace.settings.charters or [] if own["path"] == path), {}))


def _written_at(workspace: Workspace, stem: str) -> str:
    """Return the path of a charter's summary and lock, less their endings. It is never inside a submodule."""
    return stem if workspace.submodule_of(stem) in (None, stem) else filenames.OF_SUBMODULES + stem


def _empty_submodule(workspace: Workspace, path: str) -> str | None:
    folder = workspace.submodule_of(path)
    return folder if folder and not any(next(os.walk(os.path.join(workspace.root, folder)), ())[1:]) else None


def inherited_names(workspace: Workspace) -> list[str]:
    pins = (path for path in workspace.tree.starting(filenames.INHERITED) if path.endswith(filenames.PIN))
    return [name for path in pins if (name := filenames.inherited_name(path)) and workspace.tree.has(path)]


def _inherited(workspace: Workspace) -> Iterator[Target]:
    for stem in (filenames.INHERITED + name for name in inherited_names(workspace)):
        if not _is_excluded(workspace, path := _owner(workspace, stem) or stem):
            yield _target(workspace, path)


def overriding_logs(workspace: Workspace, inherited: Target) -> dict[Target, dict[str, bytes]]:
    """Find the repository's own logs that mention an inherited log's name, as in "Supersedes org:ADR-12"."""
    found = {}
    for target in own_charters(workspace) if inherited.name else ():
        try:
            files = charter_files(workspace, target)
        except (CharterError, OSError):  # its own job reports it
            continue
        if any(f"{inherited.name}:".encode() in content.replace(b"\0", b"") for content in files.values()):  # UTF-16
            found[target] = files
    return found


def other_inputs(workspace: Workspace, target: Target) -> dict[str, bytes]:
    """Return what else decides how an inherited log is read, for a cache key: its pin and the overriding logs."""
    if not target.name:
        return {}
    inputs = {target.stem + filenames.PIN: workspace.tree.read(target.stem + filenames.PIN) or b""}
    for local, files in overriding_logs(workspace, target).items():
        inputs |= files | {local.summary: ascii((local.options.values, len(own_charters(workspace)))).encode()}
    return inputs


def own_charters(workspace: Workspace) -> list[Target]:
    return [target for target in Discovery(workspace, strict=False).targets if not (target.name or target.is_late)]


class Discovery:
    """Find the charters: those that the user chose, by listing or summarising them, and those that only their names
    suggest.
    """

    def __init__(self, workspace: Workspace, *, strict: bool = True) -> None:
        self._workspace = workspace
        self.passed_over: dict[str, str] = {}  # each path, and why
        self.targets = list(_configured(workspace, strict=strict))
        listed = {target.stem for target in self.targets}
        self.targets += [target for target in _inherited(workspace) if target.stem not in listed]
        if workspace.settings.discovers:
            listed = {target.stem for target in self.targets}
            self.targets += [
                _target(workspace, path)
                for stem in _summarised_stems(workspace)
                if stem not in listed and (path := _owner(workspace, stem)) and not _is_excluded(workspace, path)
            ]
            self._add_suggested()
            self.targets.sort(key=lambda target: target.path)
        self.targets = _distinct(self.targets)

    def proposals(self) -> dict[str, str]:
        """Find the folders of proposals that nobody chose, each with why it is passed over."""
        workspace, taken = self._workspace, {target.path for target in self.targets if not target.is_suggested}
        paths = (path for path in workspace.tree.paths() if workspace.settings.discovers)
        found = filenames.proposal_folders(path for path in paths if not _is_excluded(workspace, path))
        left = (x for x in found if not never_binding(x) and not any(_is_under(x, path) for path in taken))
        return dict.fromkeys(left, "it holds numbered proposals, and only you know whether they bind this repository")

    def _add_suggested(self) -> None:
        workspace, chosen = self._workspace, {target.path for target in self.targets}
        own = (target for target in self.targets if not target.name)
        is_settled = any(workspace.tree.has(target.summary) or workspace.tree.has(target.lock) for target in own)
        owners = {target.summary.lower(): target for target in self.targets}
        suggested = self._plausible(chosen)
        has_markdown = {path: any(map(_is_markdown, files)) for path, files in suggested.items()}
        # Of two namesakes, the other is an export of the Markdown, or the contents page of the folder.
        for path in sorted(suggested, key=lambda path: (not has_markdown[path], path in suggested[path], path)):
            target = _target(workspace, path, certain=False)
            target.is_suggested = True
            target.is_late = is_settled and not workspace.work_tree.has(target.lock)
            is_unusual = all(filenames.suffix(file) in filenames.TENTATIVE for file in suggested[path])
            target.tentative = is_settled or workspace.staged or is_unusual
            owner = owners.setdefault(target.summary.lower(), target)
            # Between two files, only the user can choose: `_distinct` asks.
            if owner is target or (not target.tentative and workspace.tree.has(owner.path) and path in suggested[path]):
                self.targets.append(target)
            else:
                self.passed_over[path] = f"{owner.path} has the summary of that name"

    def _plausible(self, chosen: set[str]) -> dict[str, list[str]]:
        """Return the suggested charters, each with its files, less those whose path marks them as a fixture, a copy or
        the like.
        """
        workspace = self._workspace
        files = (path for path in tool_files(workspace) if not never_binding(path))
        recorded = {
            folder: records
            for folder in recorded_folders(workspace.tree, files)
            if workspace.tree.starting(f"{folder}/") and (records := _records(workspace, folder))
        }
        suggested = {path: files for path, files in (_by_name(workspace) | recorded).items() if path not in chosen}
        firm = {*chosen, *recorded}
        holding = {folder: path for path in sorted(firm) for folder in _folders(path)}
        for path in suggested:
            if any(folder in firm or (folder in suggested and folder not in holding) for folder in _folders(path)):
                self.passed_over[path] = "it is part of a folder of records"
            elif path in holding:
                self.passed_over[path] = f"it holds the charter {holding[path]}"
            elif path not in recorded and (kind := never_binding(path)):
                self.passed_over[path] = f"its path marks it as {kind}"
        left = [path for path in suggested if path not in self.passed_over]
        weak = {path: kind for path in left if path not in recorded and (kind := second_best(path))}
        if not all(map(filenames.inherited_name, chosen)) or len(weak) < len(left):
            self.passed_over |= {path: f"its path marks it as {kind}" for path, kind in weak.items()}
        return {path: suggested[path] for path in left if path not in self.passed_over}


def all_charters(workspace: Workspace) -> list[Target]:
    return Discovery(workspace).targets


def dropped_charters(workspace: Workspace) -> list[tuple[Target, bool]]:
    """Find the logs that have a summary but that the settings now leave out, each with whether `exclude` does that."""
    settings, dropped = workspace.settings, []
    if settings.exclude or not settings.discovers:
        listed = {target.stem for target in (*_configured(workspace, strict=False), *_inherited(workspace))}
        for stem in _summarised_stems(workspace):
            if stem not in listed and (path := _owner(workspace, stem)):
                if (is_excluded := _is_excluded(workspace, path)) or not settings.discovers:
                    dropped.append((_target(workspace, path), is_excluded))
            elif stem not in listed and _holds_records(workspace, stem):
                dropped.append((_target(workspace, stem), True))
    return dropped


def tool_files(workspace: Workspace) -> list[str]:
    return [path for path in workspace.tree.paths() if path.rpartition("/")[2] in TOOL_FILES]


def named_charters(workspace: Workspace, typed: Sequence[str]) -> list[Target]:
    """Return the charters at these paths, or all of them.

    The path of a record, a summary or a lock names its charter.
    """
    if not typed:
        return all_charters(workspace)
    known = [*_configured(workspace, strict=False), *_inherited(workspace)]
    targets = []
    for text in typed:
        path = workspace.relative(text)
        if owner := next((target for target in known if _is_part(path, target)), None):
            targets.append(owner)
        elif path == os.curdir or not _is_charter_itself(workspace, path):
            within = [t for t in all_charters(workspace) if _is_part(path, t) or _is_under(t.path, path)]
            for target in within:
                target.is_late &= path == os.curdir  # to name it, or its folder, is to choose it
                target.is_suggested &= path == os.curdir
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
        records = _records(workspace, path)
        numbered = sum(filenames.looks_numbered(record[len(path) + 1 :]) for record in records)
        return numbered * 2 > len(records) or path in filenames.proposal_folders(records)
    if filenames.is_generated(path) or filenames.conventional_charter(path) not in (None, path):
        return False
    return not any(workspace.tree.has(folder + filenames.SUMMARY) for folder in _folders(path))


def _lone(workspace: Workspace, path: str, typed: str) -> Target:
    if filenames.is_generated(path) or path == os.curdir or not _exists(workspace, path):
        others = (other for other in workspace.tree.paths()[:5000] if filenames.conventional_charter(other))
        cause = "no charter here" if os.path.exists(typed) else "no such file or folder"
        raise CharterError(cause, nearest(path, others) + "Name a decision log, or a folder of records.", path=typed)
    return _target(workspace, path)


def _refuse_rival(workspace: Workspace, target: Target) -> None:
    """Refuse a charter that would overwrite another's summary, as `decisions.yaml` would that of `decisions.md`."""
    if not workspace.settings.discovers or not _has_namesake(workspace, target):
        return
    if workspace.tree.has(target.summary):
        rivals = [_owner(workspace, target.stem)]
    else:
        names = (target.stem + ending for ending in filenames.FORMATS if ending not in filenames.TENTATIVE)
        rivals = [path for path in names if workspace.tree.has(path) and filenames.conventional_charter(path) == path]
    for path in rivals:
        if path and not _is_excluded(workspace, path):
            _distinct([Target(path, target.options, certain=False), target])


def _has_namesake(workspace: Workspace, target: Target) -> bool:
    """Tell whether a file of the same stem lies beside the charter. Listing one folder is quicker than asking git."""
    folder, slash, _ = target.path.rpartition("/")
    if not os.path.isdir(full := os.path.join(workspace.root, folder)):
        return True  # a sparse checkout hides it, so git must tell
    beside = (folder + slash + name for name in os.listdir(full))
    return any(path != target.path and filenames.stem(path) == target.stem for path in beside)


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
            stems |= {target.stem for target in own_charters(workspace) if _is_under(target.path, path)}
        elif filenames.is_document(path):
            documents.append(path)
        elif any(charter["path"] == path for charter in settings.charters or []):
            stems.add(filenames.stem(path))
    above = {"", *(f"{folder}/" for path in documents for folder in _folders(path))} if documents else ()
    files = (folder + name for folder in above for name in TOOL_FILES if settings.discovers)
    recorded = recorded_folders(workspace.work_tree, filter(workspace.work_tree.has, files))
    for path in documents:
        if _may_be_charter(workspace, path) or any(folder in recorded for folder in _folders(path)):
            stems |= {filenames.stem(path), *_folders(path)}
    if stems:  # a local decision may have come to supersede an inherited one, or ceased to
        stems |= {filenames.INHERITED + name for name in inherited_names(workspace)}
    return stems


def _may_be_charter(workspace: Workspace, path: str) -> bool:
    settings = workspace.settings
    listed = (charter["path"] for charter in settings.charters or [])
    if any(matches(settings.translated[own], path) if is_glob(own) else _is_under(path, own) for own in listed):
        return True
    if settings.discovers and filenames.conventional_charter(path):
        return True
    stems = (filenames.stem(path), *_folders(path))
    return any(workspace.work_tree.has(stem + end) for stem in stems for end in (filenames.SUMMARY, filenames.LOCK))


def generated_stem(path: str) -> str:
    path = path.removeprefix(filenames.OF_SUBMODULES)
    return path.removesuffix(filenames.SUMMARY if path.endswith(filenames.SUMMARY) else filenames.LOCK)


def orphaned_stems(workspace: Workspace) -> list[str]:
    """Return the stems of summaries and locks whose charter is gone.

    The caller must check that we wrote those files.
    """
    tree = workspace.tree
    paths = (path for path in tree.paths() if filenames.is_generated(path) and tree.has(path))
    stems = {generated_stem(path) for path in paths if not _is_excluded(workspace, path)}
    gone = sorted(stem for stem in stems if not _owner(workspace, stem) and not _holds_records(workspace, stem))
    # A submodule, or a charter that is yet to be added, is in no commit and still is not gone.
    gone = [stem for stem in gone if not (workspace.staged and _is_on_disk(workspace, stem))]
    return [at for stem in gone for at in (stem, filenames.OF_SUBMODULES + stem)]


def renamed_charters(workspace: Workspace) -> list[Target]:
    """Find the charters that git sees as moved. They remain charters, unless they moved to an archive or the like."""
    gone = set(orphaned_stems(workspace)) if workspace.settings.discovers else set()
    found = set()
    for old, new in workspace.git.renamed() if gone and workspace.git else ():
        if filenames.is_document(new) and not _is_excluded(workspace, new):
            inner = next((old.removeprefix(folder) for folder in _folders(old) if folder in gone), None)
            if filenames.stem(old) in gone:
                found.add(new)
            elif inner and new.endswith(inner):
                found.add(new.removesuffix(inner))
    kept = (path for path in sorted(found) if _exists(workspace, path) and not never_binding(path))
    return [_target(workspace, path, certain=False) for path in kept]


def _is_on_disk(workspace: Workspace, stem: str) -> bool:
    tree = workspace.work_tree
    return any(tree.has(stem + ending) for ending in filenames.FORMATS) or bool(tree.under(stem))


def _owner(workspace: Workspace, stem: str) -> str | None:
    """Return the charter, a file or a folder, whose summary has this stem."""
    tree = workspace.tree
    usual = (stem + ending for ending in filenames.FORMATS)
    files = chain(usual, (path for path in tree.starting(stem) if filenames.stem(path) == stem))
    present = [path for path in dict.fromkeys(files) if tree.has(path)]
    owners = [*([stem] if _records(workspace, stem) else []), *filter(filenames.is_record, present)]
    if present and (len(owners) != 1 or owners != present):  # namesakes: the summary says which it was built from
        opening = (tree.read(_written_at(workspace, stem) + filenames.SUMMARY) or b"").replace(b"\\", b"")
        opening = opening.partition(b"\n## ")[0]
        owners = [*(path for path in present if os.fsencode(path.rpartition("/")[2]) in opening), *owners]
    is_pinned = stem == filenames.INHERITED + filenames.inherited_name(stem) and tree.has(stem + filenames.PIN)
    return next(iter(owners), stem if is_pinned or _empty_submodule(workspace, stem) else None)


def _summarised_stems(workspace: Workspace) -> list[str]:
    """A charter of any name, once summarised, stays one, even if it loses its summary or its lock."""
    tree, stems = workspace.tree, set()
    for path in filter(filenames.is_generated, tree.paths()):
        stem = generated_stem(path)
        if tree.has(path) and not _is_excluded(workspace, stem + filenames.SUMMARY):
            if tree.has(_written_at(workspace, stem) + filenames.LOCK) or _is_our_summary(workspace, path):
                stems.add(stem)
    return sorted(stems)


def _is_our_summary(workspace: Workspace, path: str) -> bool:
    from charter_hook.summary.frame import is_generated_summary

    try:
        return is_generated_summary(as_text(workspace.tree.read(path)) or "")
    except CharterError:  # too large to be
        return False


def _by_name(workspace: Workspace) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for path in workspace.tree.paths():
        if (charter := filenames.conventional_charter(path)) and workspace.tree.has(path):
            if not (_is_excluded(workspace, path) or filenames.inherited_name(path)):
                found.setdefault(charter, []).append(path)
    return found


def _is_markdown(path: str) -> bool:
    return filenames.FORMATS.get(filenames.suffix(path)) == "md"


def _configured(workspace: Workspace, *, strict: bool = True) -> Iterator[Target]:
    """Give each listed charter the settings of all the items that cover it. Its own item wins, and then the first."""
    covering: dict[str, list[dict[str, Any]]] = {}
    for path, own in _listed(workspace, strict=strict):
        covering.setdefault(path, []).append(own)
    for path, items in covering.items():
        merged: dict[str, Any] = {}
        items.sort(key=lambda own: is_glob(own["path"]))
        for own in reversed(items):
            merged |= {key: merged.get(key, {}) | new if isinstance(new, dict) else new for key, new in own.items()}
        yield _target(workspace, path, merged, certain=not is_glob(merged["path"]))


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
        if path != os.curdir and _exists(workspace, path):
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
    if folder := _empty_submodule(workspace, target.path):
        cause = f"the submodule {folder} is empty, so this log can't be read"
        raise CharterError(cause, "Run `git submodule update --init`. Its summary stays as it is.", path=target.path)
    paths = [target.path] if workspace.tree.has(target.path) else _records(workspace, target.path)
    return workspace.tree.read_all(target.path, paths)


def _records(workspace: Workspace, folder: str) -> list[str]:
    return record_paths(workspace, workspace.tree.under(folder))


def record_paths(workspace: Workspace, paths: Iterable[str]) -> list[str]:
    return [path for path in paths if filenames.is_record(path) and not _is_excluded(workspace, path)]


def _holds_records(workspace: Workspace, folder: str) -> bool:
    """Tell whether a folder has records, excluded ones too: a folder that the settings leave out is not gone."""
    return any(map(filenames.is_record, workspace.tree.under(folder)))


def _exists(workspace: Workspace, path: str) -> bool:
    if workspace.tree.has(path) or _records(workspace, path) or _empty_submodule(workspace, path):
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

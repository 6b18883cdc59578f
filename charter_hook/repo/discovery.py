"""Find the charters of a repository: all of them, or those at the paths that the user typed."""

from __future__ import annotations

import os

from charter_hook.charter import filenames
from charter_hook.errors import CharterError, nearest
from charter_hook.repo.log_paths import TOOL_FILES, never_binding, recorded_folders, second_best
from charter_hook.repo.targets import (
    Origin,
    Target,
    charter_exists,
    charter_files,
    folders_above,
    holds_records,
    inherited_charters,
    is_excluded,
    is_under,
    listed_charters,
    new_target,
    owner_of,
    records_in,
    summarised_stems,
)
from charter_hook.repo.workspace import Workspace
from charter_hook.settings import FILE_NAME

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence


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
    """The charters of a repository: those that the user listed or summarised, and those that their names suggest."""

    def __init__(self, workspace: Workspace, *, strict: bool = True) -> None:
        self._workspace = workspace
        self.passed_over: dict[str, str] = {}  # each path, and why
        self.targets = list(listed_charters(workspace, strict=strict))
        listed = {target.stem for target in self.targets}
        self.targets += [target for target in inherited_charters(workspace) if target.stem not in listed]
        if workspace.settings.discovers:
            listed = {target.stem for target in self.targets}
            self.targets += [
                new_target(workspace, path)
                for stem in summarised_stems(workspace)
                if stem not in listed and (path := owner_of(workspace, stem)) and not is_excluded(workspace, path)
            ]
            self._add_suggested()
            self.targets.sort(key=lambda target: target.path)
        self.targets = _distinct(self.targets)

    def proposals(self) -> dict[str, str]:
        """Find the folders of proposals that nobody chose, each with why it is passed over."""
        workspace, taken = self._workspace, {target.path for target in self.targets if not target.is_suggested}
        paths = (path for path in workspace.tree.paths() if workspace.settings.discovers)
        found = filenames.proposal_folders(path for path in paths if not is_excluded(workspace, path))
        left = (x for x in found if not never_binding(x) and not any(is_under(x, path) for path in taken))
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
            target = new_target(workspace, path, origin=Origin.SUGGESTED)
            if is_settled and not workspace.work_tree.has(target.lock):
                target.origin = Origin.LATE
            is_unusual = all(filenames.suffix(file) in filenames.TENTATIVE for file in suggested[path])
            target.may_fail = is_settled or workspace.staged or is_unusual
            owner = owners.setdefault(target.summary.lower(), target)
            # Between two files, only the user can choose: `_distinct` asks.
            if owner is target or (not target.may_fail and workspace.tree.has(owner.path) and path in suggested[path]):
                self.targets.append(target)
            else:
                self.passed_over[path] = f"{owner.path} has the summary of that name"

    def _plausible(self, chosen: set[str]) -> dict[str, list[str]]:
        """Return the suggested charters with their files. Pass over fixtures, archived copies and the like."""
        workspace = self._workspace
        files = (path for path in tool_files(workspace) if not never_binding(path))
        recorded = {
            folder: records
            for folder in recorded_folders(workspace.tree, files)
            if workspace.tree.starting(f"{folder}/") and (records := records_in(workspace, folder))
        }
        suggested = {path: files for path, files in (_by_name(workspace) | recorded).items() if path not in chosen}
        firm = {*chosen, *recorded}
        holding = {folder: path for path in sorted(firm) for folder in folders_above(path)}
        for path in suggested:
            if any(folder in firm or (folder in suggested and folder not in holding) for folder in folders_above(path)):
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


def binding_charters(workspace: Workspace, typed: Sequence[str] = ()) -> list[Target]:
    """Return the charters at these paths, or all of them, but for new logs that nobody has taken up."""
    return [target for target in named_charters(workspace, typed) if not target.is_late]


def dropped_charters(workspace: Workspace) -> list[tuple[Target, bool]]:
    """Find the logs that have a summary but that the settings now leave out, each with whether `exclude` does that."""
    settings, dropped = workspace.settings, []
    if settings.exclude or not settings.discovers:
        listed = {target.stem for target in (*listed_charters(workspace, strict=False), *inherited_charters(workspace))}
        for stem in summarised_stems(workspace):
            if stem not in listed and (path := owner_of(workspace, stem)):
                if (by_exclude := is_excluded(workspace, path)) or not settings.discovers:
                    dropped.append((new_target(workspace, path), by_exclude))
            elif stem not in listed and holds_records(workspace, stem):
                dropped.append((new_target(workspace, stem), True))
    return dropped


def tool_files(workspace: Workspace) -> list[str]:
    return [path for path in workspace.tree.paths() if path.rpartition("/")[2] in TOOL_FILES]


def named_charters(workspace: Workspace, typed: Sequence[str]) -> list[Target]:
    """Return the charters at these paths, or all of them.

    The path of a record, a summary or a lock names its charter.
    """
    if not typed:
        return all_charters(workspace)
    known = [*listed_charters(workspace, strict=False), *inherited_charters(workspace)]
    targets = []
    for text in typed:
        path = workspace.relative(text)
        if owner := next((target for target in known if _is_part(path, target)), None):
            targets.append(owner)
        elif path == os.curdir or not _is_charter_itself(workspace, path):
            within = [t for t in all_charters(workspace) if _is_part(path, t) or is_under(t.path, path)]
            for target in within if path != os.curdir else ():  # to name it, or its folder, is to choose it
                target.origin = min(target.origin, Origin.MATCHED)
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
        records = records_in(workspace, path)
        numbered = sum(filenames.looks_numbered(record[len(path) + 1 :]) for record in records)
        return numbered * 2 > len(records) or path in filenames.proposal_folders(records)
    if filenames.is_generated(path) or filenames.conventional_charter(path) not in (None, path):
        return False
    return not any(workspace.tree.has(folder + filenames.SUMMARY) for folder in folders_above(path))


def _lone(workspace: Workspace, path: str, typed: str) -> Target:
    if filenames.is_generated(path) or path == os.curdir or not charter_exists(workspace, path):
        others = (other for other in workspace.tree.paths()[:5000] if filenames.conventional_charter(other))
        cause = "no charter here" if os.path.exists(typed) else "no such file or folder"
        raise CharterError(cause, nearest(path, others) + "Name a decision log, or a folder of records.", path=typed)
    return new_target(workspace, path)


def _refuse_rival(workspace: Workspace, target: Target) -> None:
    """Refuse a charter that would overwrite another's summary, as `decisions.yaml` would that of `decisions.md`."""
    if not workspace.settings.discovers or not _has_namesake(workspace, target):
        return
    if workspace.tree.has(target.summary):
        rivals = [owner_of(workspace, target.stem)]
    else:
        names = (target.stem + ending for ending in filenames.FORMATS if ending not in filenames.TENTATIVE)
        rivals = [path for path in names if workspace.tree.has(path) and filenames.conventional_charter(path) == path]
    for path in rivals:
        if path and not is_excluded(workspace, path):
            _distinct([Target(path, target.options), target])


def _has_namesake(workspace: Workspace, target: Target) -> bool:
    """Tell whether a file of the same stem lies beside the charter. Listing one folder is quicker than asking git."""
    folder, slash, _ = target.path.rpartition("/")
    if not os.path.isdir(full := os.path.join(workspace.root, folder)):
        return True  # a sparse checkout hides it, so git must tell
    beside = (folder + slash + name for name in os.listdir(full))
    return any(path != target.path and filenames.stem(path) == target.stem for path in beside)


def _by_name(workspace: Workspace) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for path in workspace.tree.paths():
        if (charter := filenames.conventional_charter(path)) and workspace.tree.has(path):
            if not (is_excluded(workspace, path) or filenames.inherited_name(path)):
                found.setdefault(charter, []).append(path)
    return found


def _is_markdown(path: str) -> bool:
    return filenames.FORMATS.get(filenames.suffix(path)) == "md"


def _distinct(targets: Iterable[Target]) -> list[Target]:
    owners: dict[str, Target] = {}
    for target in targets:
        # Letter case doesn't tell files apart on Windows or macOS.
        other = owners.setdefault(target.summary.lower(), target)
        if other.path != target.path:
            cause = f"this charter and {other.path} would share the summary {target.summary}"
            raise CharterError(cause, f"Rename one, or list one under `exclude` in {FILE_NAME}.", path=target.path)
    return list(owners.values())


def _is_part(path: str, target: Target) -> bool:
    return path in (target.summary, target.lock) or is_under(path, target.path)

"""Find where a log and the code have drifted apart: globs that match no file, and citations of dead decisions."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property
from typing import NamedTuple

from charter_hook.charter.filenames import LOCK, inherited_name
from charter_hook.charter.model import Status
from charter_hook.charter.parts.ids import key_of
from charter_hook.charter.text.vocabulary import has
from charter_hook.charter.text.words import words
from charter_hook.doctor.topic import Topic
from charter_hook.errors import CharterError
from charter_hook.files import as_text
from charter_hook.job import read_target
from charter_hook.lookup.declared import declared_globs
from charter_hook.lookup.index import Index
from charter_hook.lookup.match import DECLARED
from charter_hook.repo.citations import rough_pattern
from charter_hook.repo.discovery import all_charters
from charter_hook.repo.git import Git
from charter_hook.repo.globs import is_glob, matching
from charter_hook.repo.pins import read_pin
from charter_hook.repo.source import Source, read_source, resolved
from charter_hook.repo.workspace import Workspace
from charter_hook.settings import FILE_NAME
from charter_hook.terminal import counted, some

_MOST_SHOWN = 20  # items of each kind; --json has them all
_COMMITS_SEARCHED = 2_000  # for where files went; this only bounds the time
_NEARBY = 200  # characters around a citation in which a comment may say that it knows the decision is dead
# Prose and data tell of the past, and other people's code cites other logs.
_NOT_CODE = (".md", ".mdx", ".markdown", ".rst", ".adoc", ".txt", ".json", ".jsonl", ".csv", ".svg", ".lock", LOCK)
_NOT_OURS = ("vendor", "third_party", "node_modules", "fixtures", "testdata")
_TEST = re.compile(r"(?i)(?:^|[\W_])(?:tests?|specs?)[\W_]")
_PLAIN_ID = re.compile(r"(.*[A-Z])[-‑– ]#?0*[1-9][0-9]*")  # unlike the name ADR011, the path adr/0099 or ADR-0NN


class Advice(NamedTuple):
    path: str
    line: int
    kind: str
    message: str


def examine_drift(topic: Topic, workspace: Workspace) -> None:
    """Give advice only: nothing here is a problem that changes the exit code."""
    kinds: list[list[Advice]] = []
    with suppress(CharterError):  # the check of the charters reports it
        if git := workspace.git:
            index = Index(workspace, ())
            kinds += [list(find(workspace, git, index)) for find in (_empty_globs, _dead_citations)]
    topic.facts = {"advice": [each._asdict() for found in kinds for each in found]} if kinds else None
    for found in kinds:
        topic.lines += [f"{each.path}:{each.line}: {each.message}" for each in found[:_MOST_SHOWN]]
        topic.lines += [f"and {len(found) - _MOST_SHOWN:,} more (--json lists them)"] * (len(found) > _MOST_SHOWN)
    topic.has_advice = any(kinds)
    if not topic.has_advice:
        topic.lines.append("No empty glob, and no citation of a dead decision" if kinds else "Unknown")


def _empty_globs(workspace: Workspace, git: Git, index: Index) -> Iterator[Advice]:
    history, paths = _History(git), workspace.tree.paths()
    is_empty = cache(lambda needle, pattern: not any(map(workspace.tree.has, matching(needle, pattern, paths))))
    # Only a charter with such a glob is read again, for its lines.
    entries = (entry for needle, pattern, _, entry, why in index.globs if why == DECLARED and is_empty(needle, pattern))
    suspects = {index.card(entry)["charter"] for entry in entries}
    for target in (target for target in all_charters(workspace) if target.path in suspects):
        with suppress(CharterError):
            for glob, needle, pattern, id_, source, line in declared_globs(
                workspace, target, read_target(workspace, target)
            ):
                if not is_empty(needle, pattern) or _is_unlisted(workspace, git, glob):
                    continue
                if (
                    (fate := history.fate(needle, pattern))
                    or source == FILE_NAME
                    or _is_surely_a_path(workspace, glob, source)
                ):
                    message = f"{id_} applies to `{glob}`, which matches no file{fate}."
                    yield Advice(source, line, "empty glob", message)


def _is_surely_a_path(workspace: Workspace, glob: str, source: str) -> bool:
    """Judge a name that no commit ever held. "CI/CD", "Node.js" and the route `/api/*` are no paths."""
    text = as_text(workspace.tree.read(source)) or ""
    if glob.endswith("/*") and f"/{glob}" in text:
        return False
    return "*" in glob or (f"`{glob}`" in text and bool(re.search(r"/$|/.*\.\w+$", glob)))


def _is_unlisted(workspace: Workspace, git: Git, glob: str) -> bool:
    """Tell whether a glob is for files that git doesn't list: built ones, or those of a submodule."""
    sample = re.sub(r"[*?{}]+", "x", glob) if is_glob(glob) else glob
    return bool(workspace.submodule_of(glob)) or git.is_ignored(sample)


class _History:
    def __init__(self, git: Git) -> None:
        self._git = git.with_variables(GIT_NO_LAZY_FETCH="1")
        self._renames = cache(self._renames_in)

    @cached_property
    def _deleted(self) -> dict[str, str]:
        """Map each path that was deleted or moved to the last commit that did so, newest first."""
        commits = self._git.maybe("rev-list", f"--max-count={_COMMITS_SEARCHED}", "HEAD", "--") or b""
        listing = self._git.ask("diff-tree", "--stdin", "-r", "-z", "--name-status", "--diff-filter=D", stdin=commits)
        rows, commit, deleted = iter(os.fsdecode(listing).split("\0")), "", dict[str, str]()
        for row in rows:
            if row == "D":
                deleted.setdefault(next(rows), commit)
            else:
                commit = row
        return (
            dict.fromkeys(self._git.names("diff", "--cached", "--name-only", "--no-renames", "--diff-filter=D"), "")
            | deleted
        )

    def _renames_in(self, commit: str) -> dict[str, str]:
        if not commit:
            return dict(self._git.renamed())
        listing = self._git.maybe(
            "diff-tree", "-r", "-z", "-M", "--no-commit-id", "--name-status", "--diff-filter=R", commit
        )
        rows = os.fsdecode(listing or b"").split("\0")
        return dict(zip(rows[1::3], rows[2::3], strict=False))

    def fate(self, needle: str, pattern: str) -> str:
        """Say what became of the last files that matched, as in ": 1a2b3c4 moved 3 files, such as a/x to b/x"."""
        if not (gone := list(matching(needle, pattern, self._deleted))):
            return ""
        commit = self._deleted[gone[0]]
        gone, who = [path for path in gone if self._deleted[path] == commit], commit[:7] or "the staged change"
        if not (moved := [path for path in gone if path in self._renames(commit)]):
            return f": {who} deleted {some(gone, 1)}"
        new = self._renames(commit)[moved[0]]
        for _ in range(_MOST_SHOWN):  # it may have moved again
            if new in self._deleted and not os.path.lexists(os.path.join(self._git.root, new)):
                new = self._renames(self._deleted[new]).get(new, new)
        return f": {who} moved {counted(len(moved), 'file')}, and {moved[0]} became {new}"


def _dead_citations(workspace: Workspace, git: Git, index: Index) -> Iterator[Advice]:
    charters = [path for path, _ in index.charters]
    series = _complete_series(workspace, index)
    left_out = [*(f":(exclude,icase)*{end}" for end in _NOT_CODE), *(f":(exclude,glob)**/{x}/**" for x in _NOT_OURS)]
    pattern = rough_pattern(index.citations.prefixes)
    for path in git.files_with(pattern, [".", *left_out]) if pattern else ():
        if path == FILE_NAME or inherited_name(path) or any(f"{path}/".startswith(f"{log}/") for log in charters):
            continue
        source, faults = read_source(git.root, resolved(git.root, path) or ""), dict[tuple[int, str], str]()
        for at, written, entries in index.citations.places(source):
            depths = {entry: index.depth_above(charters[index.charter_of(entry)], path) for entry in entries}
            nearest = [entry for entry in entries if depths[entry] == max(depths.values())]
            fault = _fault(index, source, at, nearest) if entries else _missing(written, series)
            # In a string or in quotes, an unknown id is mostly a sample, and in a test so is any other.
            if fault and (_is_plain_comment(source, at) or (entries and not _TEST.search(path))):
                faults.setdefault(
                    (source.text.count("\n", 0, at) + 1, fault if entries else written), f"{written}, {fault}"
                )
        yield from (Advice(path, line, "dead citation", f"cites {said}.") for (line, _), said in faults.items())


def _is_plain_comment(source: Source, at: int) -> bool:
    if source.text[at - 1 : at] in ('"', "'", "`"):
        return False
    code = re.split(r'#|//|/\*|--|"""|^\s*\*', line := source.line_before(at), maxsplit=1)[0]
    return source.is_comment(at) and (code == line or not any(code.count(quote) % 2 for quote in "\"'`"))


def _complete_series(workspace: Workspace, index: Index) -> set[str]:
    """Return the prefixes of which the charters hold every id, such as "adr" and "org:adr".

    A log's few stray ids, like SEM-7 among ADRs, belong to another series. A log cut by `--only` is not whole either.
    """
    whole, partial = set[str](), set[str]()
    for (path, _), start, end in zip(index.charters, index.starts, index.starts[1:], strict=False):
        keys = filter(None, (key_of(index.card(entry)["names"][0]) for entry in range(start, end)))
        name = inherited_name(path)
        for prefix, _ in Counter(key.prefix or "adr" for key in keys).most_common(1):
            (partial if name and read_pin(workspace, name).only else whole).update((prefix, f"{name}:{prefix}"))
    return set() if index.unreadable else whole - partial


def _missing(written: str, series: set[str]) -> str:
    return "which is in no charter" if (id_ := _PLAIN_ID.fullmatch(written)) and id_[1].lower() in series else ""


def _fault(index: Index, source: Source, at: int, entries: Sequence[int]) -> str:
    """Say what is wrong with citing these namesakes. Nothing is if one is live, or the comment says it is dead."""
    statuses = {index.card(entry)["status"] for entry in entries}
    if not statuses <= {Status.SUPERSEDED, Status.REJECTED}:
        return ""
    around = Source(source.path, source.text[max(at - _NEARBY, 0) : at + _NEARBY])
    heirs = [heir for heir in index.live(entries[0]) if heir != entries[0]]
    line = words(source.line_before(at) + source.text[at : at + _NEARBY].partition("\n")[0])
    is_known = has("status.superseded", line) or has("status.rejected", line) or has("link", line)
    if is_known or any(heir in cited for cited in index.citations.by_id(around) for heir in heirs):
        return ""
    if Status.SUPERSEDED not in statuses:
        return "which was rejected"
    names = [index.card(heir)["id"] for heir in heirs] or index.card(entries[0])["superseded_by"]
    return f"which was superseded by {some(names)}" if names else "which is no longer in force"

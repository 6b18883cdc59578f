"""List the ways in which an entry reaches agents: in the summary, by its title, or with certain files or words."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from charter_hook.charter.model import Entry, Status
from charter_hook.errors import CharterError
from charter_hook.lookup.finder import Lookup
from charter_hook.lookup.globs import declared_places, mentioned_places, ruled_globs
from charter_hook.lookup.match import CITED
from charter_hook.lookup.query import file_query
from charter_hook.terminal import some
from charter_hook.why.subjects import CharterDetails

_MOST_PATHS = 4


class Route(NamedTuple):
    route: str
    sure: bool  # it brings the rule itself, and by no guess
    how: str
    paths: tuple[str, ...] = ()


def _blocks_without(item: str, details: CharterDetails) -> list[str]:
    try:
        return [path for path, has in details.copies.holding(details.job.target.summary, item).items() if not has]
    except CharterError:  # another charter's trouble, which `check` reports
        return []


def _citing(entry: Entry, details: CharterDetails) -> list[str]:
    """Return the files that cite this entry's id, except those where the id means an entry of a closer charter."""
    paths, workspace = details.citing.get(entry.id, []), details.job.workspace
    if not paths or len((lookup := Lookup(workspace)).index.charters) < 2:
        return paths

    def means_another(path: str) -> bool:
        matches = lookup.find(file_query(workspace.root, path))
        charters = {match.charter for match in matches if (match.reason, match.id) == (CITED, entry.id)}
        return bool(charters) and details.job.target.path not in charters

    return [path for path in paths if not means_another(path)]


def routes_of(entry: Entry, details: CharterDetails) -> Iterator[Route]:
    job, line = details.job, details.summary.lines.get(entry.id)
    is_dead = entry.status is Status.SUPERSEDED
    lacking = _blocks_without(line.text, details) if line and line.passage else []
    if line:
        is_whole = line.text == details.summary.appearances[entry.id].quoted.text
        form = "quoted whole" if is_whole else "only named" if line.passage else "only its id"
        stale = "" if details.summary.text == job.stored_summary else ", once `charter-hook run` has written it"
        cut = f", but left out of the block in {some(lacking)} (see `block_budget` and `loads_from`)" if lacking else ""
        yield Route("summary", is_whole and not lacking, f"{form} in {job.target.summary}{stale}{cut}")
    if is_dead:
        return
    if (
        entry.status is not Status.PROPOSED
        and job.workspace.settings.titles
        and (lacking or not (line and line.passage))
    ):
        yield Route("titles", False, "its title, in the list that the hook gives at the start")
    taken, left = declared_places(entry)
    for name, globs in job.target.options.governs.items():
        if entry in details.directory.lookup(name)[:1]:
            taken += [glob for glob in globs if not glob.startswith("!")]
            left += [glob[1:] for glob in globs if glob.startswith("!")]
    if taken:
        but = f", except {some(left, _MOST_PATHS)}" if left else ""
        yield Route("declared", True, f"with the files that it governs: {some(taken, _MOST_PATHS)}{but}", tuple(taken))
    if citing := _citing(entry, details):
        yield Route("cited", True, f"with the files that cite it: {some(citing, _MOST_PATHS)}", tuple(citing))
    declared = mentioned_places(" ".join([*taken, *left]))
    if named := sorted({*mentioned_places(entry.text), *ruled_globs(entry)[0]} - declared):
        yield Route("mentioned", False, f"perhaps with paths that it names: {some(named, _MOST_PATHS)}", tuple(named))
    yield Route("words", False, "perhaps with a request or a file that shares its words")

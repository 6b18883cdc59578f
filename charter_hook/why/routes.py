"""List the ways in which an entry reaches agents: in the summary, by its title, or with certain files or words."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from charter_hook.charter.filenames import is_generated, may_hold_copy
from charter_hook.charter.model import Charter, Entry, Status
from charter_hook.charter.parts.own_status import may_bind
from charter_hook.errors import CharterError
from charter_hook.lookup.finder import Lookup
from charter_hook.lookup.globs import declared_places, mentioned_places, ruled_globs
from charter_hook.lookup.index import with_id
from charter_hook.lookup.query import Query
from charter_hook.lookup.scoring import Scoring
from charter_hook.repo.citations import names_of, prefixes_in, rough_pattern
from charter_hook.repo.source import read_source, resolved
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


def _leading_here(entry: Entry, charter: Charter) -> list[Entry]:
    """Return the older entries that bring this one along: those it replaces or amends, even through others."""
    olders = defaultdict(list)
    for older in charter.entries:
        for id_ in older.superseded_by if older.status is Status.SUPERSEDED else older.amended_by:
            olders[id_].append(older)
    found = [entry]
    for newer in found:  # the list grows as it is read
        found += [older for older in olders[newer.id] if older not in found]
    return found[1:]


def _citing(entries: list[Entry], details: CharterDetails) -> list[str]:
    """Return the files that get one of these entries because they cite it, as `for` decides that."""
    workspace, names = details.job.workspace, [name for entry in entries for name, _ in names_of(entry)]
    slugs = (re.sub(r"[^a-z0-9_-]", ".", name.removeprefix("name ")) for name in names if name.startswith("name "))
    ways = [
        rough_pattern(prefixes_in(names)),
        *(re.sub("[a-z]", lambda m: f"[{m[0]}{m[0].upper()}]", s) for s in slugs),
    ]
    if not (workspace.git and any(ways)):
        return []
    lookup, wanted = Lookup(workspace), {(details.job.target.path, entry.id) for entry in entries}
    index, found = lookup.index, []
    logs = tuple(f"{charter}/" for charter, _ in index.charters)
    numbers = {n for e in entries for n in with_id(index, e.id) if (index.card(n)["charter"], e.id) in wanted}
    for path in workspace.git.files_with("|".join(filter(None, ways)), ["."]):
        if is_generated(path) or may_hold_copy(path) or f"{path}/".startswith(logs):
            continue
        source = read_source(workspace.root, resolved(workspace.root, path) or "")
        cited = [
            each for each in (*index.citations.by_id(source), *index.citations.by_name(source)) if numbers & {*each}
        ]
        # Where logs share the id, it means the entry of the closest.
        if any(len(each) == 1 for each in cited) or (
            cited and numbers & Scoring(index, Query(path, source)).cited.keys()
        ):
            found.append(path)
    return found


def _declared(entry: Entry, details: CharterDetails) -> tuple[list[str], list[str]]:
    """Return the paths that the entry or the settings put under it, and those that they leave out."""
    taken, left = declared_places(entry)
    if entry.status is Status.SUPERSEDED and any(declared_places(e)[0] for e in details.job.charter.successors(entry)):
        taken, left = [], []  # its successor has a scope of its own
    for name, globs in details.job.target.options.governs.items():
        if entry in details.directory.lookup(name)[:1]:
            taken += [glob for glob in globs if not glob.startswith("!")]
            left += [glob[1:] for glob in globs if glob.startswith("!")]
    return taken, left


def _through_older(entry: Entry, details: CharterDetails) -> Iterator[Route]:
    olders = _leading_here(entry, details.job.charter)
    whose = f"an entry that it replaces or amends ({some([older.id for older in olders])})"
    if taken := [path for older in olders for path in _declared(older, details)[0]]:
        yield Route("declared", True, f"with the files under {whose}: {some(taken, _MOST_PATHS)}", tuple(taken))
    if citing := _citing(olders, details):
        yield Route("cited", True, f"with the files that cite {whose}: {some(citing, _MOST_PATHS)}", tuple(citing))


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
    has_title = entry in may_bind(job.charter.entries)
    if has_title and job.workspace.settings.titles and (lacking or not (line and line.passage)):
        yield Route("titles", False, "its title, in the list that the hook gives at the start")
    taken, left = _declared(entry, details)
    if taken:
        but = f", except {some(left, _MOST_PATHS)}" if left else ""
        yield Route("declared", True, f"with the files that it governs: {some(taken, _MOST_PATHS)}{but}", tuple(taken))
    if citing := _citing([entry], details):
        yield Route("cited", True, f"with the files that cite it: {some(citing, _MOST_PATHS)}", tuple(citing))
    yield from _through_older(entry, details)
    declared = mentioned_places(" ".join([*taken, *left]))
    if named := sorted({*mentioned_places(entry.text), *ruled_globs(entry)[0]} - declared):
        yield Route("mentioned", False, f"perhaps with paths that it names: {some(named, _MOST_PATHS)}", tuple(named))
    yield Route("words", False, "perhaps with a request or a file that shares its words, or beside files that cite it")

"""Find what to tell an agent or subagent as it starts: whether its summary is out of date, and the rules it missed."""

from __future__ import annotations

from itertools import zip_longest

from charter_hook.errors import CharterError
from charter_hook.hook.budget import Task
from charter_hook.hook.ended_rules import note_start
from charter_hook.hook.event import START, Event
from charter_hook.hook.loaded_rules import (
    in_blocks,
    in_start_files,
    live_entries,
    loaded_by,
    missing_top_rules,
    outdated,
)
from charter_hook.hook.message import LIMIT, Found, Offer, size
from charter_hook.hook.repositories import folder_of, is_in_other_repository
from charter_hook.lookup.finder import Lookup
from charter_hook.lookup.match import DECLARED, inert
from charter_hook.repo.workspace import Workspace
from charter_hook.terminal import some

TYPE_CHECKING = False
if TYPE_CHECKING:
    from charter_hook.hook.session import Session
    from charter_hook.lookup.index import Index
    from charter_hook.repo.git import Git

_MOST_VOID = 40  # ids that a warning lists as no longer holding
_FOR_PROBLEMS = LIMIT // 4  # bytes; the rules and titles need the rest
_MOST_SUPPLIED = 200  # more could never fit in a reply; the list of titles has the others


def at_start(event: Event, git: Git, session: Session) -> Found:
    if event.kind == START and event.source != "resume":
        session.forget()
    found = Found(task := Task(session), "charter-hook titles")
    try:
        near, is_elsewhere = [folder_of(event, git.root)], is_in_other_repository(event, git.root)
        lookup = Lookup(Workspace(git=git), near=near, is_elsewhere=is_elsewhere)
        if lookup.index.mistakes:
            raise lookup.index.mistakes[0]
    except CharterError as error:
        problem = f"charter-hook can't give this project's decisions until this is mended: {error}"
        found.opening = problem[: _FOR_PROBLEMS // 2]
        return found
    if event.kind == START:
        loaded = in_start_files(event, lookup.workspace)
        loaded = set(lookup.index.loaded.split()) if loaded is None else loaded
        # Some agents load the summary anew when they resume or compact, and some keep the one they had.
        goes_on = event.source in ("resume", "compact")
        earlier = session.loaded() if goes_on else None
        session.note_loaded(loaded if earlier is None else loaded & earlier)
        note_start(lookup, session, loaded, goes_on=goes_on)
        task.begin(task.request if goes_on else {})
    void = _void_in_blocks(event, lookup) if event.has_summary else {}
    found.opening, found.titles_from = _stale_warning(lookup.index, void), lookup
    if found.opening:
        found.offers, found.command = _corrections(lookup, void), "charter-hook check"
    if event.has_summary:
        found.loaded = loaded_by(event, session, lookup.workspace)
        found.offers = [*found.offers, *missing_top_rules(lookup, session, found.loaded, near)]
    return found


def _void_in_blocks(event: Event, lookup: Lookup) -> dict[str, list[str]]:
    items, void = in_blocks(event, lookup.workspace), dict[str, list[str]]()

    def note_them(index: Index) -> list[int]:
        void.update(outdated(index, items))
        return []

    lookup.listed(note_them)  # which rebuilds a damaged index
    return void


def _stale_warning(index: Index, in_block: dict[str, list[str]]) -> str:
    problems = [f"{inert(path)} is out of date: its charter is gone, so do not rely on it." for path in index.orphans]
    for stale in filter(None, index.stale):
        void = f"\nThese in it no longer hold: {some(stale['void'], _MOST_VOID)}." if stale["void"] else ""
        problems.append(stale["problem"] + void)
    for path, ids in in_block.items():
        problems.append(
            f"charter-hook's block in {inert(path)} is out of date. `charter-hook run` rewrites it.\n"
            f"These in it no longer hold as written: {some(list(dict.fromkeys(ids)), _MOST_VOID)}."
        )
    if index.unread:
        problems.append(f"Not yet compared with their summaries: {some(index.unread)}. `charter-hook check` does it.")
    lines: list[str] = []
    for problem in problems:
        if size("\n".join([*lines, problem])) > _FOR_PROBLEMS:
            return "\n".join([*lines, "Do not rely on a summary that `charter-hook check` reports as stale."])
        lines.append(problem)
    return "\n".join(lines)


def _corrections(lookup: Lookup, in_block: dict[str, list[str]]) -> list[Offer]:
    """Offer the rules that an up-to-date summary would have given the agent, taking one from each charter in turn."""

    def in_turn(index: Index) -> list[int]:
        stale = zip(index.starts, index.stale, strict=False)
        turns = zip_longest(*([start + at for at in each["supply"]] for start, each in stale if each))
        entries = [entry for turn in turns for entry in turn if entry is not None]
        entries += live_entries(index, [id_ for ids in in_block.values() for id_ in ids])
        return list(dict.fromkeys(entries))[:_MOST_SUPPLIED]

    offers = [
        Offer(lookup, match, f"Current rules from {inert(match.charter)}, word for word:", DECLARED, is_sure=True)
        for match in lookup.listed(in_turn)
    ]
    for offer in offers:
        offer.corrects_summary = True
    return offers

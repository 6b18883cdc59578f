"""Tell a running agent, once, that a rule which it loaded or was given has ended, and offer what replaced it."""

from __future__ import annotations

import json

from charter_hook.cache import checksum
from charter_hook.hook.message import HELD, Offer, held_note, rule_key
from charter_hook.lookup.match import DECLARED, inert
from charter_hook.terminal import some

TYPE_CHECKING = False
if TYPE_CHECKING:
    from charter_hook.hook.message import Found
    from charter_hook.hook.session import Session
    from charter_hook.lookup.finder import Lookup
    from charter_hook.lookup.index import Index

_STATE, _ENDED = "charters", "ended"
_MOST_ENDED = 20  # that one reply names; the next reply goes on


def note_start(lookup: Lookup, session: Session, loaded: set[str], *, goes_on: bool) -> None:
    """Record which entries the agent's summary shows. One that resumes may also have kept those of its old summary."""
    notes = session.loaded_rules() if goes_on else []
    for (charter, _), titles in zip(lookup.index.charters, lookup.index.titles(), strict=True):
        shown = ((id_, status) for _, id_, status, _, item in titles if item in loaded)
        notes += (held_note(lookup.workspace.root, charter, id_, status) for id_, status in shown)
    session.note_loaded_rules(notes)
    if not goes_on:  # all that it holds is current
        session.claim(_STATE, lookup.index.state)


def add_ended(found: Found, lookup: Lookup, session: Session, *, has_summary: bool) -> None:
    """Put the news before the other rules of a reply. The rules are compared only when a charter has changed."""
    if session.version_told(_STATE) == (state := lookup.index.state):
        return
    ended: dict[str, str] = {}

    def successors(index: Index) -> list[int]:
        heirs = []
        for note in dict.fromkeys([*(session.loaded_rules() if has_summary else ()), *session.notes(HELD)]):
            root, charter, id_, status = (*note.removeprefix(HELD).split("\t"), "", "", "")[:4]
            if root == checksum(lookup.workspace.root) and status:
                charter, id_ = json.loads(charter), json.loads(id_)
                if session.version_told(key := rule_key(charter, id_)) != _ENDED and len(ended) < _MOST_ENDED:
                    how, live = _fate(index, charter, id_, status)
                    ended.update({key: f"{inert(id_)} in {inert(charter)} ({how})"} if how else {})
                    heirs += live
        return heirs

    matches = lookup.listed(successors)
    if len(ended) < _MOST_ENDED:
        session.claim(_STATE, state)
    if news := [said for key, said in ended.items() if session.claim(key, _ENDED)]:
        found.opening = f"These rules no longer hold, so stop following them: {'; '.join(news)}."
        offers = (Offer(lookup, match, "In their place, word for word:", DECLARED, is_sure=True) for match in matches)
        found.offers = [*offers, *found.offers]


def _fate(index: Index, charter: str, id_: str, status: str) -> tuple[str, list[int]]:
    """Say how an entry ended, and which entries bind instead. Say nothing if it stands, or its log can't be read."""
    if index.mistakes or charter in index.unread or any(charter in str(error) for error in index.unreadable):
        return "", []
    own = [e for e in index.names.get(f"is {id_.casefold()}") if index.charters[index.charter_of(e)][0] == charter]
    if not own:
        is_moved = index.names.get(f"is {id_.casefold()}") and all(path != charter for path, _ in index.charters)
        return "" if is_moved else "removed", []
    if (now := index.card(own[0])["status"]) == status or (status, now) == ("proposed", "accepted"):
        return "", []
    live = index.live(own[0])
    if now == "superseded":  # which "deprecated" and "retired" count as
        heirs = inert(some([index.card(entry)["id"] for entry in live]))
        return f"replaced by {heirs}" if live else "ended, with no successor", live
    return f"was {status}, now {now}", []

"""Combine what the older and the newer entry each say into `superseded_by` and `amended_by`.

In doubt, keep the rule.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from operator import attrgetter

from charter_hook.charter.links.claims import Claim, claims_in, unnamed_successor
from charter_hook.charter.links.mentions import content
from charter_hook.charter.links.notices import (
    cycle_notice,
    dangling_notice,
    disputed_notice,
    unclear_notice,
    undecided_notice,
)
from charter_hook.charter.links.passages import is_note_on_a_part, passages
from charter_hook.charter.links.references import MOST_RIVALS, Directory, Reference, log_of, unescaped
from charter_hook.charter.memo import Memo
from charter_hook.charter.model import Aspect, Entry, Field, Kind, Notice, Status
from charter_hook.charter.parts.own_status import has_unknown_status, status_fields, usual_proposal_word
from charter_hook.charter.parts.status import CLAUSE, Statuses
from charter_hook.charter.text import inline
from charter_hook.charter.text.dates import is_before, undated
from charter_hook.charter.text.vocabulary import has, label_words, phrases
from charter_hook.charter.text.words import GLANCE, Words, words

_ONLY_A_LINK = re.compile(r"(?:\[[^][]+\]\([^()]+\)|<?https?://\S+)\.?")
_LEADS_OUT = re.compile(r"://|\]\((?:\./)?+[^()\s]*/")  # a URL, or a link into another folder
_SEARCHED_BLOCKS = 100  # of a field, for the line of a link; this only bounds the time
_SHOWN_LINK = 80  # characters of a link that a notice repeats
# All that a `Directory` knows of an entry. Mentions in a memo hold for as long as these stay the same.
_NAMING = attrgetter("id", "written_id", "aliases", "title", "date", "counted", "source")

_Place = tuple[str, int]  # a file and a line


@dataclass
class _Link:
    """Record what the older and the newer entry say of their link: True (replaced), False (amended), None (nothing)."""

    older: bool | None = None
    newer: bool | None = None
    older_at: _Place = ("", 0)
    newer_at: _Place = ("", 0)
    spared: bool = False  # the newer entry says somewhere that a part of the older lives on
    plain: bool = False  # the newer entry says somewhere, with no words that may limit it, that it ends the older


def resolve_links(entries: Sequence[Entry], statuses: Statuses, memo: Memo) -> Iterator[Notice]:
    directory = Directory(entries)
    names = blake2b(ascii(list(map(_NAMING, entries))).encode()).digest()
    links: dict[tuple[Entry, Entry], _Link] = defaultdict(_Link)
    unresolved: list[tuple[Entry, _Place, Claim]] = []
    unclear: dict[tuple[Entry, str], tuple[_Place, Claim]] = {}
    for entry in entries:
        entry.refers_to = memo.recall((entry.id, entry.text, names), _mentioned_ids, entry, directory)
        dangling: dict[str, tuple[_Place, Claim]] = {}
        for place, claim in list(_claims(entry, directory)):  # all at once, as the loop may change its status
            _note(links, entry, claim, place)
            if claim.other.mismatched or _is_shared_id(claim.other, entry):
                unclear[entry, claim.other.written] = place, claim
            if claim.other.entries:
                continue
            if log_of(claim.other.written) and _note_inherited(entry, claim, place):
                continue
            dangling.setdefault(claim.other.written, (place, claim))
            if claim.whole and claim.other_is_newer and claim.formal and not claim.missing:
                rule = f"it says that it is superseded by '{claim.other.written}', which is no entry of this charter"
                entry.settle(Status.SUPERSEDED, rule, place[1], place[0])
        unresolved += [(entry, *each) for each in dangling.values()]
    effective = {pair: link for pair, link in links.items() if _takes_effect(*pair, link)}
    # "Proposed" says little in a log that never updates it, and a proposal that was replaced leads on to another entry.
    unbinding = (Status.REJECTED,) if usual_proposal_word(entries) else (Status.REJECTED, Status.PROPOSED)
    undecided = {entry for entry in entries if entry.status in unbinding}
    undecided -= {older for (older, _), link in effective.items() if link.older or link.newer}
    doubts = {pair: _doubt(*pair, link, statuses, undecided) for pair, link in effective.items()}
    whole = {pair for pair, doubt in doubts.items() if not doubt}
    yield from _break_cycles(whole, effective)
    for (older, newer), link in effective.items():
        if (older, newer) in whole:
            _supersede(older, newer, link)
        else:
            older.amended_by.append(newer.id)
            rule, (source, line) = _evidence(newer, link)
            if link.older or link.newer:
                rule += f", but {doubts[older, newer] or 'the links run in a circle'}, so it only counts as amended"
            older.because(Aspect.LINK, rule, line, source)
    # Only now is it known which entries are in force.
    for (older, newer), link in effective.items():
        is_disputed = link.newer and link.older is None and doubts[older, newer] and older.status is Status.ACCEPTED
        if is_disputed and not has_unknown_status(newer):  # which has its own notice
            yield disputed_notice(older, newer, doubts[older, newer], link.newer_at)
        elif link.older and newer in undecided and _keep_in_force(older, f"{newer.id} is {newer.status}"):
            yield undecided_notice(older, newer, link.older_at)
    yield from (unclear_notice(entry, claim, place) for (entry, _), (place, claim) in unclear.items())
    corrections = [entry.correction for entry in entries if entry.correction]
    given_older = {id_ for each in corrections for id_ in (*(each.superseded_by or ()), *(each.amended_by or ()))}
    for entry, place, claim in unresolved:
        if claim.missing and any(claim.other.written in field.text for field in status_fields(entry)):
            _keep_in_force(entry, f"'{claim.other.written}' does not exist")
        if claim.other_is_newer or entry.id not in given_older:
            yield dangling_notice(entry, claim, place)


def _is_shared_id(reference: Reference, speaker: Entry) -> bool:
    ids = [other.written_id for other in reference.entries if other is not speaker]
    return len(ids) > 1 and len(set(ids)) == 1 and all(ids)


def _note_inherited(entry: Entry, claim: Claim, place: _Place) -> bool:
    """Record a link to an inherited entry. Return False if it is too informal to end this one, and needs a notice."""
    written = claim.other.written
    if not claim.other_is_newer:
        entry.overrides.append((written, claim.whole and not claim.other.glossed, place[1]))
    elif claim.whole and not claim.formal:
        return False
    elif written not in (links := entry.superseded_by if claim.whole else entry.amended_by):
        links.append(written)
        if claim.whole:
            entry.settle(Status.SUPERSEDED, f"it says that {written} replaces it", place[1], place[0])
    return True


def _may_hold(entry: Entry) -> bool:
    """Tell whether an entry could be in force: not struck out, under a heading such as "Rejected", or corrected."""
    is_corrected = entry.correction and entry.correction.status is Status.SUPERSEDED
    return not (entry.struck or is_corrected) and entry.section_status in (None, Status.ACCEPTED)


def _keep_in_force(entry: Entry, cause: str) -> bool:
    """Put a "superseded" entry back in force as its successor is missing or undecided. Return whether it is live."""
    if entry.status is Status.SUPERSEDED and not entry.superseded_by and _may_hold(entry):
        entry.settle(Status.ACCEPTED, f"it says that it is superseded, but {cause}, so it is kept in force")
    return entry.status is Status.ACCEPTED


def _mentioned_ids(entry: Entry, directory: Directory) -> list[str]:
    mentions = (r for r in directory.find(unescaped(entry.text), entry.source) if not r.loose and len(r.entries) == 1)
    return list(dict.fromkeys(r.entries[0].id for r in mentions if r.entries[0] is not entry))


def _supersede(older: Entry, newer: Entry, link: _Link) -> None:
    rule, (source, line) = _evidence(newer, link)
    older.because(Aspect.LINK, rule, line, source)
    if not older.superseded_by:
        older.reversed_rejection = Status.REJECTED in (older.status, older.section_status)
    if older.status is not Status.SUPERSEDED:
        older.settle(Status.SUPERSEDED, rule, line, source)
    older.superseded_by.append(newer.id)


def _evidence(newer: Entry, link: _Link) -> tuple[str, _Place]:
    """Return the strongest statement behind a link, and its place, for `why` to show on the older entry."""
    if link.older:
        return f"it says that {newer.id} replaces it", link.older_at
    if link.newer:
        return f"{newer.id} says that it replaces this entry", link.newer_at
    if link.older is not None:
        return f"it says that {newer.id} changes a part of it", link.older_at
    return f"{newer.id} says that it changes a part of this entry", link.newer_at


def _claims(entry: Entry, directory: Directory) -> Iterator[tuple[_Place, Claim]]:
    # "Postgres replaces D-3" in a title is the entry speaking of itself.
    for claim in claims_in(entry.heading, entry, directory, formal=False):
        yield (entry.source, entry.line), claim
    for passage in passages(entry):
        field, text, formal, only_points, _ = passage
        found = list(claims_in(text, entry, directory, formal=formal))
        if field.kind is Kind.STATUS and entry.status is Status.SUPERSEDED and not _amends(field):
            # The entry says that it is dead, so the words after its successor's id limit nothing.
            found = [claim._replace(whole=claim.whole or claim.other_is_newer) for claim in found]
        if formal:
            found = found or list(_by_name(field, entry, directory))
            found = [claim._replace(formal=True, missing=_is_missing(claim, field)) for claim in found]
        if not found and not only_points and entry.status is Status.ACCEPTED and field.kind is not Kind.STATUS:
            found = list(unnamed_successor(text))
        if any(claim.whole and claim.other_is_newer for claim in found) and is_note_on_a_part(passage, entry):
            found = [claim.partial() if claim.other_is_newer else claim for claim in found if claim.other.entries]
        for claim in found:
            if field.kind is not Kind.CONTEXT or claim.whole or not claim.other_is_newer:
                place = field.index_row or (entry.source, _line_of(claim, field))
                yield place, claim.partial() if only_points else claim


def _is_missing(claim: Claim, field: Field) -> bool:
    """Tell whether "Superseded by D-99" names a missing entry, unlike an outside one: "by the platform's D-99"."""

    def named(text: str) -> Words:
        return content(words(CLAUSE.split(undated(inline.unlinked(text[:GLANCE])).replace(":", ";"))[0]), statuses=True)

    if claim.other.entries or not (claim.whole and claim.other_is_newer) or _LEADS_OUT.search(field.text[:GLANCE]):
        return False
    return named(field.text) == named(claim.other.written)


def _line_of(claim: Claim, field: Field) -> int:
    """Return the line of the field's first paragraph that names the linked entry."""
    naming = (block.line for block in field.blocks[:_SEARCHED_BLOCKS] if claim.other.written in block.text)
    return next(naming, field.line or field.blocks[0].line)


def _amends(field: Field) -> bool:
    """Tell whether a status field has a verb such as "amended", which means that only a part was changed."""
    verbs = phrases("link").find(said := words(field.text))
    return any(relation.startswith("amend") and not has("status.superseded", said[a:b]) for relation, a, b in verbs)


def _by_name(field: Field, entry: Entry, directory: Directory) -> Iterator[Claim]:
    """Yield claims from status and link fields that the sentence rules miss, such as "Supersedes: Use MySQL".

    Others are "see D-9" in a superseded entry, and an unknown verb, as in "softened by D-9".
    """
    if field.kind is Kind.STATUS:
        text = unescaped(field.text)
        mentioned = [r for r in directory.find(text, entry.source) if not r.loose and entry not in r.entries]
        lead = words(text[: mentioned[0].start]) if mentioned else ()
        if entry.status is Status.SUPERSEDED and not _amends(field):
            yield from (Claim(reference, True, True) for reference in mentioned[:1])
        elif has("grammar.by", lead[-1:]) and not has("status", lead) and not has("grammar.negation", lead):
            yield from (Claim(reference, True, False) for reference in mentioned)
    if field.kind is Kind.LINK and (relation := phrases("link").exactly(label_words(field.label.partition("(")[0]))):
        for block in field.blocks:
            name = unescaped(block.text).strip("`*[] .")
            if found := directory.lookup(name) or directory.by_title(name):
                reference = Reference(0, 0, name, tuple(found))
                yield Claim(reference, relation.endswith("_by"), relation.startswith("supersede"))
            elif relation == "superseded_by" and _ONLY_A_LINK.fullmatch(block.text):
                yield Claim(Reference(0, 0, inline.plain(block.text)[:_SHOWN_LINK], ()), True, True)


def _note(links: dict[tuple[Entry, Entry], _Link], entry: Entry, claim: Claim, place: _Place) -> None:
    others = [other for other in claim.other.entries if other is not entry]
    for other in others if len(others) <= MOST_RIVALS else []:
        ends_it = claim.whole or (claim.if_rejected and other.status is Status.REJECTED)
        whole = ends_it and (len(others) == 1 or claim.other_is_newer)
        if claim.other_is_newer:
            link = links[entry, other]
            if link.older is None or (whole and not link.older):
                link.older, link.older_at = whole, place
        else:
            link = links[other, entry]
            link.spared |= claim.spares
            link.plain |= whole and not claim.other.glossed
            if link.newer is None or (whole and not link.newer):
                link.newer, link.newer_at = whole, place


def _takes_effect(older: Entry, newer: Entry, link: _Link) -> bool:
    """Tell whether a link counts. One from a proposed or rejected entry does only if the older entry confirms it."""
    return link.older is not None or newer.status in (Status.ACCEPTED, Status.SUPERSEDED)


def _doubt(older: Entry, newer: Entry, link: _Link, statuses: Statuses, undecided: set[Entry]) -> str:
    """Say why a link does not end the older entry, such as "D-2 is only proposed". Return "" if it does end it."""
    if not (link.older or link.newer):
        return "neither says that all of it is replaced"
    if newer in undecided and older.status in (Status.ACCEPTED, Status.SUPERSEDED) and _may_hold(older):
        return f"{newer.id} was rejected" if newer.status is Status.REJECTED else f"{newer.id} is only proposed"
    if older.status is Status.SUPERSEDED:
        return ""
    if link.older is False or any(said.partly for f in status_fields(older) if (said := statuses.read(f.text))):
        return "this entry says that only a part of it changed"
    if link.older:
        return f"{newer.id} was rejected" if newer.status is Status.REJECTED else ""
    if has_unknown_status(newer):
        return f"the status of {newer.id} is not a known one"
    if not link.plain and older.status is Status.ACCEPTED:
        return "the words after the id may name only a part"
    if link.spared:
        return f"{newer.id} also says that a part of it lives on"
    return f"{newer.id} has the earlier date" if is_before(newer.date, older.date) else ""


def _break_cycles(whole: set[tuple[Entry, Entry]], links: dict[tuple[Entry, Entry], _Link]) -> Iterator[Notice]:
    """Keep entries that supersede each other in force, and warn. Otherwise they would all vanish."""
    successors: dict[Entry, list[Entry]] = defaultdict(list)
    for older, newer in links:
        if (older, newer) in whole:
            successors[older].append(newer)
    for cycle in _cycles(successors):
        for older in cycle:
            whole -= {(older, newer) for newer in successors[older] if newer in cycle}
            if older.status is Status.SUPERSEDED:
                older.settle(Status.ACCEPTED, "it is one of several entries that supersede each other, so it stays")
        yield cycle_notice(cycle)


def _cycles(successors: dict[Entry, list[Entry]]) -> Iterator[set[Entry]]:
    """Yield each group of entries that supersede each other in a loop (Kosaraju's algorithm, without recursion)."""
    finished: list[Entry] = []
    seen: set[Entry] = set()
    predecessors: dict[Entry, list[Entry]] = defaultdict(list)
    for start in list(successors):
        stack = [(start, False)]
        while stack:
            entry, done = stack.pop()
            if done:
                finished.append(entry)
            elif entry not in seen:
                seen.add(entry)
                stack.append((entry, True))
                for newer in successors.get(entry, []):
                    predecessors[newer].append(entry)
                    stack.append((newer, False))
    for start in reversed(finished):
        group, pending = set[Entry](), [start]
        while pending:
            if (entry := pending.pop()) in seen:
                seen.remove(entry)
                group.add(entry)
                pending += predecessors[entry]
        if len(group) > 1:
            yield group

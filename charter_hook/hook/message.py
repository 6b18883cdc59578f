"""Fit rules into one reply of limited size. Each is given whole, as a marked excerpt, or by its title alone."""

from __future__ import annotations

import json
from functools import partial

from charter_hook.cache import checksum
from charter_hook.lookup.match import CITED, DECLARED, SHORT_RULE, render, render_part

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Sequence

    from charter_hook.hook.budget import Task
    from charter_hook.hook.session import Session
    from charter_hook.lookup.clauses import Clause
    from charter_hook.lookup.finder import Lookup
    from charter_hook.lookup.match import Match

LIMIT = 9_500  # bytes; clients cut an answer, or set it aside, at about 10,000
LONGEST_WHOLE = 4_000  # characters; a longer rule would fill the reply, so it always comes as an excerpt
_FOR_NAMES = 1_000  # bytes kept free, to list the titles of rules that do not fit
MOST_NAMED = 3  # rules that did not fit and are named in one reply, besides those that are declared for the file
_MOST_TRIED = 20  # clauses of one rule; each try formats the part anew, and more would hardly fit
HELD = "held "  # starts the note that a session keeps with each rule
_BINDING = "These bind here too, but did not fit. To read one: `{show}`"
_UNTOLD = "These may matter too: `{show}`"
_CHANGED = "This has changed since you were given it:\n"


def size(text: str) -> int:
    """Return the bytes that the text takes as a JSON string, with the backslash that some clients need before @."""
    escapes = sum(map(text.count, '"\\\n\t')) + 2 * text.count("@")
    return len(text.encode("utf-8", "replace")) + escapes


def paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))


def room_after(*texts: str) -> int:
    return LIMIT - sum(size(f"{text}\n\n") for text in texts if text)


def rule_key(charter: str, id_: str) -> str:
    return f"{charter}\0{id_}"


def naming_key(rule: str) -> str:
    """Return the key under which a session records that a rule was given by its title alone."""
    return f"named\0{rule}"


def with_ranks(matches: Iterable[Match]) -> Iterator[tuple[int, Match]]:
    """Number the matches from 0, separately for each reason (declared, cited and so on).

    An amendment gets the number of the match before it.
    """
    counts: dict[str, int] = {}
    for match in matches:
        counts[match.reason] = counts.get(match.reason, -1) + (0 if match.amends else 1)
        yield counts[match.reason], match


class Offer:
    """A rule that the hook may give to the agent, under a `heading` such as "Project decisions for a.py:".

    `kind` is a key of `budget.CEILINGS`, which limits the characters of all the rules given for one request: this rule
    is left out if it would take them past its kind's ceiling. Pass "" as `kind` to give the rule's title and no text.
    A long rule comes whole only if it `is_sure` to be wanted.
    """

    def __init__(self, lookup: Lookup, match: Match, heading: str, kind: str, *, is_sure: bool) -> None:
        self.lookup, self.match, self.heading, self.kind = lookup, match, heading, kind
        self.key, self.version = rule_key(match.charter, match.id), checksum(match.text)
        self._is_sure = is_sure
        self.is_likely = not match.is_distant and (is_sure or match.is_best or not match.for_file)  # worth naming
        self.corrects_summary = False  # if so, it is given even though the agent loaded a summary with it
        self.given: set[int] = set()  # the lines of this rule that the agent has, if it has only a part

    def show_command(self) -> str:
        """Return the command for the whole entry. It has the id only if that is surely worth the reading.

        Agents run a ready command unasked. With "ID" in the place of the id, they choose.
        """
        match = self.match
        is_asked = match.reason == CITED and not match.for_file and not match.amends
        is_bound = is_asked or self.kind == DECLARED or (self._is_sure and len(match.card["entry"]) <= LIMIT)
        return self.lookup.show_command(match.charter, [match.id if is_bound else "ID"])

    def fullest_form(self, fits: Callable[[str], bool]) -> tuple[str, set[int]] | None:
        """Format as much of the rule as `fits`. Return the text, with the numbers of its lines if it is a part."""
        match, given = self.match, self.given
        if len(match.text) <= LONGEST_WHOLE and (self._is_sure or not match.is_long):
            if not given and fits(whole := render(match)):
                return whole, set()
            if given and (rest := self._rest()) and fits(text := self._part(rest)):
                return text, rest
        lines = self._lines_for(fits) if match.is_long else None
        return (self._part(lines), lines) if lines else None

    def _lines_for(self, fits: Callable[[str], bool]) -> set[int]:
        """Choose the lines of a long rule: the clauses that are cited, or else the best ones and the opening."""
        from charter_hook.lookup.clauses import alike, cited, lines_of

        match = self.match
        general = lines_of([match.outline["general"]])  # every part has these, so they are no part on their own
        if not fits(self._part(general)):
            return set()
        if not (clauses := cited(match)):
            clauses = [each for each in alike(match, for_file=match.for_file) if not lines_of([each]) <= general]
            # For an agent that has a part, the best clause's rivals are no new need.
            clauses = clauses[:1] if self.given else [*clauses[:1], match.outline["opening"], *clauses[1:]]
        lines = set[int]()
        for number, clause in enumerate([*filter(self._is_new, clauses)][:_MOST_TRIED]):
            if fits(self._part(more := lines | general | lines_of([clause]))):
                lines = more
            elif number == 0:  # the others would only take the place of what is needed
                break
        return lines

    def _is_new(self, clause: Clause) -> bool:
        """Tell whether the agent lacks a clause. If so it gets all of it again, with its lead-in and exceptions."""
        return not (self.given and self.given.issuperset(range(*clause[0])))

    def _rest(self) -> set[int]:
        """Return the lines that complete a rule of which the agent has a part, which must not cost it the rest."""
        from charter_hook.lookup.clauses import lines_of

        outline, lacking = self.match.outline, set(range(self.match.text.count("\n") + 1)) - self.given
        return lacking and lacking | lines_of([*filter(self._is_new, outline["clauses"]), outline["general"]])

    def _part(self, lines: set[int]) -> str:
        return render_part(self.match, self.show_command(), lines, self.given)


class Found:
    """Everything that was looked up for one event, before we leave out what the agent already has."""

    def __init__(self, task: Task, command: str, offers: Sequence[Offer] = (), loaded: set[str] | None = None) -> None:
        self.task, self.offers = task, offers
        self.command = command  # for the agent to run, if not every rule fits
        self.loaded = loaded  # see `loaded_by`
        self.opening = self.closing = ""  # warnings to put before and after the rules
        self.titles_from: Lookup | None = None  # set if the reply should go on with the list of titles


def not_yet_known(offers: Iterable[Offer], session: Session, loaded: set[str] | None) -> list[Offer]:
    """Drop the rules that the agent already has in their current wording, and any second offer of one rule."""
    kept: dict[str, Offer] = {}
    for offer in offers:
        if told := session.version_told(offer.key):
            is_known = told == offer.version
            if is_known and offer.match.is_long and (part := session.note_of(_part_key(offer))):
                offer.given, is_known = set(map(int, filter(str.isdecimal, part.split()))), False
        elif offer.corrects_summary:
            is_known = False
        else:  # the summary on disk may have been rewritten since the agent loaded it
            is_known = offer.match.in_summary if loaded is None else offer.version in loaded
        if not is_known:
            kept.setdefault(offer.key, offer)
    # A further part waits until the others have their room. So does a long amendment, which a mark names anyway.
    return sorted(kept.values(), key=lambda o: bool(o.given or (o.match.amends and len(o.match.text) > SHORT_RULE)))


def _part_key(offer: Offer) -> str:
    """Return the key under which a session records the lines that it was given of a rule in this wording."""
    return f"part\0{offer.key}\0{offer.version}"


def _claim(offer: Offer, lines: set[int], session: Session) -> bool:
    """Record that a rule, or these lines of it, are being given. Return False if a parallel event is giving them."""
    held = held_note(offer.lookup.workspace.root, offer.match.charter, offer.match.id, offer.match.status)
    if not (offer.given or session.claim(offer.key, offer.version, held)):
        return False
    note = " ".join(map(str, sorted(lines | offer.given)))
    return not lines or session.claim(_part_key(offer), checksum(note), note) or not offer.given


def held_note(root: str, charter: str, id_: str, status: str) -> str:
    """Describe a rule that the agent holds in one line of ASCII, so that `ended_rules` can look it up again."""
    return HELD + "\t".join((checksum(root), json.dumps(charter), json.dumps(id_), status))


def compose(offers: Sequence[Offer], session: Session, task: Task, rest: str, room: int = LIMIT) -> str:
    """Format as many rules as fit, best first, list the next by title, and record in the session what was given.

    `rest` is the command that shows those for which even the title has no room. A rule that got only its title may be
    given in full by a later event.
    """
    room -= _FOR_NAMES
    told: dict[str, list[str]] = {}
    untold = []
    for offer in offers:
        opening = "" if offer.heading in told else f"{offer.heading}\n\n"
        note = _CHANGED if session.version_told(offer.key) and not offer.given else ""
        around = f"{opening}{note}\n\n"
        fits = partial(_fits, room - size(around), task.left(offer.kind) - len(around)) if offer.kind else None
        if fits and (found := offer.fullest_form(fits)):
            form, lines = found
            if _claim(offer, lines, session):
                told.setdefault(offer.heading, []).append(note + form)
                room -= size(around + form)
                task.spend(offer.kind, len(around + form))
        elif not offer.given and session.version_told(naming_key(offer.key)) != offer.version:
            untold.append(offer)
    if told:
        task.save()
    texts = [text for heading, rules in told.items() for text in (heading, *rules)]
    return paragraphs(*texts, _names(untold, session, rest, room + _FOR_NAMES))


def _fits(bytes_left: int, characters_left: float, text: str) -> bool:
    return len(text) <= characters_left and size(text) <= bytes_left


def _names(offers: Sequence[Offer], session: Session, rest: str, room: int) -> str:
    """List by title the declared rules that did not fit and the best few others, with the command that prints one."""
    declared = [offer for offer in offers if offer.kind == DECLARED]
    others = [offer for offer in offers if offer.kind != DECLARED and offer.is_likely]
    room -= size(f"\n\n{len(declared):,} more did not fit here: run `{rest}`.")
    groups: dict[str, list[str]] = {}
    left = len(declared)
    for offer in (*declared, *others[:MOST_NAMED]):
        match = offer.match
        command = offer.show_command() if len(offers) == 1 else offer.lookup.show_command(match.charter, ["ID"])
        opening = (_BINDING if offer.kind == DECLARED else _UNTOLD).format(show=command)
        if (cost := size(f"\n{match.heading}" + ("" if opening in groups else f"\n\n{opening}"))) > room:
            break
        if session.claim(naming_key(offer.key), offer.version):
            groups.setdefault(opening, []).append(match.heading)
            room -= cost
        left -= 1
    lists = ("\n".join([opening, *titles]) for opening, titles in groups.items())
    return paragraphs(*lists, f"{left:,} more did not fit here: run `{rest}`." if left > 0 else "")

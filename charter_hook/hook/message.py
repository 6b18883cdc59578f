"""Fit rules into one reply of limited size. Each is given whole, as a marked excerpt, or by its title alone."""

from __future__ import annotations

from charter_hook.cache import checksum
from charter_hook.lookup.match import render

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

    from charter_hook.hook.budget import Task
    from charter_hook.hook.session import Session
    from charter_hook.lookup.finder import Lookup
    from charter_hook.lookup.match import Match

LIMIT = 9_500  # bytes; clients cut an answer, or set it aside, at about 10,000
LONGEST_WHOLE = 4_000  # characters; a longer rule would fill the reply, so it always comes as an excerpt
SURE_RANKS = 2  # the best matches of a request, or citations of a file, that come whole though they are long
_FOR_NAMES = 1_000  # bytes kept free, to list the titles of rules that do not fit
_UNTOLD = "Read these too:"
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
    """A rule that the hook may give to the agent.

    `kind` picks its limit in `budget.CEILINGS`; if it is empty, only the title is given.
    """

    def __init__(self, lookup: Lookup, match: Match, heading: str, kind: str, *, is_sure: bool) -> None:
        self.lookup, self.match, self.heading, self.kind = lookup, match, heading, kind
        self.key, self.version = rule_key(match.charter, match.id), checksum(match.text)
        self._is_sure = is_sure
        self.corrects_summary = False  # if so, it is given even though the agent loaded a summary with it

    def forms(self) -> list[str]:
        """Return the ways to print this rule, longest first.

        A long rule comes whole only if we are sure that it is wanted.
        """
        match = self.match
        if not self.kind:
            return []
        if not match.part:
            return [render(match)] if len(match.text) <= LONGEST_WHOLE else []
        part = self.lookup.in_brief(match)
        return [render(match), part] if self._is_sure and len(match.text) <= LONGEST_WHOLE else [part]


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
        elif offer.corrects_summary:
            is_known = False
        else:  # the summary on disk may have been rewritten since the agent loaded it
            is_known = offer.match.in_summary if loaded is None else offer.version in loaded
        if not is_known:
            kept.setdefault(offer.key, offer)
    return list(kept.values())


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
        note = _CHANGED if session.version_told(offer.key) else ""
        for form in offer.forms():
            addition = f"{opening}{note}{form}\n\n"
            if size(addition) <= room and task.affords(offer.kind, len(addition)):
                if session.claim(offer.key, offer.version):
                    told.setdefault(offer.heading, []).append(note + form)
                    room -= size(addition)
                    task.spend(offer.kind, len(addition))
                break
        else:
            if session.version_told(naming_key(offer.key)) != offer.version:
                untold.append(offer)
    if told:
        task.save()
    texts = [text for heading, rules in told.items() for text in (heading, *rules)]
    return paragraphs(*texts, _names(untold, session, rest, room + _FOR_NAMES))


def _names(offers: Sequence[Offer], session: Session, rest: str, room: int) -> str:
    """List the titles of rules that did not fit, as many as there is room for, under the command that prints them."""
    more = f"{len(offers):,} more did not fit here: run `{rest}`."
    room -= size(f"\n\n{more}")
    groups: dict[tuple[Lookup, str], list[Match]] = {}
    left = len(offers)
    for offer in offers:
        group, match = (offer.lookup, offer.match.charter), offer.match
        command = offer.lookup.show_command(match.charter, [match.id])
        # Quoting at most doubles an id.
        cost = size(f"\n{match.heading}" + (f" '{match.id * 2}'" if group in groups else f"\n\n{_UNTOLD} `{command}`"))
        if cost > room:
            break
        if session.claim(naming_key(offer.key), offer.version):
            groups.setdefault(group, []).append(match)
            room -= cost
        left -= 1
    lists = (
        "\n".join(
            [f"{_UNTOLD} `{lookup.show_command(charter, [m.id for m in matches])}`", *(m.heading for m in matches)]
        )
        for (lookup, charter), matches in groups.items()
    )
    return paragraphs(*lists, f"{left:,} more did not fit here: run `{rest}`." if left else "")

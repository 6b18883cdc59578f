"""Parse an entry's heading or first words, such as "D-1 Use UTC (rejected)", into id, date, status and title."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache

from charter_hook.charter.model import Status
from charter_hook.charter.parts.ids import LONGEST_ACRONYM, NUMBER, PREFIX, key_of, names_decisions
from charter_hook.charter.parts.status import Statuses
from charter_hook.charter.parts.unlabelled_status import closing_note, is_note, rejection_cross
from charter_hook.charter.text import inline
from charter_hook.charter.text.dates import leading_date, undated
from charter_hook.charter.text.vocabulary import any_of, has, phrases
from charter_hook.charter.text.words import GLANCE, words

_EMOJI = "\u2190-\u21ff\u2300-\u23ff\u25a0-\u27bf\u2b00-\u2bff\ufe0f\u200d\U0001f000-\U0001faff"
_GAP = re.compile(rf"(?:[\s:：·•|—–,、{_EMOJI}]|\.(?!\w)|-+(?!\w|-)|\[[ xX]\](?!\()|{inline.CUT})*")
_BRACKET = re.compile(r"\(([^()]{1,200})\)|\[([^][]{1,200})\]|（([^（）]{1,200})）|【([^【】]{1,200})】|`([^`]{1,60})`")
_ID = re.compile(rf"(?:(?P<prefix>{PREFIX})(?P<gap>\\?[-_‑–]| ?#| |))?#?(?P<number>{NUMBER})(?![A-Za-z0-9])")
_DELIMITER = re.compile(r"\s*(?:$|[:：·•|—–(（\[、<]|[.)-]+(?:\s|$))")
_LEADING_WORD = re.compile(r"([^\W\d_]{3,14})\s*[:：]?\s+")
_SLUG = re.compile(r"([a-z0-9][a-z0-9_.-]{2,60}):\s")
_HASH = re.compile(r"(?=[a-f]*\d)[0-9a-f]{7,12}")
_LEADING_STATUS = re.compile(r"([^\W\d_][^:：—–]{1,60}?)\s*(?:[:：—–]| - )")
_ANCHOR = re.compile(r"\{#([^{}\s]+)\}|<a (?:id|name)=[\"']([^\"'<>]+)[\"'] ?/?>(?:</a>)?")
_TAIL = re.compile(r"\(([^()]{1,200})\)$|\[([^][]{1,200})\]$|（([^（）]{1,200})）$")
_TITLE_LINE = re.compile(r"(.{1,200})\n[ *_]*[^\W\d_a-z][\w ]{0,30}[*_]*:")  # with a field on the next line
_TAIL_GAP = re.compile(rf" [·•|—–-]+ | ?[{_EMOJI}]+ ?")
_STRIKE = re.compile(r"~~|</?(?:del|s|strike)>")
_PLACEHOLDER = re.compile(
    r"^\W*(?:[A-Za-z]{1,10}[- ]?)?(?<![A-Z])[0<{\[]*(?:XXX?X?|NNN?N?|xxxx?|nnnn?|###)\b"
    rf"|^\W*(?:\w+\W+)?{any_of('spelling.year')}-MM"
    r"|^\W*[A-Z]{1,4}[- ][<{\[](?:n|N|id|number|NUMBER)[>}\]]"
)
_SERIES = 2  # numbers that make ids of an unknown prefix, as in "PAY-4:" and "PAY-5:"
_DOUBTFUL_SERIES = 3  # the same where a space splits the id, or no sign follows it
_INITIALS = 2  # letters; a lone "QA-7:" is an id, but a lone "UTF-8:" is a name


@dataclass(slots=True)
class Head:
    text: str
    id: str = ""
    date: str = ""
    notes: list[str] = field(default_factory=list)  # what it says of its status
    anchors: list[str] = field(default_factory=list)
    struck: bool = False
    is_template: bool = False

    @property
    def numbered(self) -> bool:
        return self.id[:1].isdigit() and not self.id.strip("0123456789.")

    @property
    def identified(self) -> bool:
        """Tell whether the heading has a real id, such as "D-3" or "003", and not just a list number such as "3"."""
        return bool(self.id) and (not self.numbered or (self.id[0] == "0" and "." not in self.id and len(self.id) > 1))


class HeadReader:
    """Parse the headings and bullets of one file. A prefix that recurs in `openings`, as in PAY-1, PAY-2, is an id."""

    def __init__(self, statuses: Statuses, openings: Iterable[str] = ()) -> None:
        self._statuses = statuses
        self._is_label = lru_cache(maxsize=256)(self._is_only_words)  # labels recur in every entry
        self._numbers: dict[str, set[str]] = defaultdict(set)
        for text in openings:
            text = text[:GLANCE].lstrip("*_~`[( ")
            if (match := _ID.match(text, _gap(text))) and match["prefix"]:
                self._numbers[match["prefix"].lower()].add(match["number"])
        self._has_decision_ids = any(map(names_decisions, self._numbers))

    def heading(self, text: str) -> Head:
        head = Head("")
        text = inline.joined(inline.unbold(inline.unlinked(_take_anchors(text, head, within=len(text)))))
        head.text = self._trim_tail(self._trim(self._unstrike(text, head), head, numbers=True), head)
        head.notes += rejection_cross(text, head.id, at_end=True)
        head.is_template = _is_template(text, head)
        return head

    def statement(self, text: str) -> Head:
        """Take the id, date and status from the start of a list item, paragraph or cell. Bold text stays bold."""
        head = Head("")
        rest = self._unstrike(_take_anchors(text, head, within=GLANCE).strip(), head)
        if (lead := inline.bold_lead(rest)) and rest[0] == "*" and lead[0][-1] == ":" and self._is_label(lead[0]):
            head.text = rest
            head.is_template = _is_template(text, head)
            return head
        while lead := inline.bold_lead(rest[_gap(rest) :]):
            inner = self._trim(inline.unlinked(lead[0]), head, numbers=True)
            if title := self._trim_tail(inner, head):
                rest = _bold(title, inner) + lead[1]
                break
            rest = self._trim(lead[1], head, numbers=False)
        else:
            rest = self._trim(rest, head, numbers=False)
            if head.id or head.date:
                rest = self._after_id(rest, head)
        head.text = rest
        if head.identified:
            head.notes += rejection_cross(text, head.id, at_end=False) + closing_note(rest, self._statuses)
        if (head.identified or head.date) and (line := _TITLE_LINE.match(rest)):
            self._trim_tail(line[1], probe := Head(""))
            head.notes += [] if has("grammar.negation", words(line[1])) else probe.notes  # "v2, not v1 (deprecated)"
        head.is_template = _is_template(text, head)
        return head

    def _is_only_words(self, text: str) -> bool:
        """Tell whether a text has no id, date or status at its start or end."""
        probe = Head("")
        return self._trim_tail(self._trim(inline.unlinked(text), probe, numbers=True), probe) == text

    def _after_id(self, rest: str, head: Head) -> str:
        if not (lead := inline.bold_lead(rest)):
            return rest
        inner = self._trim(lead[0], head, numbers=False)
        title = self._trim_tail(inner, head)
        return _bold(title, inner) + lead[1] if title else lead[1][_gap(lead[1]) :]

    def _unstrike(self, text: str, head: Head) -> str:
        """Mark an entry as struck out if its title is, unless new words follow, as in "~~MySQL~~ Postgres"."""
        if "~~" not in text and "</" not in text:
            return text
        probe = Head("")
        after_id = self._trim(inline.unbold(text), probe, numbers=True)
        if not inline.is_struck(after_id):
            return text
        left = inline.plain(after_id)
        left = left[_gap(left) :]
        said = self._statuses.opening(left)
        if words(undated(left)) and not (said and said[0].status is not Status.ACCEPTED):
            bare = _without_strike_marks(text)
            struck_id = not probe.id and self._trim(inline.unbold(bare), probe, numbers=True) and probe.id
            if not struck_id:
                return text
            head.struck = True
            return bare
        if said and has("grammar.survival", said[1]):
            head.notes.append(f"partly {left}")
            return text
        head.struck = True
        head.notes += [left] if said else []
        return _without_strike_marks(text)

    def _trim(self, text: str, head: Head, *, numbers: bool) -> str:
        """Move ids, dates and statuses from the start of a text into `head`, and return the rest."""
        start, announced = 0, False
        while True:
            at = _gap(text, start)
            rest = text[at : at + 2 * GLANCE]
            size = self._bracketed(rest, head) or self._dated(rest, head)
            if size := size or self._id(rest, head, numbers=numbers) or self._leading_status(rest, head):
                start = at + size
            elif (
                not head.id
                and (slug := _SLUG.match(rest))
                and (
                    (head.date and (announced or "-" in slug[1]))
                    or ((head.date or numbers) and _HASH.fullmatch(slug[1]))
                )
            ):
                head.id, start = slug[1], at + slug.end()
            elif not start and (word := _LEADING_WORD.match(rest)) and names_decisions(word[1]):
                if not (leading_date(rest[word.end() :]) or _ID.match(rest, word.end()) or ":" in word[0]):
                    return text[at:]
                if not numbers and ":" in word[0]:  # "Decision: ..." in a list is a field
                    return text[at:]
                announced, start = True, at + word.end()
            else:
                return text[at:].strip()

    def _bracketed(self, text: str, head: Head) -> int:
        if not (match := _BRACKET.match(text)):
            return 0
        inner = next(group for group in match.groups() if group).strip("*_ ")
        link = re.compile(r"\([^()\s]*\)").match(text, match.end()) if text[0] == "[" else None
        end = link.end() if link else match.end()
        if self._dated(inner, head):
            said = self._statuses.opening(undated(inner).lstrip(" ,;"))
            head.notes += [inner] if said else []
            return end
        probe = Head("")
        if not head.id and self._id(inner, probe, numbers=text[0] == "[") == len(inner):
            head.id = probe.id
            return end
        is_subject = text[0] == "`" and text[end:].lstrip()[:1].islower()  # "`deprecated` fields stay a year"
        if not is_subject and is_note(inner, self._statuses):
            head.notes.append(inner)
            return end
        return 0

    @staticmethod
    def _dated(text: str, head: Head) -> int:
        if not (found := leading_date(text)):
            return 0
        serial = re.match(r"-\d{1,4}\b|[a-z]\b", text[found[1] :])
        if serial and not head.id:  # 2024-03-01-02 is the second decision of that day
            head.id = text[: found[1] + serial.end()]
        head.date = head.date or found[0]
        return found[1] + (serial.end() if serial else 0)

    def _id(self, text: str, head: Head, *, numbers: bool) -> int:
        if (head.id and not head.numbered) or not (match := _ID.match(text)):
            return 0
        if not self._is_id(match, head, numbers=numbers):
            return 0
        # "Decision 12" is number 12 in a log of decisions, but ADR 12 is cited as such.
        spelled_out = len(match["prefix"] or "") > LONGEST_ACRONYM and match["gap"].startswith(" ")
        head.id = f"{match['prefix']} {match['number']}" if spelled_out else match[0].lstrip("#").replace("\\", "")
        return match.end() + 1 if text.startswith(")", match.end()) else match.end()

    def _is_id(self, match: re.Match[str], head: Head, *, numbers: bool) -> bool:
        """Tell whether letters and a number are an id, rather than a name such as S3 or UTF-8."""
        text, prefix, number = match.string, match["prefix"] or "", match["number"]
        following = text[match.end() + 1 :][:1]
        delimited = bool(_DELIMITER.match(text, match.end()))
        runs_on = following.islower()  # as in "S3 holds the uploads"
        padded = len(number) > 1 and number[0] == "0" and number[1].isdigit()
        if not prefix:
            dotted = bool(re.fullmatch(r"\d+\.\d+(\.\d+)*", number)) and following.isupper()
            return not head.id and (padded or (numbers and (delimited or dotted)) or (text[0] == "#" and delimited))
        if leading_date(number) and _SLUG.match(text, match.end() + 1):
            return False  # in "Decision 2025-03-01 7b3f0d8:", the id comes after the date
        if names_decisions(prefix):
            return delimited or padded or match["gap"] == "-" or not runs_on
        kin = len(self._numbers[prefix.lower()])
        if match["gap"].startswith(" ") or not (prefix.isupper() or padded):
            return delimited and kin >= _DOUBTFUL_SERIES and prefix.isupper()
        lone = match["gap"] == "-" and delimited and (len(prefix) <= _INITIALS or number == "1")
        if numbers and match["gap"] == "-" and following.isupper() and self._is_short_series(prefix):
            return True
        return padded or lone or (kin >= _SERIES if delimited else kin >= _DOUBTFUL_SERIES and not runs_on)

    def _is_short_series(self, prefix: str) -> bool:
        """Tell whether the "P-1" in a heading is an id, because there is a P-2, or others have ids such as D-1."""
        if {"1", "2"} <= self._numbers[prefix.lower()]:
            return True
        return len(prefix) <= _INITIALS and self._has_decision_ids

    def _leading_status(self, text: str, head: Head) -> int:
        """Record a status that starts the text, as in "REJECTED: cash on delivery", and return its length, or 0."""
        match = _LEADING_STATUS.match(text)
        if not match or not (match[1].isupper() or head.id or head.date):
            return 0
        if not is_note(match[1], self._statuses) or not self._statuses.opening(match[1]):
            return 0  # "Narrows D-4: ..." is part of the rule
        head.notes.append(match[1])
        return match.end()

    def _trim_tail(self, text: str, head: Head) -> str:
        """Move dates and statuses from the end of a title into `head`, and return the rest."""
        while text := text.rstrip():
            gaps = [gap for gap in _TAIL_GAP.finditer(text[: 2 * GLANCE]) if _is_outside_brackets(text, gap.start())]
            if gap := next((g for g in gaps if self._is_tail(text[g.end() :], head)), None):
                text = text[: gap.start()]
            elif (tail := _TAIL.search(text, max(len(text) - GLANCE, 1))) and self._is_tail(tail[0][1:-1], head):
                text = text[: tail.start()]
            else:
                break
        return text.rstrip(" ·•|—–")

    def _is_tail(self, text: str, head: Head) -> bool:
        date, probe = leading_date(text), Head("")
        if date and not words(text[date[1] :]):
            head.date = head.date or date[0]
        elif not head.id and self._id(text, probe, numbers=False) == len(text) > 0:
            key = key_of(probe.id)
            if not key or not names_decisions(key.prefix):
                return False
            head.id = probe.id
        elif is_note(text, self._statuses):
            head.notes.insert(0, text)
        else:
            return not text
        return True


def _bold(title: str, written: str) -> str:
    return f"**{title}**" if title == written else f"**{title}**{inline.CUT}"


def _take_anchors(text: str, head: Head, *, within: int) -> str:
    if "{#" not in text and "<a " not in text:
        return text
    head.anchors = [one or other for one, other in _ANCHOR.findall(text[:within])]
    first, last = len(text) - len(text.lstrip("*_~ ")), len(text.rstrip("*_~ "))
    return _ANCHOR.sub(lambda anchor: inline.CUT if first < anchor.start() and anchor.end() < last else "", text)


def _is_outside_brackets(text: str, at: int) -> bool:
    return at > 0 and text.count("(", 0, at) <= text.count(")", 0, at)


def _without_strike_marks(text: str) -> str:
    """Remove the first pair of strike-through marks, such as `~~`, and keep the words between them."""
    return _STRIKE.sub(inline.CUT, _STRIKE.sub("", text, count=1), count=1)


def _gap(text: str, start: int = 0) -> int:
    match = _GAP.match(text, start)
    return match.end() if match else start


def _is_template(text: str, head: Head) -> bool:
    if _PLACEHOLDER.match(text[:GLANCE]):
        return True
    title = head.text[:GLANCE]
    return bool(phrases("heading.placeholder").exactly(words(title))) or (
        title[:1] + title[-1:] in ("{}", "<>") and not head.id
    )

"""Find where a text refers to entries: by id, Markdown link, date, quoted title or "the entry above"."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from string import ascii_letters
from typing import NamedTuple
from urllib.parse import unquote

from charter_hook.charter.filenames import LOG_NAME, conventional_charter
from charter_hook.charter.model import Entry
from charter_hook.charter.parts.ids import LONGEST_ACRONYM, NUMBER, Key, key_of, names_decisions
from charter_hook.charter.text.dates import leading_date
from charter_hook.charter.text.vocabulary import has, listed, phrases
from charter_hook.charter.text.words import GLANCE, OPENING, Words, fold, words

MOST_RIVALS = 5  # entries that may share the id in a reference, and still each get a pointer
_MOST_NAMESAKES = 50  # bounds the cost of each reference in a log that uses one id throughout
_EDGE = r"(?<![0-9A-Za-z_À-ÿ])"  # not \w: Chinese and Japanese put an id straight after a word
# Every reference holds a digit, a bracket, a quote or a joined word. A pattern that opens with a set is quick to find.
_HINT = re.compile(r"[-_.‑\d\[\"“«](?:(?<![-_.‑])|#?[A-Za-z])")
_NUMBERED_HINT = re.compile(r"[\d\[\"“«]")  # where every name has a digit, no mere joined word can be one
_CANDIDATE = re.compile(
    rf"(?:(?=[\[\"“«])|{_EDGE}(?=[\w#]))(?:"  # rules most positions out at once
    r"\[(?P<text>[^][]{0,300})\]\((?P<target>[^()\s]{1,500})\)"
    r"|[\"“«](?P<quoted>[^\"“”«»]{8,200})[\"”»]"
    rf"|{_EDGE}(?<![-.])(?P<date>(?:19|20)\d\d-\d\d-\d\d)(?![-\w])"
    rf"|{_EDGE}(?<!-)(?:(?P<word>[^\W\d_]{{2,14}})s? #?|#)?(?P<token>\d\w*(?:[-.]\w+)*)"
    rf"|{_EDGE}(?P<name>[A-Za-z][A-Za-z0-9]*(?:[-_.‑]#?[A-Za-z0-9]+)+|[A-Za-z]+\d[A-Za-z0-9]*))"
)
_QUALIFIED = re.compile(rf"(?<![\w:/.@-])({LOG_NAME}):(?=[^\W_])[\w‑-]*\w(?:\.\d+)*")  # org:ADR-0012
_TIGHT_COLON = re.compile(r":\w")  # far quicker to look for
_REST_OF_LINK = re.compile(r"[^][]{0,300}\]\([^()\s]{1,500}\)")
_LEADING_ID = re.compile(rf"[A-Za-z]{{1,14}}[-_ ]?#?{NUMBER}|{NUMBER}")
_PART_OF_ID = re.compile(r"[A-Za-z]+-\d+(?=-[a-z]+$|\.\d)")  # a longer tail is the name of a file
_EXTENSION = re.compile(r"\.(?:md|mdx|markdown|rst|adoc|asciidoc|html|ya?ml|json)$")
_SHORT_NUMBER = 2  # digits; "04" may count anything, but "004" is an id
_SHORT_PREFIX = 2  # letters; "AD 7" may be anything, but "ADR 7" is a record
_LONGEST_RANGE = 30  # entries; a longer range describes the log, unless a link's verb stands before it
_LONGEST_LINKED_RANGE = 500  # entries, which bounds the time; a longer range is reported
_NOWHERE = "#-"  # the target of a link that stands for such a range
_ISO_DATE = re.compile(r"(?:19|20)\d\d-\d\d-\d\d")
_ESCAPE = re.compile(r"\\(?=[-_.#()\[\]])")
_OWN_NAME = re.compile(r"[A-Z]{2,8}[- ]?\d+")
_PLAIN_ID = re.compile(r"[A-Z]{2,8}[- ]?\d|[A-Z]-\d|0\d\d|\d+\. ")  # unlike "Decision 2" or "2 retries"
_RANGE = re.compile(
    r"\b(?P<prefix>[A-Za-z]{1,10}[- ]?)(?P<first>\d{1,5})"
    r"(?:(?:–|\.\.\.?|…)(?P=prefix)?|(?:-| (?P<word>[^\W\d_]{1,8}|\.\.|…) )(?P=prefix))"
    r"(?P<last>\d{1,5})\b(?![-.]\d)"
)
_SIGN_OF_RANGE = re.compile(r"\d(?:[-–.…]| \S{1,8} )[-A-Za-z .]{0,13}\d")  # far quicker to look for


def _word_before(text: str, hint: re.Match[str]) -> int:
    """Return where the word before a match starts, so that finding "7" leads to reading "decision 7"."""
    floor = max(hint.start() - GLANCE, 0)
    return max(text.rfind(" ", floor, max(text.rfind(" ", floor, hint.start()), floor)), floor)


class Reference(NamedTuple):
    start: int
    end: int
    written: str
    entries: tuple[Entry, ...]  # none if it dangles; several if ids collide
    loose: bool = False  # a bare number or a date, which is a reference only where one is expected
    in_part: bool = False  # it is named only for one of its clauses or sections
    glossed: bool = False  # the words after it may name only a part, as in "D-3: the retry rule"
    mismatched: bool = False  # a link whose text names the first of its entries, and whose target is the last

    @property
    def is_date(self) -> bool:
        return self.loose and bool(_ISO_DATE.fullmatch(self.written))


def unescaped(text: str) -> str:
    """Remove the backslashes that export tools put before punctuation, such as the hyphen in an id."""
    return _ESCAPE.sub("", text)


@lru_cache(maxsize=256)
def is_log_name(name: str) -> bool:
    """Tell whether a word can name an inherited log. In "supersedes:D-1", it is a label that lacks its space."""
    lists = ("link", "field.status", "field.link", "field.id", "status", "grammar.by")
    is_label = name == "see" or any(phrases(each).exactly(words(name)) is not None for each in lists)
    return bool(re.fullmatch(LOG_NAME, name)) and not is_label


def log_of(id_: str) -> str:
    """Return the "org" of `org:ADR-0012`, or an empty string for an id that names no log."""
    return match[1] if ":" in id_ and (match := _QUALIFIED.fullmatch(id_)) and is_log_name(match[1]) else ""


def is_range(written: str) -> bool:
    return bool(_RANGE.fullmatch(written))


@cache
def _ways_to_say_above() -> list[tuple[str, re.Pattern[str]]]:
    """Return patterns for phrases such as "the entry above", each with its last word for a quick first check."""
    spellings = (phrase.split() for phrase, _ in listed("grammar.above"))
    return [(said[-1], re.compile(r"\s+".join(map(re.escape, said)) + r"\b")) for said in spellings]


def _entry_above(text: str) -> re.Match[str] | None:
    return next((match for last, way in _ways_to_say_above() if last in text and (match := way.search(text))), None)


def _has_digits(entry: Entry, digits: str) -> bool:
    return len(digits) > _SHORT_NUMBER or entry.written_id.lstrip(ascii_letters + "-_ #") == digits


def _is_anchor_of_section(fragment: str, entry: Entry) -> bool:
    """Tell whether a link such as `0005-api.md#retries` points at one section, and not at the whole record."""
    said = words(fragment)
    is_its_own = fold(fragment) in map(fold, entry.aliases) or has("field.status", said)
    own = {*words(entry.written_id), *words(entry.title[:GLANCE])}
    return not is_its_own and own.isdisjoint(said) and bool(said)


class Directory:
    """Look up entries by id, number, file name, title or date, and find references to them in text."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self._names: dict[str, list[Entry]] = defaultdict(list)
        self._keys: dict[Key, list[Entry]] = defaultdict(list)
        self._numbers: dict[str, list[Entry]] = defaultdict(list)
        self._dates: dict[str, list[Entry]] = defaultdict(list)
        self._titles: dict[Words, list[Entry]] = defaultdict(list)
        for entry in entries:
            for name in dict.fromkeys(filter(None, (entry.written_id, *entry.aliases))):
                if entry not in self._names[fold(name)][-1:]:
                    self._names[fold(name)].append(entry)
            if key := key_of(entry.written_id):
                self._keys[key].append(entry)
                self._numbers[key.number].append(entry)
                # 0002-council.rst may call itself "XEP 2".
                spoken = key_of(own[0]) if (own := _OWN_NAME.match(entry.title)) else None
                if spoken and not key.prefix and spoken.number == key.number:
                    self._keys[spoken].append(entry)
            elif not entry.written_id:
                self._dates[entry.date].append(entry)
            self._titles[words(entry.title[:GLANCE])].append(entry)
        for index in (self._names, self._keys, self._numbers, self._dates, self._titles):
            for namesakes in index.values():
                del namesakes[_MOST_NAMESAKES:]
        self._above = {entry: above for above, entry in pairwise(entries) if above.source == entry.source}
        self._sources = {entry.source for entry in entries}
        self._folder = "".join(posixpath.commonprefix(list(self._sources)).rpartition("/")[:2])
        self._by_id = {fold(id_): entry for entry in entries for id_ in (entry.id.split(":", 1)[-1], entry.id)}
        self._named = lru_cache(maxsize=4096)(self._with_name)
        self._hint = _NUMBERED_HINT if all(any(map(str.isdigit, name)) for name in self._names) else _HINT
        self.prefixes = {key.prefix for key in self._keys}

    def lookup(self, name: str) -> list[Entry]:
        """Return the entries that a user means by an id: `ADR-7`, `7` and `0007` all find record 0007."""
        if entry := self._by_id.get(fold(name)):
            return [entry]
        log, colon, bare = name.partition(":")
        if colon and bare and ":" not in bare:
            return [entry for entry in self.lookup(bare) if entry.id.startswith(f"{log.lower()}:")]
        return self._named(name) or (
            self._numbers.get(key.number, []) if (key := key_of(name)) and not key.prefix else []
        )

    def by_title(self, text: str) -> list[Entry]:
        return self._titles.get(words(text[:GLANCE]), []) if text else []

    def find(self, text: str, source: str = "") -> Iterator[Reference]:
        """Yield each reference to an entry in a text. Relative links are resolved from the file `source`.

        One to an inherited log, such as `org:ADR-0012`, has no entries, even if this log has an ADR-0012 too.
        """
        foreign = [m for m in _QUALIFIED.finditer(text) if is_log_name(m[1])] if _TIGHT_COLON.search(text) else []
        foreign = [m for m in foreign if key_of(bare := m[0].partition(":")[2]) or "-" in bare]
        if not foreign:
            return self._find_own(text, source)
        found, pieces, at = [], [], 0
        for match in foreign:
            is_linked = text[: match.start()][-2:].rstrip("`").endswith("[")
            rest = _REST_OF_LINK.match(text, match.end()) if is_linked else None
            start, end = (text.rindex("[", 0, match.start()), rest.end()) if rest else match.span()
            if start >= at:
                found.append(Reference(start, end, match[0], ()))
                pieces += [text[at:start], " " * (end - start)]
                at = end
        return iter(sorted([*found, *self._find_own("".join([*pieces, text[at:]]), source)], key=lambda r: r.start))

    def _find_own(self, text: str, source: str) -> Iterator[Reference]:
        at = 0
        while (hint := self._hint.search(text, at)) and (
            match := _CANDIDATE.search(text, max(at, _word_before(text, hint)))
        ):
            found = self._reference(match)
            if found and source and match["target"] and self._leads_away(match["target"], source, found):
                found = Reference(found.start, found.end, match["target"], ())
            # Quotes and links that name no entry may still hold ids.
            at = match.end() if found or not (match["quoted"] or match["text"]) else match.start() + 1
            if found:
                yield found
            elif match["target"]:
                at = match.end()

    def find_from(self, speaker: Entry, text: str) -> list[Reference]:
        """Return the references in an entry's own text, including "the entry above"."""
        found = list(self.find(text, speaker.source))
        if (above := self._above.get(speaker)) and (match := _entry_above(text)):
            at = sum(reference.start < match.end() for reference in found)
            if not at or found[at - 1].end <= match.start():
                found.insert(at, Reference(*match.span(), match[0], (above,)))
        return found

    def _leads_away(self, target: str, source: str, reference: Reference) -> bool:
        """Tell whether a relative link leads into another log, whose ids may look like this one's."""
        path = unquote(target).partition("#")[0]
        if not reference.entries or ":" in path or path.startswith("/") or not _EXTENSION.search(path):
            return False
        file = posixpath.normpath(posixpath.join(posixpath.dirname(source), path))
        if file in self._sources or path in self._sources:
            return False
        if len(self._sources) == 1 and path in reference.entries[0].text:
            return False  # an entry in a single file may keep its details in another
        is_inside = file.startswith(self._folder) and not file.startswith("../")
        return not is_inside or conventional_charter(file) not in (None, conventional_charter(source))

    def _by_date(self, match: re.Match[str], group: str) -> Reference | None:
        """Resolve a date to an entry that has no id. If several share the date, its title must follow."""
        found, (start, end) = self._dates.get(match[group], []), match.span(group)
        following = words(match.string[end : end + GLANCE]) if found else ()
        titles = ((entry, words(entry.title[:GLANCE])) for entry in found)
        if titled := tuple(entry for entry, title in titles if following[: len(title)] == title):
            return Reference(start, end, match[group], titled)
        return Reference(start, end, match[group], tuple(found), loose=True) if len(found) == 1 else None

    def _reference(self, match: re.Match[str]) -> Reference | None:
        span = match.span()
        if match["target"]:
            return self._link(match)
        if match["quoted"]:
            found = self.by_title(match["quoted"])
            return Reference(*span, match["quoted"], tuple(found)) if found else None
        if match["date"]:
            return self._by_date(match, "date")
        if name := match["name"]:
            found = self._named(name)
            if not found and (part := _PART_OF_ID.match(name)) and (found := self._named(part[0])):
                return Reference(span[0], span[0] + part.end(), part[0], tuple(found))  # "the D-3-era rule"
            leading = _LEADING_ID.match(name)
            runs_on = leading and name[leading.end() :][:1].isalpha()  # D2as is a word, and not D2
            dangles = not runs_on and self._is_ours(leading[0] if leading else name)
            return Reference(*span, name, tuple(found)) if found or dangles else None
        word, token = match["word"] or "", match["token"]
        if word and (self._is_ours(spelled := f"{word} {token}") or self._is_ours(spelled := f"{word[:-1]} {token}")):
            return Reference(*span, match[0], tuple(self._named(spelled)))
        found = [entry for entry in self._named(token) if not (entry.counted and token.startswith("0"))]
        if not found and token in self._dates:
            return self._by_date(match, "token")
        if not found and token.isdigit() and len(self.prefixes) == 1 and token.startswith("0"):
            # 0004 may be ADR-0004, but the 04 of "phase 04" is not.
            found = [entry for entry in self._numbers.get(token.lstrip("0"), []) if _has_digits(entry, token)]
        if not found and not (token.isdigit() and token.startswith("0") and "" in self.prefixes):
            return None
        start = match.start("token")
        return Reference(start, span[1], token, tuple(found), loose=token.replace(".", "").isdigit())

    def _link(self, match: re.Match[str]) -> Reference | None:
        if match["target"] == _NOWHERE:
            return Reference(*match.span(), match["text"], ())
        path, _, fragment = unquote(match["target"]).partition("#")
        parts = [_EXTENSION.sub("", part) for part in path.rstrip("/").split("/")[-2:]]
        names = [parts[-1], parts[0]] if path else [fragment]
        found = next((self._names[fold(name)] for name in names if self._names.get(fold(name))), [])
        text = match["text"].strip("`*_ ")
        spelled = _LEADING_ID.match(text)
        named = self._named(spelled[0]) if spelled and not leading_date(text) and "://" not in path else []
        key = key_of(spelled[0]) if found and spelled and _PLAIN_ID.match(text) and "://" not in path else None
        meant = key and (named or (names_decisions(key.prefix) and self._numbers.get(key.number)))
        if meant and set(found).isdisjoint(meant):
            return Reference(*match.span(), text, (meant[0], found[0]), mismatched=True)
        found = found or named or self.by_title(text)
        dangles = spelled and (self._is_ours(spelled[0]) or (path.endswith(".md") and "/" not in path))
        in_part = "§" in text or (bool(path and found) and _is_anchor_of_section(fragment, found[0]))
        return Reference(*match.span(), text, tuple(found), in_part=in_part) if found or dangles else None

    def _with_name(self, name: str) -> list[Entry]:
        name = _EXTENSION.sub("", name)
        if found := self._names.get(fold(name)):
            return found
        if not (key := key_of(name)):
            return []
        if found := self._keys.get(key):
            # In a log of D-003, a mere "D3" is some other document's numbering.
            alike = ("-" in name or " " in name) == ("-" in found[0].written_id) or "0" not in found[0].written_id
            return found if alike or not key.prefix or len(key.prefix) > 1 else []
        if not key.prefix or not self._is_ours(name):
            return []
        if found := self._keys.get(Key("", key.number), []):
            return found if names_decisions(key.prefix) else []
        # "Decision 7" is D-7, but X-7 is not.
        numbered = self._numbers.get(key.number, []) if key.prefix not in self.prefixes else []
        return [entry for entry in numbered if (own := key_of(entry.written_id)) and names_decisions(own.prefix)]

    def _is_ours(self, name: str) -> bool:
        """Tell whether a name looks like an id of this charter, as "D-99" does in a log of D-1 and D-2."""
        key = key_of(name)
        if not key or not key.prefix:
            return False
        spoken = (
            names_decisions(key.prefix) and len(key.prefix) > _SHORT_PREFIX and key.prefix not in phrases("id.everyday")
        )
        return key.prefix in self.prefixes or (
            spoken and ("" in self.prefixes or (len(key.prefix) > LONGEST_ACRONYM and bool(self.prefixes)))
        )


def with_ranges_listed(text: str, directory: Directory) -> str:
    """Expand a range such as "D-1 to D-3" to "D-1, D-2, D-3", if both of its ends are entries."""

    def listed(match: re.Match[str]) -> str:
        numbers = range(int(match["first"]), int(match["last"]) + 1)
        word = fold(match["word"] or "")
        if len(numbers) <= 1 or (word.isalpha() and word not in phrases("grammar.range")):
            return match[0]
        if len(numbers) > _LONGEST_RANGE and not has(
            "link", words(text[max(match.start() - OPENING, 0) : match.start()])
        ):
            return match[0]
        if len(numbers) > _LONGEST_LINKED_RANGE:
            is_ours = directory.lookup(match["prefix"] + match["first"])
            return f"[{match[0]}]({_NOWHERE})" if is_ours else match[0]
        names = [f"{match['prefix']}{number:0{len(match['first'])}}" for number in numbers]
        known = [name for name in names if directory.lookup(name)]
        return ", ".join(known) if names[0] in known and names[-1] in known else match[0]

    return _RANGE.sub(listed, text) if _SIGN_OF_RANGE.search(text) else text

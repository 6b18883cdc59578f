"""Build the search index of one charter, called its digest, from plain values that can be cached."""

from __future__ import annotations

import marshal
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from charter_hook.cache import Shelf, checksum, sealed
from charter_hook.charter.links.references import Directory, log_of
from charter_hook.charter.model import Entry, Kind, Status
from charter_hook.charter.parts.own_status import may_bind
from charter_hook.charter.text.vocabulary import has, listed
from charter_hook.charter.text.words import words
from charter_hook.errors import CharterError, NoEntries, nearest
from charter_hook.job import Job
from charter_hook.lookup.globs import declared_places, mentioned_places, pattern_of, ruled_globs
from charter_hook.lookup.match import DECLARED, IN_RULE, IN_TEXT, MENTIONED, SHORT_RULE
from charter_hook.lookup.postings import Postings, joined, packed, postings_of, values_in
from charter_hook.lookup.similarity import Similarity, dampings, entry_terms
from charter_hook.lookup.stale_summary import staleness, unchecked
from charter_hook.lookup.terms import Stems, split_words
from charter_hook.repo.citations import names_of
from charter_hook.repo.globs import needle, translate
from charter_hook.repo.targets import Target
from charter_hook.repo.workspace import Workspace
from charter_hook.settings import FILE_NAME
from charter_hook.summary.clauses import has_named_clauses, outline_of
from charter_hook.summary.entry_lines import EntryLines, Marks
from charter_hook.summary.escape import escaped, escaped_name
from charter_hook.summary.frame import MORE, ids_in, items_in
from charter_hook.summary.page import Line
from charter_hook.summary.quote import part_of

LONGEST_TITLE = 300  # characters
SAME_SUBJECT = 0.5  # the similarity from which a rejected option is shown with the decision most like it
ASIDE = 0.5  # the weight of a consequence or a note, beside a clause of the decision itself
_MOST_REJECTIONS = 1_000  # rejected options compared in this way, since each costs a search
_LISTS = ("damping", "names", "globs", "refers", "titles", "loaded", "errors", "misnamed")

_Scope = tuple[list[str], list[str], str]  # the places taken in, those left out, and the reason to give


def digest_of(workspace: Workspace, target: Target) -> tuple[dict[str, Any], bytes]:
    """Read a charter, and return its index and its packed cards (see `card_of`).

    A broken one gives an index with the error.
    """
    empty: dict[str, Any] = dict.fromkeys(_LISTS, ()) | {"terms": b"", "words": {}, "stale": None}
    try:
        return digest_of_job(Job(workspace, target, with_memo=True))
    except CharterError as error:
        if target.may_fail or (isinstance(error, NoEntries) and not target.is_chosen):
            return empty, Shelf.holding([])
        failure = error
    except OSError as error:
        failure = CharterError(error.strerror or str(error), "Check its permissions.", path=target.path)
    failed = {"errors": [failure.as_json()], "stale": unchecked(target.path, target.summary, failure)}
    return empty | failed, Shelf.holding([])


def digest_of_job(job: Job) -> tuple[dict[str, Any], bytes]:
    digest = CharterIndex(job)
    job.keep_memo()
    parts = {part: getattr(digest, part) for part in (*_LISTS, "terms", "words")} | {"stale": staleness(job)}
    return parts, Shelf.holding([sealed(marshal.dumps(card), at) for at, card in enumerate(digest.cards)])


@cache
def _vocabulary(name: str, *languages: str) -> list[str]:
    phrases = (phrase for code in languages for phrase, _ in listed(name, code))
    return sorted({word.lower() for phrase in phrases for word in split_words(phrase)})


@cache
def _chores() -> set[int]:
    """Return the terms of routine words, such as "commit". People ask in any language, whatever the charter's is."""
    return set(map(Stems("en", ()).__getitem__, _vocabulary("lookup", "") + _vocabulary("prose.common", "")))


def stop_words_of(language: str) -> list[str]:
    return _vocabulary("prose.common", "en", language) + _vocabulary("lookup.stop", "en", language)


class CharterIndex:
    """The search index of one charter: each entry's words, ids, paths and links. Entries are numbered by position."""

    def __init__(self, job: Job) -> None:
        self._charter = charter = job.charter
        self._positions = {entry.id: position for position, entry in enumerate(charter.entries)}
        linked = (id_ for entry in charter.entries for id_ in (*entry.superseded_by, *entry.amended_by))
        self._has_links_out = any(id_ not in self._positions for id_ in linked)
        language = charter.language or "en"
        stop_words = stop_words_of(language)
        self.words = {"stop": {language: stop_words}, "chores": _chores()}
        self.errors: list[dict[str, object]] = []
        self.misnamed: list[dict[str, object]] = []  # the errors under `governs`
        self.cards: list[dict[str, Any]] = []
        self.names: list[tuple[str, int, int]] = []  # a name, an entry that goes by it, and how
        self.globs: list[tuple[str, str, str, int, str]] = []  # needle, pattern, exceptions, entry and reason
        items = set(items_in(job.stored_summary or ""))
        self.loaded = sorted(map(checksum, items))
        marks, itemised = job.marks(job.lock), set(ids_in(job.stored_summary or ""))
        titled: dict[str, str] = {}  # the checksum of each item in which the summary gives at least the title
        self._stems, tables, lengths = Stems(language, stop_words), [], []
        for position, entry in enumerate(charter.entries):
            ways = EntryLines(entry, charter, own := marks.get(entry.id, Marks()))
            inputs = entry.as_json(), entry.text, entry.aliases, entry.written_id, ways.quoted.text, own, language
            card, names, scope, table, length = job.memo.recall(inputs, self._findings, ways, own)
            self.cards.append(card)
            tables.append(table)
            lengths.append(length)
            card |= {"entry": entry.text, "newer": changes_to(entry, own)}
            card |= {"in_summary": card["text"] in items, "links": self._links(ways)}
            card["links_out"] = self._links_out(entry)
            self.names += [(name, position, how) for name, how in names]
            self._declare_own(entry, position, *scope)
            if card["text"] and entry.id in itemised:
                lines = (line.text for line in ways.worded)
                titled[entry.id] = next((checksum(text) for text in lines if text in items), "")
        self._declare_settings(job.target.options.governs)
        binding = {entry.id for entry in may_bind(charter.entries)}
        self.titles = [  # most critical first
            (position, card["id"], card["status"], card["heading"], titled.get(card["id"], ""))
            for position in map(self._positions.__getitem__, self._ranked(job))
            if (card := self.cards[position])["id"] in binding
        ]
        self.terms, self.damping = joined(tables, range(len(tables))), dampings(lengths)
        self.refers = [card["links"].pop("refers", ()) for card in self.cards]
        self._link_rejections(tables)

    def _findings(
        self, ways: EntryLines, marks: Marks
    ) -> tuple[dict[str, Any], list[tuple[str, int]], _Scope, bytes, int]:
        """Index one entry. Return its card, its ids and paths, its scope, its search terms and their count."""
        entry, card = ways.entry, card_of(ways, marks)
        names, counts = [*names_of(entry), (f"is {entry.id.casefold()}", 0)], Counter[int]()
        if card["text"]:
            in_rule, counts = mentioned_places(card["text"]), entry_terms(self._stems, entry.title, entry.text)
            places = sorted(mentioned_places(entry.text) | in_rule)
            names += [(f"path {place}", IN_RULE if place in in_rule else IN_TEXT) for place in places]
        if card["text"] and (len(card["text"]) > SHORT_RULE or has_named_clauses(ways.rule)):
            card["outline"] = self._outline(ways, card["text"].split("\n"))
        return card, names, _scope_of(entry), packed(postings_of(0, counts)), counts.total()

    def _outline(self, ways: EntryLines, lines: list[str]) -> bytes:
        """Add each clause's weight and search terms to a rule's outline. It is packed, since few lookups need it."""
        if not (outline := outline_of(ways.entry, ways.rule)):
            return b""
        title = set(self._stems.terms(ways.entry.title))  # these words choose the record, and fit all of it
        terms = [set(self._stems.terms(" ".join(lines[slice(*own)]))) - title for own, *_ in outline["clauses"]]
        mean = sum(map(len, terms)) / len(terms) or 1
        sized = zip(map(len, terms), outline.pop("asides"), strict=True)
        weights = [(ASIDE if is_aside else 1) / (1 + size / mean) for size, is_aside in sized]
        return marshal.dumps(outline | {"weights": weights, "terms": list(map(packed, terms))})

    def _ranked(self, job: Job) -> Iterator[str]:
        ids = (*job.target.options.pin, *job.placed.order)
        return (id_ for id_ in dict.fromkeys(ids) if id_ in self._positions)

    def _link_rejections(self, tables: list[bytes]) -> None:
        similarity = Similarity(Postings(self.terms), self.damping, [self._stems])
        statuses = [card["status"] for card in self.cards]
        pairs = [(at, other) for at, others in enumerate(self.refers) for other in others]
        for rejection in [at for at, status in enumerate(statuses) if status == Status.REJECTED][:_MOST_REJECTIONS]:
            scores = similarity.to_terms(values_in(tables[rejection]), among=lambda at: statuses[at] == Status.ACCEPTED)
            if scores and scores[decision := max(scores, key=scores.__getitem__)] >= SAME_SUBJECT:
                pairs.append((decision, rejection))
        for pair in pairs:
            for decision, rejection in (pair, pair[::-1]):
                if statuses[rejection] == Status.REJECTED != statuses[decision]:
                    self.cards[decision]["links"].setdefault("rejected", []).append(rejection)

    def _links(self, ways: EntryLines) -> dict[str, list[int]]:
        """Return the positions of the entries that this one refers to, is amended by or was replaced by."""
        entry, position = ways.entry, self._positions[ways.entry.id]
        if entry.status is Status.SUPERSEDED:
            return {"successors": self._live([entry.id])}
        related = {"refers": entry.refers_to, "amend": ways.newer}
        return {name: [other for other in self._live(ids) if other != position] for name, ids in related.items() if ids}

    def _links_out(self, entry: Entry) -> list[tuple[str, str]]:
        """List the entries of other logs that replace or amend this one, as (charter or "" if the id names it, id)."""
        found, chain = [], [entry]
        for older in chain if self._has_links_out else ():
            ids = older.superseded_by if older.status is Status.SUPERSEDED else older.amended_by
            found += [link for link in self._charter.overridden_from.get(older.id, ()) if link[1] in ids]
            found += [("", id_) for id_ in ids if id_ not in self._positions and log_of(id_)]
            ended = (newer for newer in self._charter.among(ids) if newer.status is Status.SUPERSEDED)
            chain += [newer for newer in ended if newer not in chain]
        return found

    def _live(self, ids: Iterable[str]) -> list[int]:
        entries = (live for entry in self._charter.among(ids) for live in self._charter.successors(entry))
        return list(dict.fromkeys(self._positions[entry.id] for entry in entries))

    def _declare_own(self, entry: Entry, position: int, taken: list[str], left: list[str], reason: str) -> None:
        if entry.status is Status.SUPERSEDED:
            if taken and any(declared_places(newer)[0] for newer in self._charter.successors(entry)):
                return  # its successor has a scope of its own
        path = self._charter.path
        exceptions = "|".join(pattern_of(place, path) for place in left)
        self.globs += [(needle(p), pattern_of(p, path), exceptions, position, reason) for p in taken]

    def _declare_settings(self, governs: dict[str, list[str]]) -> None:
        directory = Directory(self._charter.entries) if governs else None
        for id_, globs in governs.items():
            if not directory or not (found := directory.lookup(id_)):
                cause = f"the id '{id_}' under `governs` is not in {self._charter.path}"
                remedy = nearest(id_, self._charter.by_id) + "Correct or remove it; `charter-hook list` shows the ids."
                self.misnamed.append(CharterError(cause, remedy, path=FILE_NAME).as_json())
                continue
            globs = [glob.replace("\\", "/") for glob in globs]
            exceptions = "|".join(translate(glob[1:]) for glob in globs if glob.startswith("!"))
            for glob in (glob for glob in globs if not glob.startswith("!")):
                self.globs.append((needle(glob), translate(glob), exceptions, self._positions[found[0].id], DECLARED))


def _scope_of(entry: Entry) -> _Scope:
    taken, left = declared_places(entry)
    if taken or entry.status is Status.SUPERSEDED:
        return taken, left, DECLARED
    taken, denied = ruled_globs(entry)
    return taken, left + denied, MENTIONED


def card_of(ways: EntryLines, marks: Marks) -> dict[str, Any]:
    """Return an entry's card: all that is needed to print it without reading its charter again.

    The card's `text` is the rule as a summary quotes it, and is empty for a superseded entry.
    """
    entry = ways.entry
    text = "" if entry.status is Status.SUPERSEDED else ways.quoted.text
    part = part_of(entry, marks.restore) if len(text) > SHORT_RULE else None
    return {
        **entry.as_json(),
        "status": entry.status.value,
        "names": (entry.written_id, entry.aliases),
        "text": text,
        "part": ways.quoted._replace(passage=part).text if part else "",
        "outline": b"",
        "heading": _heading(entry, ways.quoted) if text else "",
    }


def changes_to(entry: Entry, marks: Marks) -> list[tuple[str, str]]:
    """List the entries that changed this one, as pairs such as ("D-9", "replaced by D-9")."""
    stated = (("replaced", entry.superseded_by), ("amended", entry.amended_by))
    return [(id_, f"{verb} by {id_}") for verb, ids in stated for id_ in ids] + marks.in_words()


def _heading(entry: Entry, quoted: Line) -> str:
    """Format the entry's line in a list of titles.

    A title that is only the start of the rule is marked as cut short.
    """
    title = " ".join(entry.title.split())
    shown = title if len(title) <= LONGEST_TITLE else title[:LONGEST_TITLE].rpartition(" ")[0] or title[:LONGEST_TITLE]
    notes = {Status.REJECTED: ["[rejected]"], Status.PROPOSED: ["[proposal]"]}.get(entry.status, [])
    if shown != title or not entry.titled:
        rest = words(" ".join(quoted.passage.excerpts if quoted.passage else ()))[len(words(shown)) :]
        limited = has("prose.limit", rest) or any(field.kind is Kind.EXCEPTION for field in entry.fields)
        shown += " [… with conditions]" if limited else f" {MORE}" if rest else ""
    return " ".join(filter(None, (f"- {escaped_name(entry.id)}:", *notes, escaped(shown), quoted.marks)))

"""Score and order the entries for a query: by declared paths, cited ids, mentioned paths and shared words."""

from __future__ import annotations

from collections import Counter
from functools import cache

from charter_hook.charter.filenames import is_generated
from charter_hook.lookup.index import binding
from charter_hook.lookup.match import CITED, DECLARED, IN_RULE, MENTIONED, SIMILAR
from charter_hook.repo.globs import matches
from charter_hook.repo.source import MOST_BYTES, Source

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

    from charter_hook.lookup.index import Index
    from charter_hook.lookup.query import Query

# Scores are on the scale of `Similarity`, where a sure best match has 1.
# LINKED and `similarity.PASSAGE` earn their place: without the two, `for` finds 73% of the decisions that the files of
# five public repositories cite among its first five, and with them 76%.
GATE = 0.5  # a guess is shown without `--limit` only from this score up, since a wrong one wastes context
NEAR_BEST = 0.7  # for a file, whose many words match much, a guess also needs this share of the best score
MOST_MENTIONED, MOST_SIMILAR = 3, 3  # guesses shown without `--limit`; newly written text allows one more
BESIDE_ADDED = 0.5  # weight of the file and the request beside newly written text, which says more
LINKED = 0.15  # the share of its score that an entry passes on to one that it refers to
NAMED = 0.15  # added if the entry names the file, or its folder
BESIDE = 0.5  # added if all the other files in the folder cite the entry; doubled for a new or empty file
ELSEWHERE = 0.5  # factor for a charter in another part of the repository, which seldom governs the file
FEW = 2  # if more entries than this name a file, only the best is offered whatever its score
_LEADERS = 20
_FIRST_WORDS = 200  # characters of a rule that say what it is about
_MOST_NAMESAKES = 3  # entries given for one cited id, if equally close charters share it


class Scoring:
    """The score of every entry for one query, and the reason why each matched."""

    def __init__(self, index: Index, query: Query) -> None:
        self._index = index
        path, source = query.path, query.source
        self.declared: dict[int, None] = {}
        self.cited: dict[int, None] = {}
        self.cited_at: dict[int, list[tuple[str, int, int]]] = {}  # see `Match`
        self.mentioned: set[int] = set()
        self.beside: set[int] = set()
        self.scores: dict[int, float] = {}
        self.asked: list[dict[int, float]] = []  # the weighted terms of the new text, the file and the request
        self._named: set[int] = set()  # the mentions that are offered whatever their score
        self._near_best = NEAR_BEST if path else GATE
        self._most_similar = MOST_SIMILAR + 1 if query.added.text else MOST_SIMILAR
        if path:
            self._add_globs(path, source.path)
        if is_generated(path) or any(f"{path}/".startswith(f"{charter}/") for charter, _ in index.charters):
            return  # a charter cites and resembles all its own rules
        self._depths = [index.depth_above(charter, path) if path else 0 for charter, _ in index.charters]
        self._add_likeness(query)
        self._add_links()
        if path:
            self._add_mentions(path)
        if max(self._depths, default=0) >= 0 > min(self._depths, default=0):
            for entry in self.scores:
                self.scores[entry] *= ELSEWHERE if self._depths[index.charter_of(entry)] < 0 else 1
        self._add_citations(query.added, source if path else Source("request.md", query.words[:MOST_BYTES]))
        self._add_neighbours(query.beside, 1 if source.text else 2)

    def ranked(self) -> Iterator[tuple[int, str, bool]]:
        """Yield (entry, reason, is strong), best first. Only strong matches are shown when no `--limit` is given."""
        for reason, entries in ((DECLARED, self.declared), (CITED, self.cited)):
            yield from ((entry, reason, True) for entry in self._best_first(entries))
        inferred = [e for e in self._best_first(self.scores) if e not in self.declared and e not in self.cited]
        floor = max(GATE, self._near_best * max(self.scores.values(), default=0))
        named = [entry for entry in inferred if entry in self._named][:MOST_MENTIONED]
        alike = [e for e in inferred if self.scores[e] >= floor and e not in named][: self._most_similar]
        for entry in dict.fromkeys([*named, *alike, *inferred]):
            yield entry, MENTIONED if entry in self.mentioned else SIMILAR, entry in named or entry in alike

    def _best_first(self, entries: Iterable[int]) -> list[int]:
        if entries is self.scores:  # thousands, and each has a score
            return sorted(entries, key=self.scores.__getitem__, reverse=True)
        return sorted(entries, key=lambda entry: -self.scores.get(entry, 0))

    def _gain(self, entry: int, score: float) -> None:
        self.scores[entry] = self.scores.get(entry, 0) + score

    def _add_globs(self, *paths: str) -> None:
        for path in dict.fromkeys(paths):
            for needle, pattern, exceptions, entry, reason in self._index.globs:
                if needle in path and matches(pattern, path) and not (exceptions and matches(exceptions, path)):
                    if reason == DECLARED:
                        self.declared[entry] = None
                    else:
                        self.mentioned.add(entry)
                        self._named.add(entry)

    def _add_likeness(self, query: Query) -> None:
        similarity = self._index.similarity
        context = BESIDE_ADDED if query.added.text else 1
        request = Counter(similarity.terms(query.words)) if query.words else query.request
        if query.added.text:
            self._add_scores(similarity.to_file(query.added), 1)
        if query.path:
            scores = similarity.to_file(query.source)
            is_prose = similarity.is_prose(query.source)
            self._add_scores(self._on_the_subject(query.source, scores) if is_prose else scores, context)
        if request:
            self._add_scores(similarity.to_terms(request), context)

    def _on_the_subject(self, document: Source, scores: dict[int, float]) -> dict[int, float]:
        """Keep the entries that share enough phrases with a document, or are about its name.

        "Use the MIT licence" is about LICENSE. Single words are no sign: any two pieces of prose share some.
        """
        similarity, kept = self._index.similarity, {}
        name = similarity.subject_words(document.path.rpartition("/")[2].partition(".")[0])
        phrases = similarity.by_phrases(document.text)
        for entry in sorted(scores, key=scores.__getitem__, reverse=True)[:_LEADERS]:
            card = self._index.card(entry)
            is_about = name and name <= similarity.subject_words(f"{card['title']} {card['text'][:_FIRST_WORDS]}")
            if is_about or phrases.get(entry, 0) >= GATE:
                kept[entry] = scores[entry]
        for entry, *_, title, _ in binding(self._index) if name else ():
            if all(root in title.lower() for root in name) and name <= similarity.subject_words(title):
                kept[entry] = max(scores.get(entry, 0), GATE)  # though it may spell the word in another way
        return kept

    def _add_scores(self, scores: dict[int, float], weight: float) -> None:
        self.asked.append(self._index.similarity.asked)
        for entry, score in scores.items():
            self._gain(entry, weight * score)

    def _add_links(self) -> None:
        passed: dict[int, float] = {}
        for entry in self._best_first(self.scores)[:_LEADERS]:
            linked = self._index.refers[entry]
            for other in linked:
                passed[other] = max(passed.get(other, 0), LINKED * self.scores[entry] / len(linked) ** 0.5)
        for entry, score in passed.items():
            self._gain(entry, score)

    def _add_mentions(self, path: str) -> None:
        """Raise the score of entries that name this file or a folder above it. `api/a.py` names `src/api/a.py`."""
        parts, gains = path.split("/"), dict.fromkeys(self._named, NAMED)
        for end in range(len(parts), max(len(parts) - 10, 0), -1):
            for start in range(end):
                is_file = end == len(parts)
                place = "/".join(parts[start:end]) + ("" if is_file else "/")
                naming = self._index.names.get(f"path {place}")
                vague = place in self._index.vague and place != path
                if not vague or (not is_file and end == len(parts) - 1):
                    gains |= {entry: max(gains.get(entry, 0), NAMED / len(naming) ** 0.5) for entry in naming}
                if not vague:
                    self.mentioned.update(naming)
                    telling = self._best_first(entry for entry, how in naming.items() if is_file or how == IN_RULE)
                    self._named.update(telling if len(naming) <= FEW else telling[:1] if is_file else ())
        for entry, gain in gains.items():
            self._gain(entry, gain)

    def _add_citations(self, added: Source, source: Source) -> None:
        """Note where each id is cited. The new text comes first, so that its clauses get room before the file's."""
        nearest = cache(lambda *entries: self._nearest([entries]))
        for each in (added, source):
            for at, id_, entries in self._index.citations.places(each):
                for entry in nearest(*entries) if entries else ():
                    self.cited_at.setdefault(entry, []).append((each.text, at, at + len(id_)))
                    if each is source:  # of a change that only deletes, `added` holds the deleted lines
                        self.cited[entry] = None
        self.cited |= self._nearest(self._index.citations.by_name(source))

    def _add_neighbours(self, sources: Sequence[Source], weight: int) -> None:
        citing = Counter(entry for source in sources for entry in self._nearest(self._index.citations.by_id(source)))
        for cited, count in citing.items():
            for entry in self._index.live(cited):
                self.beside.add(entry)
                self._gain(entry, weight * BESIDE * count / (len(sources) + 1))

    def _nearest(self, citations: Iterable[Sequence[int]]) -> dict[int, None]:
        """Resolve cited ids to entries. If several charters have the id, take the charter closest above the file."""
        found: dict[int, None] = {}
        for entries in citations:
            depths = {entry: self._depths[self._index.charter_of(entry)] for entry in entries}
            deepest = max(depths.values())
            closest = (entry for entry, depth in depths.items() if depth == deepest)
            found |= dict.fromkeys(self._best_first(closest)[:_MOST_NAMESAKES])
        return found

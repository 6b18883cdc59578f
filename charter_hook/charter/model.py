"""Define the data that a charter is read into, whatever its format: entries, fields, statuses and notices."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple


class Status(StrEnum):
    ACCEPTED = "accepted"
    REJECTED = "rejected"
    PROPOSED = "proposed"
    SUPERSEDED = "superseded"


class Kind(StrEnum):
    """Say what a field of an entry holds, such as its decision or its status. `text/languages/` lists the labels."""

    BODY = "body"  # no label
    OTHER = "other"  # a label that we don't know
    DECISION = "decision"
    EXCEPTION = "exception"
    CONSEQUENCE = "consequence"
    AMENDMENT = "amendment"
    SCOPE = "scope"
    CONTEXT = "context"
    ALTERNATIVES = "alternatives"
    METADATA = "metadata"
    FILES = "files"
    ID = "id"
    TITLE = "title"
    DATE = "date"
    STATUS = "status"
    LINK = "link"


SUBJECTS = frozenset({Kind.OTHER, Kind.EXCEPTION, Kind.AMENDMENT})  # such a heading says what its subsections are about
EXPLANATION = frozenset({Kind.CONTEXT, Kind.ALTERNATIVES})
BOOKKEEPING = frozenset({Kind.METADATA, Kind.FILES, Kind.ID, Kind.TITLE, Kind.DATE, Kind.STATUS, Kind.LINK})


class Form(StrEnum):
    TEXT = "text"
    HEADING = "heading"
    CODE = "code"
    TABLE = "table"


class Row(NamedTuple):
    line: int
    cells: tuple[str, ...]


class Block(NamedTuple):
    """Hold one paragraph, heading, code block or table. Lists are not nested: `depth` and `marker` describe them."""

    form: Form
    text: str
    line: int
    end: int = 0
    depth: int = 0  # how many list items enclose it
    marker: str = ""  # "-" or "3." on the first block of an item
    level: int = 0  # of a heading
    key: str = ""  # of a value in a YAML or JSON mapping
    rows: tuple[Row, ...] = ()  # of a table, header first

    @property
    def outer_depth(self) -> int:
        """Count the list items that enclose this block, leaving out the item that it starts."""
        return self.depth - 1 if self.marker else self.depth


@dataclass(slots=True)
class Field:
    kind: Kind
    label: str  # as written, or empty
    blocks: list[Block]
    line: int
    continues: bool = False  # it only follows a labelled paragraph, so its kind is a guess
    index_row: tuple[str, int] | None = None  # the file and line, where a folder's index page says it for the entry
    nesting: int = 0  # if its label is a heading: 1, and 1 more for each heading above it that names a subject
    in_decision: bool = False  # it stands under a heading such as "Decision", and under none such as "Rationale"

    @property
    def text(self) -> str:
        return "\n\n".join(block.text for block in self.blocks)


class Notice(NamedTuple):
    """Warn the user of a part of the charter that was not read, or not understood."""

    source: str
    line: int
    kind: str
    message: str  # what was seen, what was made of it, and the setting that would settle it
    about: tuple[str, ...] = ()  # the ids of the entries that it concerns
    dismiss: tuple[str, ...] = ()  # the names that hide it when listed under `dismiss`; empty if it can't be hidden

    def __str__(self) -> str:
        return f"{self.source}:{self.line}: {self.message}"


class Aspect(StrEnum):
    BOUNDS = "bounds"
    STATUS = "status"
    LINK = "link"


class Reason(NamedTuple):
    """Record why an entry got its boundaries, its status or a link, so that `why` can explain it."""

    aspect: Aspect
    rule: str  # in words for the user, such as "its heading starts with an id"
    source: str
    line: int  # of the evidence


class Correction(NamedTuple):
    """Hold the user's overrides for one entry, from `corrections`. None leaves a value as it was read."""

    line: int  # in the settings
    status: Status | None = None
    superseded_by: tuple[str, ...] | None = None
    amended_by: tuple[str, ...] | None = None
    ignore: bool = False

    @property
    def gives_status(self) -> bool:
        return bool(self.status or self.superseded_by)


@dataclass(slots=True, weakref_slot=True, eq=False)
class Entry:
    """Hold one decision. A format's reader fills the fields above `id`, and `read_charter` fills the rest."""

    source: str
    line: int
    text: str  # the whole entry, for people and models to read
    fields: list[Field]
    written_id: str = ""
    heading: str = ""  # a title that stands apart from the fields
    date: str = ""  # ISO, or empty
    section: str = ""
    aliases: list[str] = field(default_factory=list)  # file names and anchors that links may use
    status_notes: list[Field] = field(default_factory=list)  # from its heading, or an index
    section_status: Status | None = None
    ended_in_index: tuple[str, int] | None = None  # the row that calls it superseded, though it has its own status
    struck: bool = False
    counted: bool = False  # its id is only a position in a list, and may start again in the next list

    id: str = ""
    title: str = ""
    titled: bool = True  # False where the title is only the first sentence
    status: Status = Status.ACCEPTED
    status_word: str = ""  # the word that gave the status, where one did
    doubtful: bool = False  # it is kept in force, but a notice gives a sign that it may not be
    reversed_rejection: bool = False
    superseded_by: list[str] = field(default_factory=list)
    amended_by: list[str] = field(default_factory=list)
    refers_to: list[str] = field(default_factory=list)
    # The inherited entries that it changes: an id such as org:ADR-12, whether it replaces all of it, and the line.
    overrides: list[tuple[str, bool, int]] = field(default_factory=list)
    reasons: list[Reason] = field(default_factory=list)
    correction: Correction | None = None  # already applied to the rest

    def because(self, aspect: Aspect, rule: str, line: int = 0, source: str = "") -> None:
        """Record a reason for `why` to show. It points at the entry's first line, unless another is given."""
        self.reasons.append(Reason(aspect, rule, source or self.source, line or self.line))

    def settle(self, status: Status, rule: str, line: int = 0, source: str = "") -> None:
        """Set the entry's status, and record why, replacing any earlier reason for its status."""
        self.status = status
        self.reasons = [reason for reason in self.reasons if reason.aspect is not Aspect.STATUS]
        self.because(Aspect.STATUS, rule, line, source)

    def as_json(self) -> dict[str, object]:
        keys = ("id", "title", "status", "doubtful", "source", "line", "superseded_by", "amended_by")
        return {key: getattr(self, key) for key in keys}


@dataclass(slots=True)
class Charter:
    path: str
    entries: list[Entry]
    notices: list[Notice]
    language: str  # empty where the vocabulary has none that fits
    ignored: list[Entry] = field(default_factory=list)  # what a correction says is no entry
    # For an inherited entry, the local ones that replace or amend it, each as its charter's path and its id.
    overridden_from: dict[str, list[tuple[str, str]]] = field(default_factory=dict)
    by_id: dict[str, Entry] = field(init=False)
    _successors: dict[Entry, list[Entry]] = field(init=False, default_factory=dict, repr=False, compare=False)

    def __post_init__(self) -> None:
        self.by_id = {entry.id: entry for entry in self.entries}

    def among(self, ids: Iterable[str]) -> list[Entry]:
        """Return the entries with these ids, skipping an id that belongs to another log."""
        return [self.by_id[id_] for id_ in ids if id_ in self.by_id]

    def successors(self, entry: Entry) -> list[Entry]:
        """Return the live entries that replaced an entry, following chains. If it is not superseded, return itself."""
        heirs, pending = self._successors, [(entry, False)]  # each answer is kept, so a chain is walked once
        while pending:
            link, is_ready = pending.pop()
            newer = self.among(link.superseded_by)
            if is_ready:
                heirs[link] = list(dict.fromkeys([*heirs[link], *(heir for each in newer for heir in heirs[each])]))
            elif link not in heirs:
                heirs[link] = [] if link.status is Status.SUPERSEDED else [link]
                pending += [(link, True), *((each, False) for each in newer)]
        return list(heirs[entry])


class Hints(NamedTuple):
    """Hold the user's settings that affect how a charter is read, such as their own status words."""

    statuses: Mapping[str, str] = {}
    fields: Mapping[str, str] = {}
    entries: tuple[str, ...] = ()  # "h1" to "h6", "bullet", "row"
    corrections: Mapping[str, Correction] = {}
    dismiss: tuple[str, ...] = ()
    # Given an id, and the entries that share it with the id that each would get instead: those that may keep it.
    first_holders: Callable[[str, Mapping[Entry, str]], list[Entry]] | None = None

"""Read one file as one architecture decision record, in the style of Nygard, adr-tools, MADR or log4brains."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import PurePosixPath

from charter_hook.charter.entries.context import (
    GLANCE,
    LABEL_WORDS,
    MAJORITY,
    SHORT_LINE,
    Reading,
    apply_head,
    text_field,
)
from charter_hook.charter.entries.data import front_matter_fields
from charter_hook.charter.entries.markdown import find_entries
from charter_hook.charter.formats._blocks import attach_footnotes, parse_blocks, split_front_matter, take_footnotes
from charter_hook.charter.model import BOOKKEEPING, EXPLANATION, Aspect, Block, Entry, Field, Form, Kind
from charter_hook.charter.parts.heads import HeadReader
from charter_hook.charter.parts.ids import key_of
from charter_hook.charter.parts.unlabelled_status import take_banner
from charter_hook.charter.text import inline
from charter_hook.charter.text.vocabulary import has
from charter_hook.charter.text.words import words
from charter_hook.errors import CharterError

_DATED_NAME = re.compile(r"(?:[A-Za-z]{1,8}[-_])?((?:19|20)\d\d)[-_.]?(0[1-9]|1[0-2])(?:[-_.]?([0-3]\d))?(?!\d{1,3}\D)")
_NUMBERED_NAME = re.compile(
    r"(?:[A-Za-z]{1,10}(?:[-_][A-Za-z]{1,10})?[-_ ]?|(?:[A-Za-z]{1,10}[-_]){3}(?=0))??\d{1,6}[a-z]?(?![A-Za-z0-9])"
)
_TIGHT_TITLE = re.compile(r"\A(\n*#)(?=\d+[.:] |[A-Z][^#\n]*\n)")
_BANNER_FIELDS = 3  # a status without a label stands near the top
FRONT_PAGES = frozenset({"readme", "index", "_index"})
_NOT_RECORDS = frozenset(
    {"contributing", "summary", "toc", "changelog", "license", "agents", "claude", "gemini", "_sidebar"}
)
_TEMPLATE = re.compile(
    r"(?:[a-z_-]+(?=0+[\W_]))?"  # any prefix before the number zero, as in ODH-ADR-0000-template
    r"(?:m?adr|decisions?|records?|architectur(?:e|al)|log|asciidoc|adoc|[\dxn\W_])*"
    r"(?:template|plantilla|vorlage|modele|modelo)s?(?P<rest>[\W_].*)?"
)


def record_names(
    sources: Sequence[str], folder: str, decides: Callable[[str], bool]
) -> Iterator[tuple[str, str | None]]:
    """Yield each file of a folder of records with the file or folder name that gives its id, or None for an attachment.

    Indexes and templates are left out. `decides` tells a record from an attachment: whether it states a status or a
    decision.
    """
    paths = [PurePosixPath(source) for source in sorted(sources)]
    siblings = defaultdict(list)
    for path in paths:
        siblings[path.parent].append(path)
    mains = {
        parent: main
        for parent, files in siblings.items()
        if parent != PurePosixPath(folder) and (main := _main_file(parent, files, decides))
    }
    for path in paths:
        home = next((parent for parent in path.parents if parent in mains), None)
        if home and path == mains[home]:
            yield str(path), path.stem if is_serial(path.stem) else home.name
        elif not _is_boilerplate(path.stem.split(".")[0].lower()):
            yield str(path), None if home else path.stem


def _main_file(
    folder: PurePosixPath, files: Sequence[PurePosixPath], decides: Callable[[str], bool]
) -> PurePosixPath | None:
    """Pick the file that is the record in a subfolder such as `0007-cache/`. The others are its attachments."""
    if not is_serial(folder.name):
        return None
    serials = [file for file in files if is_serial(file.stem)]
    fronts = [file for file in files if file.stem.lower() in (*FRONT_PAGES, "adr", "decision")]
    if serials:
        is_titled = any(map(str.isalpha, folder.name))  # unlike a year's folder
        if fronts and is_titled and decides(str(fronts[0])) and not any(decides(str(file)) for file in serials):
            return fronts[0]
        numbers = [re.findall(r"\d+", name)[:1] for name in (folder.name, serials[0].stem)]
        return serials[0] if len(serials) == 1 and numbers[0] == numbers[1] else None
    return fronts[0] if fronts else files[0] if len(files) == 1 else None


def _is_boilerplate(stem: str) -> bool:
    if stem in FRONT_PAGES or stem in _NOT_RECORDS:
        return True
    # "0007-template" is a record, unless its title is a placeholder. "0000-template" and "adr-template-2" are not.
    template = _TEMPLATE.fullmatch(stem[:GLANCE])
    return bool(template and not re.search("[1-8]", stem.removesuffix(template["rest"] or "")))


def is_serial(name: str) -> bool:
    return bool(_DATED_NAME.match(name) or _NUMBERED_NAME.match(name))


def name_entry(entry: Entry, name: str) -> Entry:
    """Set a record's id from its file name, such as `0007`. If its title says `ADR-7`, keep that spelling."""
    entry.aliases.append(name)
    if " " in name and is_serial(former := name.partition(" ")[2]):
        entry.aliases.append(former)  # links still use the name from before "superseded " was put in front
    if dated := _DATED_NAME.match(name):
        slug = name[dated.end() :].lstrip("-_")
        entry.aliases += [slug] if "-" in slug else []  # with no number, the record is cited as `poll-for-stock`
        entry.date = entry.date or "-".join(filter(None, dated.groups()))
    elif numbered := _NUMBERED_NAME.match(name):
        in_name, in_title = key_of(numbered[0]), key_of(entry.written_id)
        if not (in_name and in_title and in_title.prefix and in_title.number == in_name.number):
            entry.aliases += [entry.written_id] if in_title and in_title.prefix else []
            entry.written_id = numbered[0]
    return entry


def read_record(text: str, source: str, name: str, reading: Reading, *, among_serials: bool) -> list[Entry]:
    front, body = split_front_matter(text)
    written = parse_blocks(
        body if "\n# " in body else _TIGHT_TITLE.sub(r"\1 ", body), source, reading.unread_in(source)
    )
    blocks, footnotes = take_footnotes(written)
    titles = [block for block in blocks if block.form is Form.HEADING]
    title = titles[0] if titles and not _is_label(titles[0], titles, reading) else None
    banner, content = take_banner([block for block in blocks if block is not title], reading.statuses)
    fields = _front_fields(front, source, reading) + reading.fields.split(content)
    kinds = [field.kind for field in fields if field.label]
    is_record = Kind.STATUS in kinds or (Kind.DECISION in kinds and bool(EXPLANATION & set(kinds)))
    numbered = is_serial(name) and not _DATED_NAME.match(name)
    if not numbered and (not is_record or kinds.count(Kind.DECISION) > 1):
        told = len(reading.notices)
        several = find_entries(written, body, source, reading)
        marked = sum(bool(e.date or (e.written_id and not e.counted)) for e in several)
        if marked > max(1, len(several) * MAJORITY if among_serials else 0):  # a review only cites a few ids
            return several  # a month's or an area's log, filed in the folder
        del reading.notices[told:]
    if is_serial(name) and (fields or title):
        rule = "it is a file with a number or a date in its name, in a folder of records"
    elif is_record:
        rule = "it is a file with a status, or a decision and its reasons, in a folder of records"
    elif title and not among_serials:
        rule = "it is a file with a title, in a folder whose records have no numbers"
    else:
        return []
    named = next((field.text for field in fields if field.kind is Kind.TITLE), "")
    head = HeadReader(reading.statuses).heading(title.text if title else named)
    if head.is_template:
        return []
    entry = Entry(source, title.line if title and not front else 1, text.strip(), fields, heading=head.text)
    entry.because(Aspect.BOUNDS, rule)
    if "\\" in front:  # the fields hold what its escapes stand for
        decoded = (f"{field.label}: {field.text}" for field in _front_fields(front, source, reading))
        entry.text = "\n".join([*decoded, "", body.strip()])
    if not head.text or (named and has("heading.log", words(head.text)) and len(words(head.text)) <= LABEL_WORDS):
        entry.heading = HeadReader(reading.statuses).heading(named).text
    for field in fields:
        field.kind = Kind.METADATA if field.kind is Kind.TITLE and field.line <= front.count("\n") else field.kind
    _banner(entry, reading)
    head.notes += banner
    attach_footnotes([entry], footnotes)
    return [name_entry(apply_head(entry, head), name)]


def _is_label(first: Block, titles: Sequence[Block], reading: Reading) -> bool:
    """Tell whether the first heading is a field such as "Context" and no title, as when front matter has the title."""
    has_peers = any(other.level <= first.level for other in titles[1:])
    return bool(reading.labels.kind(inline.plain(first.text))) and (first.level > 1 or has_peers)


def _front_fields(front: str, source: str, reading: Reading) -> list[Field]:
    try:
        fields = front_matter_fields(front, source, reading) if front else []
    except CharterError:
        # Front matter is often not valid YAML (`title: A: b`), and its lines are plain enough.
        fields = [
            text_field(reading.labels.kind(pair[1]) or Kind.OTHER, pair[1], pair[2].strip(" \"'"), number)
            for number, line in enumerate(front.split("\n"), 1)
            if (pair := re.fullmatch(r"([\w-]+):(.*)", line))
        ]
    for field in fields:
        if field.kind not in BOOKKEEPING and field.kind is not Kind.SCOPE and field.label.lower() != "decision":
            field.kind = Kind.METADATA
    return fields


def _banner(entry: Entry, reading: Reading) -> None:
    """Treat a lone word such as "Accepted" near the top of a record as its status, although it has no label."""
    for field in entry.fields[:_BANNER_FIELDS]:
        if field.kind is Kind.BODY and len(field.blocks) == 1 and len(field.text) < SHORT_LINE:
            said = reading.statuses.opening(field.text)
            if said and not said[1]:
                field.kind = Kind.STATUS

"""Choose the fields of an entry to quote: all but its explanations and bookkeeping, unless those hold a condition."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import takewhile, zip_longest

from charter_hook.charter.model import BOOKKEEPING, EXPLANATION, SUBJECTS, Block, Entry, Field, Form, Kind
from charter_hook.charter.parts.titles import stating_field
from charter_hook.charter.text import inline
from charter_hook.charter.text.dates import first_date, undated
from charter_hook.charter.text.sentences import sentences
from charter_hook.charter.text.vocabulary import any_of, has, phrases
from charter_hook.charter.text.words import OPENING, PASSAGE, Words, words

_SHOUTED_RULE = re.compile(rf"\b{any_of('spelling.shouted')}\b")
_SIGNS = ("prose.exception", "condition.alone", "condition.of_self", "condition.applies")
_NEAR = 5  # words between a verb and the word that limits it, as in "applies to orders from the web only"
_LONG_PARAGRAPH = 400  # characters; a longer one is mostly a story, and costs the room of a whole decision
_LINK_OR_ID = re.compile(r"\[[^][]*\]\([^()]*\)|\S*\d\S*")
_OPTION_NAME = re.compile(r'["“](.+?)["”]|([^,.:]+)')
_LINK_OR_HANDLE = re.compile(r"\[[^][]*\]\([^()]*\)|<?https?://\S+|(?<!\S)@[\w/-]+")
_HEADER_KINDS = BOOKKEEPING | {Kind.BODY, Kind.OTHER, Kind.SCOPE}
_NAME_WORDS = 6  # a longer value is a sentence, and not the name of a person or team
_REMARK = 3  # words beyond its status and links that make a status field worth quoting


def kept_fields(entry: Entry, restored: Collection[str] = ()) -> list[Field]:
    """Return the fields of an entry to quote. `restored` names omitted fields that the reviewer wants quoted too."""
    stating = stating_field(entry)
    wanted = {words(label) for label in restored}
    chosen = _chosen_option(entry)
    kept, remarks, stated, restoring = [], [], False, False
    header = _header(entry)
    for field in entry.fields:
        stated = stated or field is stating
        is_wanted = words(field.label) in wanted or _is_a_point(field)
        restoring = is_wanted if field.label else restoring and field.continues
        if field.kind is Kind.CONSEQUENCE and field is not stating:
            kept.append(_without_praise(field))
        elif id(field) in header and field.kind is not Kind.SCOPE:
            kept.append(replace(field, blocks=[b for b in field.blocks if not _is_bookkeeping(b, field.label)]))
        elif field is stating or restoring or not is_dropped(field):
            kept.append(field)
        elif field.kind in (Kind.STATUS, Kind.LINK):
            remarks += [field] if _has_remark(field) else []
        elif field.kind is Kind.ALTERNATIVES and not field.continues:
            remarks += _description_of(chosen, field)
        elif field.continues and (stating is None or (stated and has("prose.binding", words(field.text)))):
            kept.append(field)
        elif field.kind is Kind.CONTEXT or (stated and field.kind is not Kind.TITLE) or stating is None:
            if blocks := conditions_in(field.blocks):
                # A condition from the context goes after the rule, so that the quote opens with what was decided.
                (kept if stated else remarks).append(replace(field, blocks=blocks))
    return _with_headings(kept, entry) + remarks


def _with_headings(kept: list[Field], entry: Entry) -> list[Field]:
    """Make text of each heading such as "On Windows" that has only labelled paragraphs or subsections under it."""
    quoted, above, leading = {field.line for field in kept if field.blocks}, list[Field](), set[int]()
    for field in entry.fields:
        if field.nesting:
            above = [*(each for each in above if each.nesting < field.nesting), field]
        if field.line in quoted:
            leading.update(each.line for each in above if each.line < field.line)
    return [
        replace(field, label="", blocks=[Block(Form.HEADING, field.label, field.line, field.line)])
        if field.line in leading and not field.blocks and field.kind in SUBJECTS
        else field
        for field in kept
    ]


def _is_a_point(field: Field) -> bool:
    """Recognise a point of the decision whose label would elsewhere be context or metadata, as "Trigger:" would."""
    return field.in_decision and is_dropped(field) and bool(phrases("prose.topic").at(words(field.label)))


def is_dropped(field: Field) -> bool:
    return field.kind in EXPLANATION or field.kind in BOOKKEEPING


def _without_praise(field: Field) -> Field:
    """Drop MADR's "Good, because ..." bullets from the consequences, unless they hold a rule such as "must"."""

    def is_praise(block: Block, following: Block | None) -> bool:
        said = words(block.text)
        childless = following is None or following.outer_depth < block.depth
        binds = has("prose.binding", said) or has("prose.limit", said) or has("choice.advice", said)
        return bool(block.marker and phrases("choice.praise").at(said)) and childless and not binds

    pairs = zip_longest(field.blocks, field.blocks[1:])
    return replace(field, blocks=[block for block, following in pairs if not is_praise(block, following)])


def _chosen_option(entry: Entry) -> Words:
    for field in entry.fields:
        if field.kind is Kind.DECISION and has("choice.label", words(field.label)):
            name = _OPTION_NAME.match(inline.plain(field.text[:PASSAGE]))
            return words(name[1] or name[2]) if name else ()
    return ()


def _description_of(option: Words, field: Field) -> list[Field]:
    """Return the description of the chosen option, from a MADR record's list of options or the option's section."""
    if not option:
        return []
    if words(field.label)[: len(option)] == option:
        blocks = list(
            takewhile(lambda block: not phrases("choice.verdict").at(words(block.text[:OPENING])), field.blocks)
        )
        return [replace(field, blocks=blocks)] if blocks else []
    item: list[Block] = []
    for block in field.blocks:
        if item and block.outer_depth < item[0].depth:
            break
        if item or (block.marker and words(inline.unlinked(block.text[:PASSAGE]))[: len(option)] == option):
            item.append(block)
    says_more = sum(len(words(inline.unlinked(block.text))) for block in item) > len(option) + _REMARK
    return [replace(field, label="", blocks=item)] if says_more else []


@lru_cache(maxsize=256)  # most entries have the same status line
def beyond_bookkeeping(text: str) -> Words:
    """Return the words of a text that are not statuses, links, ids or dates."""
    said = words(_LINK_OR_ID.sub(" ", undated(inline.unstruck(text))))
    for name in ("link", "status", "grammar.filler"):
        said = phrases(name).without(said)
    return said


def _has_remark(field: Field) -> bool:
    """Tell whether a status is worth quoting, as "Accepted for the app only" is and "Accepted, amends D-3" is not."""
    said = beyond_bookkeeping(field.text)
    limits = any(has(name, said) for name in ("grammar.extent", "grammar.negation", "prose.limit", "prose.scoping"))
    return len(said) > _REMARK or (len(said) > 1 and limits)


def _header(entry: Entry) -> set[int]:
    """Return the `id()` of each field above a record's first section, where its status and date stand."""
    fields = list(takewhile(lambda field: field.kind in _HEADER_KINDS, entry.fields))
    is_header = any(f.kind in BOOKKEEPING for f in fields) and any(f.kind is Kind.DECISION for f in entry.fields)
    return {id(field) for field in fields if field.kind not in BOOKKEEPING} if is_header else set()


def _is_bookkeeping(block: Block, label: str) -> bool:
    """Recognise a header line with an unknown label: "Delivery team: Web", or one that holds only a date or links."""
    label, _, value = (label, ":", block.text) if label else block.text.partition(":")
    said = words(undated(_LINK_OR_HANDLE.sub("", value)))
    if not value.strip() or len(said) > _NAME_WORDS or has("prose.condition", said):
        return False
    if first_date(value):  # "Date documented" is bookkeeping, and "Expires" is a condition
        return has("field.date", words(label)) or has("field.metadata", words(label))
    return not said or has("field.metadata", words(label)[-1:])


def conditions_in(blocks: Sequence[Block]) -> list[Block]:
    """Return the conditions hidden in a rationale, such as "It holds only for web orders", with any list they start."""
    kept: dict[int, Block] = {}
    for at, block in enumerate(blocks):
        if text := _condition(block):
            kept.setdefault(at, block._replace(text=text))
            kept |= {each: blocks[each] for each in with_its_list(blocks, at)[1:]}
    return [kept[at] for at in sorted(kept)]


def _condition(block: Block) -> str:
    """Return a paragraph if it limits the rule, as "Kiosks have no reader. They are exempt." does, or else "".

    A long paragraph is shortened where the condition makes sense without what precedes it. It is quoted from
    "Photos wait for wifi, unless the user asks" to its end, and "This also applies to migrations" is quoted alone.
    """
    if block.form is not Form.TEXT:
        return ""
    if _SHOUTED_RULE.search(block.text):
        return block.text
    paragraph = words(block.text)
    if not any(has(name, paragraph) for name in _SIGNS):
        return ""  # most paragraphs end here, and are never split into sentences
    texts = [sentence for run in inline.visible_runs(block.text) for sentence in sentences(run)]
    said = [words(inline.prose(text)) for text in texts]
    is_long = len(block.text) > _LONG_PARAGRAPH
    if (first := next((at for at, sentence in enumerate(said) if _limits(sentence)), None)) is not None:
        return inline.CUT.join(texts[first:]) if is_long and _has_own_subject(texts[first]) else block.text
    widening = [text for text, sentence in zip(texts, said, strict=True) if _applies(sentence, "condition.widening")]
    return block.text if widening and not is_long else inline.CUT.join(widening)


def _limits(sentence: Words) -> bool:
    if phrases("prose.exception").at(sentence) or has("condition.alone", sentence):
        return True
    is_about_the_rule = phrases("condition.of_self").at(sentence) or phrases("grammar.self").at(sentence)
    return bool(is_about_the_rule and has("condition.of_self", sentence)) or _applies(sentence, "condition.narrowing")


def _has_own_subject(sentence: str) -> bool:
    """Recognise the form "X, unless Y", in which the exception is to X."""
    return any(phrases("prose.exception").at(words(clause)) for clause in sentence.split(",")[1:])


def _applies(sentence: Words, how: str) -> bool:
    """Tell whether a verb such as "applies" has a word from the vocabulary list `how`, such as "only", near it."""
    verbs = phrases("condition.applies").find(sentence)
    return any(has(how, sentence[max(start - _NEAR, 0) : end + _NEAR]) for _, start, end in verbs)


def announces(block: Block) -> bool:
    return block.text.rstrip("*_ ").endswith((":", "："))


def with_its_list(blocks: Sequence[Block], at: int) -> range:
    """Return the positions of a block and of what it introduces: "Except for these:" says nothing without them."""
    block, end = blocks[at], at + 1
    if announces(block) or block.form is Form.HEADING:
        while end < len(blocks) and (end == at + 1 or blocks[end].depth > block.depth):
            end += 1
    return range(at, end)

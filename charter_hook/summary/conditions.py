"""Find the conditions that writers slip into a rationale or a context, such as "It holds only for web orders"."""

from __future__ import annotations

import re
from collections.abc import Sequence

from charter_hook.charter.model import Block, Form
from charter_hook.charter.text import inline
from charter_hook.charter.text.sentences import sentences
from charter_hook.charter.text.vocabulary import any_of, has, phrases
from charter_hook.charter.text.words import Words, words

_SHOUTED_RULE = re.compile(rf"\b{any_of('spelling.shouted')}\b")
_SIGNS = ("prose.exception", "condition.alone", "condition.of_self", "condition.applies")
_NEAR = 5  # words between a verb and the word that limits it, as in "applies to orders from the web only"
_LONG_PARAGRAPH = 400  # characters; a longer one is mostly a story, and costs the room of a whole decision


def conditions_in(blocks: Sequence[Block]) -> list[Block]:
    """Return the text that says where a rule holds, with any list that it introduces."""
    kept: dict[int, Block] = {}
    for at, block in enumerate(blocks):
        if text := _condition(block):
            kept.setdefault(at, block._replace(text=text))
            kept |= {each: blocks[each] for each in with_its_list(blocks, at)[1:]}
    return [kept[at] for at in sorted(kept)]


def _condition(block: Block) -> str:
    """Return a paragraph that limits the rule, whole: "Kiosks have no reader. They are exempt."

    Two kinds of sentence name their own subject, so a long paragraph's story is not needed for them. It is quoted from
    "Photos wait for wifi, unless the user asks" to its end, and "This also applies to migrations" is quoted alone.
    """
    if block.form is not Form.TEXT:
        return ""
    if _SHOUTED_RULE.search(block.text):
        return block.text
    paragraph = words(block.text)
    if not any(has(name, paragraph) for name in _SIGNS):
        return ""  # most paragraphs end here, and are never split into sentences
    texts = [sentence for run in inline.standing(block.text) for sentence in sentences(run)]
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
    """Whether a verb such as "applies" has a word of the list `how` near it."""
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

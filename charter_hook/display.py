"""Print in colour and in tables, for a person at a terminal.

Output to a pipe has the same words, plain, and does not wait for `rich` to load. Text is never read as markup.
"""

from __future__ import annotations

import sys
from collections.abc import Iterable, Sequence
from enum import Enum

from charter_hook import terminal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from rich.text import Text

_GAP = 2  # between columns


class Tone(Enum):
    PLAIN = ""
    GOOD = "green"
    CAUTION = "yellow"
    BAD = "red"
    STRONG = "bold"
    FAINT = "dim"
    COMMAND = "cyan"


Span = str | tuple[str, Tone]


def line(*spans: Span, stderr: bool = False) -> None:
    """Print pieces of text, each with its own tone, on one line. We don't wrap it, so a command in it can be pasted."""
    if terminal.is_watched(sys.stderr if stderr else sys.stdout):
        _draw(_text(spans), stderr=stderr)
    else:
        (terminal.warn if stderr else terminal.say)("".join(_parts(span)[0] for span in spans))


def table(rows: Iterable[Sequence[Span]], headings: Sequence[str] = (), *, flexible: int = -1) -> None:
    """Print a table with one line a row.

    On a narrow terminal the flexible column is cut first; in a pipe nothing is.
    """
    head = [[(heading, Tone.STRONG) for heading in headings]] if headings else []
    cells = [[(terminal.one_line(text), tone) for text, tone in map(_parts, row)] for row in (*head, *rows)]
    if not cells:
        return
    if not terminal.is_watched(sys.stdout):
        widths = [max(len(text) for text, _ in column) for column in zip(*cells, strict=True)]
        padded = ("".join(cell[0].ljust(n + _GAP) for cell, n in zip(row, widths, strict=True)) for row in cells)
        terminal.say("\n".join(row.rstrip() for row in padded))
        return

    from rich.cells import cell_len
    from rich.console import Console
    from rich.text import Text

    widths = [max(cell_len(text) for text, _ in column) for column in zip(*cells, strict=True)]
    _fit(widths, Console().width - _GAP * (len(widths) - 1), flexible)
    lines = []
    for row in cells:  # rich's own tables take a second for each thousand rows
        texts = [Text(text, tone.value) for text, tone in row]
        for text, width in zip(texts, widths, strict=True):
            text.truncate(width, overflow="ellipsis", pad=text is not texts[-1])
        lines.append(Text(" " * _GAP).join(texts))
    _draw(Text("\n").join(lines))


def _fit(widths: list[int], room: int, flexible: int) -> None:
    """Narrow the columns until they fit: first the flexible one, down to an even share, and then the widest."""
    widths[flexible] = min(widths[flexible], max(widths[flexible] + room - sum(widths), room // len(widths), 1))
    while sum(widths) > room and max(widths) > 1:
        widths[widths.index(max(widths))] -= 1


def _parts(span: Span) -> tuple[str, Tone]:
    return (span, Tone.PLAIN) if isinstance(span, str) else span


def _text(spans: Iterable[Span]) -> Text:
    from rich.text import Text

    text = Text.assemble(*((terminal.harmless(words), tone.value) for words, tone in map(_parts, spans)))
    text.highlight_regex(r"(?<=`)(?:charter-hook|git) [^`\n]+(?=`)", Tone.COMMAND.value)
    return text


def _draw(text: Text, *, stderr: bool = False) -> None:
    from rich.console import Console

    # Under NO_COLOR rich would keep bold and dim, and some terminals show those as colours.
    console = Console(stderr=stderr, highlight=False)
    if console.no_color:
        console = Console(stderr=stderr, highlight=False, color_system=None)
    with terminal.ticker:
        console.print(text, soft_wrap=True)

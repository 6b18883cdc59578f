"""Parse Markdown into a flat list of paragraphs, headings, code blocks and tables, with their line numbers."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, html_block
from markdown_it.token import Token

from charter_hook.charter.filenames import MAX_NESTING
from charter_hook.charter.formats._nodes import Report
from charter_hook.charter.model import Block, Entry, Form, Row
from charter_hook.charter.text import inline
from charter_hook.errors import CharterError

_NAME = re.compile(r"\[\^[^][\s]{1,40}\]")
_DEFINITION = re.compile(rf"(?m)^(?={_NAME.pattern}:)")
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n((?:#.*\n)*[\w\"'-]+ ?:.*\n(?:.*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|$)")
_TOML_FRONT_MATTER = re.compile(r"\+\+\+[ \t]*\n((?:.*\n)*?)\+\+\+[ \t]*(?:\n|$)")
_LINK_DEFINITION = re.compile(r"\[[^][^][^][]*\]: +\S")
_TIGHT_HEADING = re.compile(r"(#{2,4})([^\W_].*)")
_DELIMITER_ROW = re.compile(r"\|?(?: *:?-+:? *\|)+(?: *:?-+:? *)?")
_PIPE = re.compile(r"\\.|(\|)")
_PIPE_OUTSIDE_CODE = re.compile(rf"\\.|{inline.CODE}|(?P<pipe>\|)")
_SUMMARY_TAG = re.compile(r"(?is)(?:<details[^<>]*>\s*)?<summary>(?:<\w+>)*(.{1,300}?)(?:</\w+>)*</summary>")
# The parser tries every rule on every line, so those whose signs are nowhere in the text are turned off.
_SIGNS = {
    "fence": re.compile("```|~~~"),
    "blockquote": re.compile(r"\n[-+*\d.) \t]*>"),
    "html_block": re.compile("<!--"),
    "lheading": re.compile(r"\n(?<!\n\n)[ \t>]*[-=]+[ \t]*\n"),
    "hr": re.compile(r"\n[-+*\d.)> \t_]{3,}+\n"),
}
_WIDEST_TABLE = 20_000  # characters; bounds the time that a delimiter row takes
_MOST_COLUMNS = 100  # short rows are padded to the header's width
_TOKEN_DEPTH = 2 * MAX_NESTING + 10  # two tokens a list level, and a margin: text past it would vanish in silence
_ALERT = re.compile(r"^\[![A-Z]+\]\s*")


def take_footnotes(blocks: Sequence[Block]) -> tuple[list[Block], dict[str, Block]]:
    """Separate footnote definitions from the other blocks. Return the other blocks, and the footnotes by name."""
    rest, notes = [], {}
    for block in blocks:
        if block.form is Form.TEXT and _DEFINITION.match(block.text):
            for text in filter(None, _DEFINITION.split(block.text)):
                notes[text.partition(":")[0]] = block._replace(text=text.strip(), depth=0, marker="")
        else:
            rest.append(block)
    return rest, notes


def attach_footnotes(entries: Iterable[Entry], notes: Mapping[str, Block]) -> None:
    for entry in entries if notes else ():
        unplaced = {name: notes[name] for name in _NAME.findall(entry.text) if name in notes}
        for field in entry.fields:
            cited = [unplaced.pop(name) for name in _NAME.findall(field.text) if name in unplaced]
            field.blocks += cited
            entry.text += "".join(f"\n\n{note.text}" for note in cited if note.text not in entry.text)


def split_front_matter(text: str) -> tuple[str, str]:
    """Split a file into its front matter and its body, each padded with blank lines to keep its line numbers."""
    if not (match := _FRONT_MATTER.match(text) or _TOML_FRONT_MATTER.match(text)):
        return "", text
    before = "\n" * text.count("\n", 0, match.start(1))
    front = re.sub(r"(?m)^([\w-]+) *= *", r"\1: ", match[1]) if text.startswith("+++") else match[1]
    return before + front, "\n" * match[0].count("\n") + text[match.end() :]


def _comment(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Parse only comments as HTML blocks. Any other tag would make the parser swallow a heading on the next line."""
    return state.src.startswith("<!--", state.bMarks[start] + state.tShift[start]) and html_block(
        state, start, end, silent
    )


@cache
def _parser(idle: tuple[str, ...]) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": _TOKEN_DEPTH})
    parser.disable(["inline", "text_join", "normalize", "reference", *idle])
    parser.block.ruler.at("html_block", _comment, {"alt": ["paragraph", "reference", "blockquote"]})
    return parser


def parse_blocks(text: str, source: str, report: Report) -> list[Block]:
    if deep := re.search(rf"\n {{{2 * MAX_NESTING}}}.*\n(?=.)", text):
        parse_blocks(text[: deep.end()], source, lambda *_: None)  # if it is too deep, say so before reading the rest
    lines = f"\n{text}\n"
    idle = tuple(rule for rule, sign in _SIGNS.items() if not sign.search(lines))
    tokens = _parser(idle).parse(text)
    uses_hashes = any(token.type == "heading_open" and token.markup[0] == "#" for token in tokens)
    blocks: list[Block] = []
    depth, quotes, marker = 0, 0, ""
    for index, token in enumerate(tokens):
        line, end = (token.map[0] + 1, token.map[1]) if token.map else (0, 0)
        found: list[Block] = []
        match token.type:
            case "list_item_open":
                depth, marker = depth + 1, f"{token.info}." if token.info else "-"
            case "list_item_close":
                depth, marker = depth - 1, ""
            case "blockquote_open" | "blockquote_close":
                quotes += token.nesting
            case "inline" if _is_heading(tokens[index - 1], token.content, uses_hashes):
                found = [Block(Form.HEADING, token.content, line, end, level=int(tokens[index - 1].tag[1]))]
                if depth or quotes:
                    found = [Block(Form.TEXT, f"**{inline.unbold(token.content)}**", line, end)]
            case "inline":
                found = _paragraph(token.content, line, blocks[-1] if blocks else None)
            case "fence" | "code_block":
                found = [Block(Form.CODE, token.content.rstrip("\n"), line, end)]
                if token.type == "fence" and end - line == token.content.count("\n") and "\n#" in token.content:
                    message = "this code fence is never closed, so the text after it was read as code. Close it."
                    report(line, message)
            case "html_block":
                _, closed, after = token.content.partition("-->")
                found = _paragraph(after.strip(), end, None) if closed else []
                if not closed:
                    message = "this comment is never closed, so the text after it was not read. Close it."
                    report(line, message)
        if depth + quotes > MAX_NESTING:
            cause = f"lists and quotes are nested more than {MAX_NESTING} deep"
            raise CharterError(cause, "Flatten them.", path=source, line=line)
        for block in found:
            blocks.append(block._replace(depth=depth, marker=marker) if depth else block)
            marker = ""
    return blocks


def _is_heading(opening: Token, text: str, uses_hashes: bool) -> bool:
    """Tell whether a heading is meant as one. Prose with `---` right below it is a heading only by accident."""
    if opening.type != "heading_open":
        return False
    prose = "\n" in text or text.endswith((".", "|", "**")) or ": " in text or ":*" in text
    return opening.markup != "-" or not (prose and (uses_hashes or "\n" in text))


def _paragraph(text: str, line: int, previous: Block | None) -> list[Block]:
    """Split a paragraph into text and tables. We parse tables ourselves, as markdown-it drops surplus cells."""
    if summary := _SUMMARY_TAG.match(text):
        rest = _paragraph(text[summary.end() :].strip(), line + summary[0].count("\n") + 1, None)
        return [Block(Form.TEXT, f"**{inline.unbold(summary[1].strip())}**", line, line), *rest]
    lines = [part.strip() for part in _ALERT.sub("", text).split("\n")]
    line += text.count("\n") + 1 - len(lines)
    start = next((n for n, part in enumerate(lines[1:]) if "|" in lines[n] and _is_delimiter(part)), None)
    if start is not None:
        header = Row(line + start, _cells(lines[start], 0))
        return _text(lines[:start], line) + _table(header, lines[start + 2 :], line + start + 2)
    if previous and previous.form is Form.TABLE and lines[0].startswith("|"):
        return _table(previous.rows[0], lines, line)  # a blank line inside a table
    return _text(lines, line)


def _is_delimiter(line: str) -> bool:
    return len(line) < _WIDEST_TABLE and line.count("|") <= _MOST_COLUMNS and bool(_DELIMITER_ROW.fullmatch(line))


def _text(lines: list[str], line: int) -> list[Block]:
    text = "\n".join(lines)
    is_markup = text.startswith("<") and not inline.visible_runs(text)
    if not text or is_markup or all(map(_LINK_DEFINITION.match, lines)):
        return []
    if heading := _TIGHT_HEADING.fullmatch(lines[0]):
        return [Block(Form.HEADING, heading[2], line, line, level=len(heading[1])), *_plain(lines[1:], line + 1)]
    if text.startswith("• "):
        starts = [n for n, part in enumerate(lines) if part.startswith("• ")]
        return [
            Block(Form.TEXT, "\n".join(lines[start:end])[2:], line + start, line + end - 1, depth=1, marker="-")
            for start, end in pairwise([*starts, len(lines)])
        ]
    return _plain(lines, line)


def _plain(lines: list[str], line: int) -> list[Block]:
    return [Block(Form.TEXT, "\n".join(lines), line, line + len(lines) - 1)] if lines else []


def _table(header: Row, lines: list[str], line: int) -> list[Block]:
    rows, count = [], 0
    while count < len(lines) and "|" in lines[count]:
        end = _row_end(lines, count, len(header.cells))
        if lines[count] == "|":  # no row: it only keeps the table going
            end = count + 1
        else:
            rows.append(Row(line + count, _cells(" ".join(lines[count:end]), len(header.cells))))
        count = end
    text = "\n".join(" | ".join(row.cells) for row in (header, *rows))
    first = header.line if header.line == line - 2 else line
    table = Block(Form.TABLE, text, first, line + count - 1, rows=(header, *rows))
    return [table, *_text(lines[count:], line + count)]


def _row_end(lines: list[str], start: int, width: int) -> int:
    """Return the line after a table row. A row that an editor wrapped continues to the pipe that ends its last cell."""
    first, end = lines[start], start + 1
    pipes = _pipes(first)
    if not first.startswith("|") or pipes > width:
        return end
    while end < len(lines) and pipes <= width:
        if lines[end].startswith("|") and lines[end - 1].endswith("|"):
            break
        pipes, end = pipes + _pipes(lines[end]), end + 1
    return end if pipes == width + 1 and lines[end - 1].endswith("|") else start + 1


def _pipes(line: str) -> int:
    return line.count("|") - line.count("\\|")


def _cells(line: str, width: int) -> tuple[str, ...]:
    line = line.removeprefix("|")
    line = line[:-1] if line.endswith("|") and not line.endswith("\\|") else line
    cuts = [match.start() for match in _PIPE.finditer(line) if match[1]]
    if width and len(cuts) >= width:
        cuts = [match.start() for match in _PIPE_OUTSIDE_CODE.finditer(line) if match["pipe"]][: width - 1]
    cells = [line[a + 1 : b].strip() for a, b in zip([-1, *cuts], [*cuts, len(line)], strict=True)]
    return (*cells, *[""] * (width - len(cells)))

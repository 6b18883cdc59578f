"""Mask credentials in lines of code before they are sent or shown. The detection is that of `detect-secrets`.

Only the library's patterns and names are used. Its own scan would check some keys against their services.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache

from detect_secrets.core.plugins.util import get_mapping_from_secret_type_to_class
from detect_secrets.filters import heuristic
from detect_secrets.plugins import keyword
from detect_secrets.plugins.base import RegexBasedDetector
from detect_secrets.plugins.basic_auth import BasicAuthDetector
from detect_secrets.plugins.high_entropy_strings import Base64HighEntropyString, HexHighEntropyString
from detect_secrets.plugins.private_key import PrivateKeyDetector
from detect_secrets.util.filetype import determine_file_type

MASK = "[masked]"
Span = tuple[int, int]

_WINDOW, _OVERLAP = 2_000, 500  # characters; some patterns are slow on a long line, so it is searched in pieces
_REPEATED = 8  # characters; a value this long is masked wherever else it stands in the lines
_SHORTEST_HEX = 32  # digits; a shorter run is an id or a colour
_UNQUOTED = re.compile(r"(?:.*/)?(?:.*\.(?:sh|bash|zsh|env|example|service)|Dockerfile.*|Makefile)")
# The library's names for a credential, in forms that its patterns miss.
_NAME = rf"(?:{'|'.join(keyword.DENYLIST)})"
_OTHER_FORMS = (
    rf"""(?i){_NAME}(?:\??: ?[&\w.|?\[\] ]{{1,30}}| string)? ?= ?[br@]?["']([^"'\s]+)["']""",  # password: str = "x"
    rf"""(?i)\b(?:set|with)\w{{0,30}}{_NAME}\(["']([^"'\s]+)["']\)""",
    rf"""(?i)env(?:iron\.get|\.fetch)?\(["']\w{{0,50}}{_NAME}["'], ?["']([^"'\s]+)["']\)""",  # a default
    rf"""(?i); ?{_NAME}=([^;"'\s()]+)[;"']""",  # in a connection string
    rf"(?i)<\w{{0,30}}{_NAME}>([^<\s]+)</",
    r"://:([^@/\s]+)@",  # a URL with no user name
    r"""\b(?:Bearer|Basic) ([\w.~+/=-]*[\d=][\w.~+/=-]*)["']""",  # in a header; the digit tells it from a word
)
_BASE64_RUN = re.compile(r"[\w+/=-]{20,}", re.ASCII)
_PATH_PIECE = re.compile(r"[^/]+")
_KEY_HEADER = re.compile(r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:\\n)?")
_KEY_BODY = re.compile(r"""[\s"'+]*([A-Za-z0-9+/=]{4,}(?:\\n[A-Za-z0-9+/=]{4,})*)(?:\\n|-----END.*|[\s"'`,;+)])*""")


def masked(path: str, lines: Sequence[str]) -> tuple[list[str], int]:
    """Return the lines with each credential replaced by `MASK`, and the number of different values replaced."""
    spans = [list(_secrets(path, line)) for line in lines]
    in_key = False
    for line, own in zip(lines, spans, strict=True):  # the short last line of a key looks like any word
        header = _KEY_HEADER.search(line)
        body = _KEY_BODY.fullmatch(line, header.end() if header else 0) if header or in_key or own else None
        own += [body.span(1)] if body else []
        in_key = bool(header or body)
    values = {line[start:end] for line, own in zip(lines, spans, strict=True) for start, end in _joined(own)}
    repeated = sorted((value for value in values if len(value) >= _REPEATED), key=len, reverse=True)
    anywhere = re.compile("|".join(map(re.escape, repeated)) or "(?!)")
    return [anywhere.sub(MASK, _replaced(line, own)) for line, own in zip(lines, spans, strict=True)], len(values)


def _secrets(path: str, line: str) -> Iterator[Span]:
    for start in range(0, len(line), _WINDOW - _OVERLAP):
        for pattern, group, is_by_name in _patterns(path):
            for found in pattern.finditer(line, start, start + _WINDOW):
                if found[group] and not (is_by_name and _is_no_value(found[group])):
                    yield found.span(group)
        if start + _WINDOW >= len(line):
            break
    for run in _BASE64_RUN.finditer(line):
        # Base64 has capitals. A run with none may be a path, which is random only as a whole.
        for piece in _PATH_PIECE.finditer(line, *run.span()) if run[0].islower() else [run]:
            if _is_random(piece[0]):
                yield piece.span()


@cache
def _patterns(path: str) -> list[tuple[re.Pattern[str], int, bool]]:
    """List each pattern with the group that holds the value, and whether it goes by a name such as `password`."""
    kinds = get_mapping_from_secret_type_to_class().values()
    detectors = [kind() for kind in kinds if issubclass(kind, RegexBasedDetector) and kind is not PrivateKeyDetector]
    by_shape = [(p, int(isinstance(each, BasicAuthDetector)), False) for each in detectors for p in each.denylist]
    quoted = keyword.REGEX_BY_FILETYPE.get(determine_file_type(path), keyword.QUOTES_REQUIRED_DENYLIST_REGEX_TO_GROUP)
    by_name = keyword.CONFIG_DENYLIST_REGEX_TO_GROUP if _UNQUOTED.fullmatch(path) else quoted
    by_name = by_name | dict.fromkeys(map(re.compile, _OTHER_FORMS), 1)
    return [*by_shape, *((pattern, group, True) for pattern, group in by_name.items())]


def _is_no_value(text: str) -> bool:
    """Recognise a placeholder such as `${PASSWORD}` or `<token>`."""
    tests = heuristic.is_templated_secret, heuristic.is_prefixed_with_dollar_sign
    return any(test(text) for test in tests) or not any(map(str.isalnum, text))


def _is_random(run: str) -> bool:
    if not any(map(str.isdigit, run)):
        return False
    is_hex = len(run) >= _SHORTEST_HEX and re.fullmatch("[0-9a-fA-F]+", run)
    detector = HexHighEntropyString() if is_hex else Base64HighEntropyString()
    return detector.calculate_shannon_entropy(run) > detector.entropy_limit


def _joined(spans: Sequence[Span]) -> list[Span]:
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1]:
            start, end = joined[-1][0], max(end, joined.pop()[1])
        joined.append((start, end))
    return joined


def _replaced(line: str, spans: Sequence[Span]) -> str:
    edges = [0, *(edge for span in _joined(spans) for edge in span), len(line)]
    return MASK.join(line[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))

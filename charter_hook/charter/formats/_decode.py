"""Decode a file's bytes to clean text, and refuse unclear encodings and merge conflict markers."""

from __future__ import annotations

import re
import unicodedata
from contextlib import suppress

from charter_hook.errors import CharterError

_UNICODE = ("utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# The other code pages are named only to be refused: on a short text, a guess between them is often wrong.
_ENCODINGS = (*_UNICODE, "cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp932", "cp949", "gb18030")
_NOT_UTF8 = re.compile("[\0\udc80-\udcff]")  # UTF-16 without a mark shows only in its zero bytes
_SPACES = re.compile("[\x0b\x0c\x85\xa0\u2007\u202f\u2028\u2029]")
# A terminal's colour codes, controls, lone surrogates and the invisible characters that reorder or hide text.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff\U000e0000-\U000e007f]"
    "(?:(?<=\x1b)\\[[0-9;]{0,20}m)?"
)
_CONFLICT = re.compile(r"^(?:(<{7})(?: |$)|(>{7})(?: |$)| {0,3}(```|~~~))", re.MULTILINE)


def decode(content: bytes, path: str) -> str:
    text = clean(_characters(content, path))
    _refuse_conflict(text, path)
    return text


def clean(text: str) -> str:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", _SPACES.sub(" ", text)))


def _characters(content: bytes, path: str) -> str:
    # UTF-8 needs no guess, and chardet takes a short text with control characters for binary.
    text = content.decode("utf-8", "surrogateescape")
    if not (fault := _NOT_UTF8.search(text)):
        return text
    import chardet  # loading it and its models would add a third to every cold run

    found = chardet.detect(content, include_encodings=_ENCODINGS, max_bytes=len(content), compat_names=False)
    encoding = found["encoding"] or "utf-8"
    with suppress(UnicodeDecodeError):
        guess = content.decode(encoding)
        # A file that mixes UTF-8 with Windows-1252 would be garbled in either.
        is_1252 = guess == content.decode("cp1252", "replace") and content.decode("utf-8", "ignore").isascii()
        if "\0" not in guess and (encoding in _UNICODE or is_1252):
            return guess
    cause, line = "this is not UTF-8 or UTF-16, nor clearly Windows-1252 text", text.count("\n", 0, fault.start()) + 1
    raise CharterError(cause, "Save the file as UTF-8.", path=path, line=line)


def _refuse_conflict(text: str, path: str) -> None:
    """Raise an error at merge conflict markers, unless they are an example inside a code fence."""
    if "<<<<<<<" not in text and ">>>>>>>" not in text:
        return
    fenced, opened = False, None
    for match in _CONFLICT.finditer(text):
        if match[3] and opened is None:
            fenced = not fenced
        elif fenced and match[1]:
            opened = match
        elif fenced and match[2]:
            opened = None
        else:
            opened = opened or match
            break
    if opened:
        line = text.count("\n", 0, opened.start()) + 1
        remedy = "Resolve the conflict in the charter, then run `charter-hook run`."
        raise CharterError("merge conflict markers", remedy, path=path, line=line)

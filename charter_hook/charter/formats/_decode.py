"""Bytes as they were saved, to the text that every reader sees."""

from __future__ import annotations

import codecs
import re
import unicodedata

from charter_hook.errors import CharterError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SPACES = re.compile("[\x0b\x0c\x85\xa0\u2007\u202f\u2028\u2029]")
# A terminal's colour codes, controls, lone surrogates and the invisible characters that reorder or hide text.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff\U000e0000-\U000e007f]"
    "(?:(?<=\x1b)\\[[0-9;]{0,20}m)?"
)
_CONFLICT = re.compile(r"^(?:(<{7})(?: |$)|(>{7})(?: |$)| {0,3}(```|~~~))", re.MULTILINE)
_SAVE_AGAIN = "Save the file as UTF-8."


def decode(content: bytes, path: str) -> str:
    text = clean(_characters(content, path))
    _refuse_conflict(text, path)
    return text


def clean(text: str) -> str:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", _SPACES.sub(" ", text)))


def _characters(content: bytes, path: str) -> str:
    encoding = next((name for mark, name in _MARKS if content.startswith(mark)), None) or _unmarked(content)
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        if encoding != "utf-8" or not _is_western(content):
            cause = "this is not UTF-8, UTF-16 or Windows-1252 text"
            raise CharterError(cause, _SAVE_AGAIN, path=path, line=line) from None
        text = content.decode("cp1252")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise CharterError("this is a binary file, not text", _SAVE_AGAIN, path=path, line=line)
    return text


def _unmarked(content: bytes) -> str:
    start = content[:400]
    if len(start) >= 4 and len(content) % 2 == 0:
        even, odd = start[::2].count(0), start[1::2].count(0)
        if max(even, odd) > len(start) / 4 and min(even, odd) < len(start) / 40:
            return "utf-16-le" if odd > even else "utf-16-be"
    return "utf-8"


def _is_western(content: bytes) -> bool:
    """Windows-1252 decodes almost anything, so look for what rules it out."""
    if re.search(rb"[\x81\x8d\x8f\x90\x9d]|[\xc0-\xff]{5}", content):
        return False
    broken = content.decode("utf-8", "replace")
    sound = len(re.findall(r"[^\x00-\x7f\ufffd]", broken))
    return sound * 4 < broken.count("\ufffd")  # otherwise it is UTF-8 with damage, or a mixture


def _refuse_conflict(text: str, path: str) -> None:
    """Markers that open and close inside one code fence are an example, not a conflict."""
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

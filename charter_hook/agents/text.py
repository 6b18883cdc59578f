"""Turns a user's file into text and back, so that every byte we don't edit stays as it was."""

from __future__ import annotations

from codecs import BOM_UTF16_BE, BOM_UTF16_LE

from charter_hook.errors import CharterError

BOM = "\ufeff"
_WIDE = {BOM_UTF16_LE: "utf-16-le", BOM_UTF16_BE: "utf-16-be"}


def is_wide(content: bytes | None) -> bool:
    return (content or b"")[:2] in _WIDE


def _codec(content: bytes | None) -> tuple[str, str]:
    wide = _WIDE.get((content or b"")[:2])
    return (wide, "surrogatepass") if wide else ("utf-8", "surrogateescape")


def decoded(content: bytes | None, path: str) -> str:
    try:
        return (content or b"").decode(*_codec(content))
    except UnicodeDecodeError:
        raise CharterError("this UTF-16 file is damaged", "Save it as UTF-8.", path=path) from None


def encoded(text: str, like: bytes | None) -> bytes:
    return text.encode(*_codec(like))


def line_ending(text: str) -> str:
    return "\r\n" if text.count("\r\n") * 2 > text.count("\n") else "\n"

"""A long answer in pages, since clients cut one that is too large, or put it in a file."""

from __future__ import annotations

from charter_hook.errors import CharterError
from charter_hook.terminal import counted

LARGEST_ANSWER = 10_000  # bytes
_ROOM = LARGEST_ANSWER - 200  # the rest is for the note that ends a page
_BREAKS = (b"\n=== ", b"\n\n", b"\n", b" ")  # the best first


def page_of(text: str, number: int) -> str:
    content = text.encode()
    starts = [0]
    while len(content) - starts[-1] > _ROOM:
        starts.append(_next_start(content, starts[-1]))
    if number > len(starts):
        raise CharterError(f"This answer has only {counted(len(starts), 'page')}.")
    if len(starts) == 1:
        return text
    if number == len(starts):
        return f"{content[starts[-1] :].decode()}\n\n[Page {number} of {number}: the end.]"
    more = f"An entry may go on, with its conditions: repeat this call with page={number + 1}."
    return f"{content[starts[number - 1] : starts[number]].decode()}\n\n[Page {number} of {len(starts)}. {more}]"


def _next_start(content: bytes, start: int) -> int:
    end = start + _ROOM
    for mark in _BREAKS:
        if (at := content.rfind(mark, start + _ROOM // 2, end)) >= 0:
            return at + 1
    while content[end] & 0xC0 == 0x80:  # inside a character
        end -= 1
    return end

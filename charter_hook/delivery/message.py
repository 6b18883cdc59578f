"""Fits rules into the text that one event may add. A rule is told whole, or only named."""

from __future__ import annotations

from charter_hook.cache import checksum
from charter_hook.delivery.session import Session
from charter_hook.terminal import command

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

LIMIT = 4000
_FOR_NAMES = 600  # of the limit, where not every rule fits
_UNTOLD = "These did not fit here. Read each before you touch its subject:"


class Rule:
    def __init__(self, charter: str, id_: str, title: str, quote: str, shown: str, heading: str) -> None:
        self.id, self.title = id_, title
        self.key, self.version = f"{charter}\0{id_}", checksum(quote)
        self.shown, self.heading = shown, heading  # its text with any labels, and the line to put it under


def size(text: str) -> int:
    """Characters, or more in a script of wide ones: Codex cuts a hook's text at 10,000 bytes."""
    backslashes = text.count("@")  # which may yet be added
    return max(len(text), len(text.encode("utf-8", "replace")) * 4 // 9) + backslashes


def compose(rules: Sequence[Rule], session: Session, rest: str, room: int = LIMIT) -> str:
    """The rules, best first, under their headings. `rest` is the command that shows those not even named.

    One that is only named stays untold, so the next event has another try, unless it could never fit.
    """
    if sum(size(part) + 2 for part in (*{rule.heading for rule in rules}, *(rule.shown for rule in rules))) > room:
        room -= _FOR_NAMES
    most = room
    told: dict[str, list[str]] = {}
    untold = []
    for rule in rules:
        own, heading = size(rule.shown) + 2, size(rule.heading) + 2
        cost = own if rule.heading in told else own + heading
        if cost <= room:
            if session.claim(rule.key, rule.version):
                told.setdefault(rule.heading, []).append(rule.shown)
                room -= cost
        elif own + heading <= most or session.claim(f"named\0{rule.key}", rule.version):
            untold.append(rule)
    parts = [part for heading, texts in told.items() for part in (heading, *texts)]
    if untold:
        parts.append(_names(untold, room + _FOR_NAMES - 2, rest))
    return "\n\n".join(parts)


def _names(rules: Sequence[Rule], room: int, rest: str) -> str:
    """A line for each, with its title; or, where those are too many, as many bare ids as fit."""
    if len(rules) * 20 < room:
        lines = (f"- `{_show([rule])}` {rule.title}".rstrip() for rule in rules)
        if size(titled := "\n".join((_UNTOLD, *lines))) <= room:
            return titled
    for count in range(min(len(rules), room // 2), 0, -1):
        more = f" and {len(rules) - count:,} more, which `{rest}` gives" if count < len(rules) else ""
        if size(bare := f"{_UNTOLD} `{_show(rules[:count])}`{more}.") <= room:
            return bare
    return f"{len(rules):,} more did not fit here: run `{rest}`."


def _show(rules: Sequence[Rule]) -> str:
    return command(["charter-hook", "show", *(rule.id for rule in rules)])

"""Format the result of an audit as text. Every word about a decision is the charter's own."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from charter_hook.audit.change import TRAILER
from charter_hook.audit.result import Item, Result, by_decision
from charter_hook.audit.waivers import MARKER
from charter_hook.charter.model import Status
from charter_hook.terminal import counted, one_line, some

SHOWN_CODE = 200  # characters of a line
_MOST_NAMES = 20

Quoting = Callable[[str], str]  # how the repository's text is kept apart from ours


def sections(result: Result) -> Iterator[str]:
    for findings in by_decision(result.findings):
        decision = findings[0]["decision"]
        yield "\n".join([one_line(f"=== This seems to {verb(decision)} {decision['id']}"), *map(place, findings)])
        yield f"{quoted(decision)}\n{ways_out(decision['id'], lambda text: f'`{one_line(text)}`')}"
    for each in result.to_check:
        yield f"=== Check by hand: {some(each['paths'])}\n{quoted(each['decision'])}"
    if remarks := list(asides(result, one_line)):
        yield "\n".join(remarks)


def verb(decision: Item) -> str:
    return "adopt the rejected option" if decision["status"] == Status.REJECTED else "break"


def place(finding: Item) -> str:
    removed = " (removed)" if finding["removed"] else ""
    return one_line(f"{finding['path']}:{finding['line']}{removed}: {finding['code'].strip()[:SHOWN_CODE]}")


def quoted(decision: Item) -> str:
    """Quote a rule with its place. The whole entry is offered too, as the breach may be of a rejected alternative."""
    kind = "rejected option; " if decision["status"] == Status.REJECTED else ""
    rest = "This is only a part. The whole entry" if decision["is_part"] else "The whole entry"
    source = one_line(f"{decision['source']}:{decision['line']}")
    return f"[{kind}{source}]\n{decision['quote']}\n{rest}: `{decision['show']}`"


def ways_out(id_: str, quote: Quoting) -> str:
    comment, trailer = quote(f"{MARKER} {id_} REASON"), quote(f"{TRAILER}: {id_} REASON")
    return f"Change the code; or waive it, with the comment {comment} or the trailer {trailer}; or change the decision."


def asides(result: Result, quote: Quoting) -> Iterator[str]:
    """Word all that a reviewer should know besides the findings, a line each."""

    def at(finding: Item) -> str:
        return quote(f"{finding['path']}:{finding['line']}")

    for each in result.waived:
        id_ = quote(each["decision"]["id"])
        yield f"Waived by a {each['by']}: {at(each)} goes against {id_}: {quote(each['reason'])}"
    for each in result.bad_waivers:
        yield f"The waiver at {quote(each['place'])} waives nothing: {quote(each['why'])}."
    if changes := [(each["decision"], each["how"]) for each in result.amended]:
        named = [f"{quote(entry['id'])} {quote(entry['title'])} ({quote(how)})" for entry, how in changes]
        yield f"The change alters these decisions: {some(named, _MOST_NAMES)}."
    for each in result.lifted:
        id_, code = quote(each["decision"]["id"]), quote(each["code"].strip()[:SHOWN_CODE])
        yield f"Lifted: {at(each)} breaks only the old text of {id_} ({quote(each['how'])}): {code}"
    for why in dict.fromkeys(each["why"] for each in result.left_out):
        paths = [quote(each["path"]) for each in result.left_out if each["why"] == why]
        yield f"Left out ({why}): {some(paths, _MOST_NAMES)}."
    if result.masked:
        yield f"Masked {counted(result.masked, 'value')} that looked like a credential."
    if result.dropped:
        yield f"Dropped {counted(result.dropped, 'answer')} about an entry or a file that was not in question."


def conclusion(result: Result) -> str:
    """Sum the audit up in a line. It says that nothing was found only if the audit is whole."""
    found = counted(len(result.findings), "finding")
    if result.errors:
        missed = f" Not audited: {some(result.unaudited)}." if result.unaudited else ""
        return f"The audit is incomplete{f', with {found} so far' if result.findings else ''}.{missed}"
    if not result.audited:
        return "The change has no file to audit."
    cost = counted(result.calls, "call") if result.calls else "kept verdicts"
    return f"{result.model} audited {counted(len(result.audited), 'file')} ({cost}): {found}."

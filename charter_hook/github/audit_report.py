"""Report an audit on GitHub: as annotations, outputs and Markdown. Only an audit that is whole may read as clean."""

from __future__ import annotations

import os
from collections.abc import Iterator
from tempfile import NamedTemporaryFile

from charter_hook.audit.report import SHOWN_CODE, Quoting, asides, verb, ways_out
from charter_hook.audit.result import Item, Result, by_decision
from charter_hook.audit.sarif import sarif_of
from charter_hook.github.markdown import block, code
from charter_hook.github.runner import Runner
from charter_hook.terminal import counted, one_line, say, some

_MOST_DECISIONS, _MOST_PLACES, _MOST_NAMES = 8, 5, 20  # so that the comment has room for its other parts
_LONGEST_RULE, _LONGEST_LIST = 3000, 3000  # characters


def is_news(result: Result) -> bool:
    return any((result.findings, result.errors, result.waived, result.bad_waivers, result.amended, result.left_out))


def outputs(result: Result) -> dict[str, object]:
    with NamedTemporaryFile(dir=os.environ.get("RUNNER_TEMP"), suffix=".sarif", delete=False) as file:
        file.write(sarif_of(result))
    is_unknown = result.errors and not result.findings  # a 0 would read as clean
    return {"audited": not result.errors, "findings": "" if is_unknown else len(result.findings), "sarif": file.name}


def annotate(runner: Runner, result: Result, commit: str, *, strict: bool) -> None:
    level, headline = "error" if strict else "warning", _headline(result, commit, one_line)
    if result.errors:
        runner.annotate(level, "\n".join([headline, *map(str, result.failures)]))
    else:
        say(headline)
    for finding in result.findings:
        decision = finding["decision"]
        subject = f"Removing `{_code(finding)}`" if finding["removed"] else "This line"
        lines = (f"{subject} {_claim(decision, one_line)}", ways_out(decision["id"], one_line), _words(decision))
        runner.annotate(level, "\n".join(lines), *finding["in_head"])
    if remarks := list(asides(result, one_line)):
        runner.annotate("notice", "\n".join(remarks))


def markdown(result: Result, commit: str) -> Iterator[str]:
    yield f"### Audit\n\n{_headline(result, commit, code)}"
    if result.errors:
        yield block("\n".join(map(str, result.failures)), most=_LONGEST_LIST)
    groups = by_decision(result.findings)
    yield from map(_section, groups[:_MOST_DECISIONS])
    if rest := [f"{code(first['decision']['id'])} at {_place(first)}" for first, *_ in groups[_MOST_DECISIONS:]]:
        yield f"Also: {some(rest, _MOST_NAMES)}."
    yield from asides(result, code)


def _headline(result: Result, commit: str, quote: Quoting) -> str:
    found, missed = counted(len(result.findings), "finding"), some(list(map(quote, result.unaudited)), _MOST_NAMES)
    if result.errors and result.findings:
        rest = f" charter-hook did not audit {missed}." if missed else ""
        return f"The audit is incomplete, with {found} so far.{rest}"
    if result.errors:
        return f"charter-hook did not audit {missed or 'this pull request'}."
    if not result.audited:
        return f"Commit {commit[:12]} changes no file that can be audited."
    return f"{quote(result.model or '')} audited the pull request at {commit[:12]}: {found}."


def _section(findings: list[Item]) -> str:
    """Show one decision, under the lines that go against it."""
    places = [f"- {_place(each)} {'removes' if each['removed'] else 'adds'} {code(_code(each))}" for each in findings]
    if more := places[_MOST_PLACES:]:
        places[_MOST_PLACES:] = [f"- And {counted(len(more), 'more line')}"]
    decision = findings[0]["decision"]
    parts = f"This {_claim(decision, code)}", "\n".join(places), block(_words(decision)), ways_out(decision["id"], code)
    return "\n\n".join(parts)


def _claim(decision: Item, quote: Quoting) -> str:
    cut = " Only its start fits here, and the rest binds too." if len(decision["text"]) > _LONGEST_RULE else ""
    source = quote(f"{decision['source']}:{decision['line']}")
    return f"seems to {verb(decision)} {quote(decision['id'])}, at {source}.{cut}"


def _words(decision: Item) -> str:
    return str(decision["text"][:_LONGEST_RULE].removeprefix("- "))


def _code(finding: Item) -> str:
    return str(finding["code"].strip()[:SHOWN_CODE])


def _place(finding: Item) -> str:
    return code("{}:{}".format(*finding["in_head"]))

"""What the Action's audit found, and how that is told. Only an audit that is whole may read as clean."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from charter_hook.charter.model import Status
from charter_hook.errors import Exit
from charter_hook.github.markdown import block, code
from charter_hook.github.runner import Runner
from charter_hook.terminal import counted, one_line, say, some

_MOST_DECISIONS, _MOST_PLACES, _MOST_NAMES = 8, 5, 20  # so that the comment has room for its other parts
_LONGEST_RULE, _LONGEST_CODE, _LONGEST_LIST = 3000, 200, 3000  # characters

Quoting = Callable[[str], str]  # how the repository's text is kept apart from ours


class Breach(NamedTuple):
    path: str
    line: int  # in the pull request's head
    code: str
    removed: bool
    id: str
    source: str  # the decision's file and line
    status: str
    rule: str

    def claim(self, quote: Quoting) -> str:
        verb = "adopt the rejected option" if self.status == Status.REJECTED else "break"
        cut = " Only its start fits here, and the rest binds too." if len(self.rule) > _LONGEST_RULE else ""
        return f"seems to {verb} {quote(self.id)}, at {quote(self.source)}.{cut}"

    @property
    def words(self) -> str:
        return self.rule[:_LONGEST_RULE].removeprefix("- ")

    @property
    def shown_code(self) -> str:
        return self.code.strip()[:_LONGEST_CODE]


@dataclass
class Audit:
    commit: str = ""
    model: str = ""  # empty if nothing was sent
    breaches: list[Breach] = field(default_factory=list)
    amended: list[tuple[str, str, str]] = field(default_factory=list)  # id, how, title
    left_out: dict[str, str] = field(default_factory=dict)  # why, by path
    unaudited: list[str] = field(default_factory=list)
    dropped: int = 0
    failures: list[str] = field(default_factory=list)  # why it is not whole

    @property
    def strict_code(self) -> Exit:
        return Exit.STALE if self.breaches else Exit.ERROR if self.failures else Exit.OK

    @property
    def is_news(self) -> bool:
        return bool(self.breaches or self.failures or self.amended or self.left_out)

    def outputs(self) -> dict[str, object]:
        is_unknown = self.failures and not self.breaches  # a 0 would read as clean
        return {"audited": not self.failures, "findings": "" if is_unknown else len(self.breaches)}

    def annotate(self, runner: Runner, *, strict: bool) -> None:
        level = "error" if strict else "warning"
        if self.failures:  # first, since GitHub shows only ten of a level
            runner.annotate(level, "\n".join([self._headline(one_line), *self.failures]))
        else:
            say(self._headline(one_line))
        for breach in self.breaches:
            subject = f"Removing `{breach.shown_code}`" if breach.removed else "This line"
            runner.annotate(level, f"{subject} {breach.claim(one_line)}\n{breach.words}", breach.path, breach.line)
        for aside in self._asides(one_line):
            runner.annotate("notice", aside)

    def markdown(self) -> Iterator[str]:
        yield f"### Audit\n\n{self._headline(code)}"
        if self.failures:
            yield block("\n".join(self.failures), most=_LONGEST_LIST)
        yield from self._asides(code)
        by_decision: dict[tuple[str, str], list[Breach]] = {}
        for breach in self.breaches:
            by_decision.setdefault((breach.source, breach.id), []).append(breach)
        groups = list(by_decision.values())
        yield from map(_section, groups[:_MOST_DECISIONS])
        if rest := [
            f"{code(first.id)} at {code(f'{first.path}:{first.line}')}" for first, *_ in groups[_MOST_DECISIONS:]
        ]:
            yield f"Also: {some(rest, _MOST_NAMES)}."

    def _headline(self, quote: Quoting) -> str:
        found = counted(len(self.breaches), "finding")
        if self.failures:
            missed = some(list(map(quote, self.unaudited)), _MOST_NAMES)
            if self.breaches:
                rest = f" charter-hook did not audit {missed}." if missed else ""
                return f"The audit is incomplete, with {found} so far.{rest}"
            return f"charter-hook did not audit {missed or 'this pull request'}."
        if not self.model:
            return f"Commit {self.commit[:12]} changes no file that can be audited."
        return f"{quote(self.model)} audited the pull request at {self.commit[:12]}: {found}."

    def _asides(self, quote: Quoting) -> Iterator[str]:
        if changes := [f"{quote(id_)} {quote(title)} ({quote(how)})" for id_, how, title in self.amended]:
            yield f"The change itself alters these decisions, so it was not held to them: {some(changes, _MOST_NAMES)}."
        for why in dict.fromkeys(self.left_out.values()):
            paths = [quote(path) for path, own in self.left_out.items() if own == why]
            yield f"Left out of the audit ({why}): {some(paths, _MOST_NAMES)}."
        if self.dropped:
            yield f"Dropped {counted(self.dropped, 'answer')} that named no binding entry or changed line."


def _section(breaches: Sequence[Breach]) -> str:
    """One decision, under the lines that go against it."""
    places = [
        f"- {code(f'{each.path}:{each.line}')} {'removes' if each.removed else 'adds'} {code(each.shown_code)}"
        for each in breaches
    ]
    if more := places[_MOST_PLACES:]:
        places[_MOST_PLACES:] = [f"- And {counted(len(more), 'more line')}"]
    return "\n\n".join([f"This {breaches[0].claim(code)}", "\n".join(places), block(breaches[0].words)])

"""The input `audit`: runs `charter-hook audit` on the pull request, in a clone of its own."""

from __future__ import annotations

import shutil
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from charter_hook.charter.model import Status
from charter_hook.errors import CharterError, Exit
from charter_hook.github.api import Api
from charter_hook.github.checkout import head_of, holds_pull_request, merged_into
from charter_hook.github.clone import Clone
from charter_hook.github.inputs import Secrets, Trigger
from charter_hook.github.markdown import block, code
from charter_hook.github.runner import Runner
from charter_hook.github.subcommands import Tool, errors_in
from charter_hook.lookup.finder import Lookup
from charter_hook.repo.changes import ChangedFile
from charter_hook.repo.workspace import Workspace
from charter_hook.terminal import counted, one_line, say, some

_MOST_DECISIONS, _MOST_PLACES, _MOST_NAMES = 8, 5, 20  # so that the comment has room for its other parts
_LONGEST_RULE, _LONGEST_CODE, _LONGEST_LIST = 3000, 200, 3000  # characters

Quoting = Callable[[str], str]  # how the repository's text is kept apart from ours


def audit_pull_request(checkout: Workspace, tool: Tool, event: Trigger, secrets: Secrets, scratch: str) -> Audit:
    try:
        if not holds_pull_request(checkout, event):
            raise CharterError("The checkout does not hold the pull request.")
        if not tool.has_model:
            remedy = "Give `anthropic-api-key` or `gemini-api-key`. A fork's pull request gets no secrets."
            raise CharterError("It has no model to ask.", remedy)
        if not shutil.which("git"):
            raise CharterError("The runner has no git.")
        return _audited(Clone(scratch, event, secrets), tool, event, *_ends(checkout, event, secrets))
    except Exception as error:  # whatever went wrong, the check's own result must still be told
        why = str(error) if isinstance(error, CharterError) else f"Unexpected {type(error).__name__}: {error}"
        return Audit(failures=[why])


def _ends(checkout: Workspace, event: Trigger, secrets: Secrets) -> tuple[str, str]:
    """GitHub's trial merge is best, for it has the rules that the base branch gained meanwhile."""
    if head_of(checkout) == event.sha and (base := merged_into(checkout, event)):
        return base, event.sha
    return Api(event.repository, secrets.token).merge_base(event.base, event.head), event.head


def _audited(clone: Clone, tool: Tool, event: Trigger, old: str, new: str) -> Audit:
    clone.check_out_change(old, new)
    workspace = Workspace(start=clone.root)
    lookup = Lookup(workspace, [f"{clone.root}/{path}" for path in tool.paths])
    if not (lookup.has_rules or lookup.errors):
        raise CharterError("No charter was found.")
    answer = tool.audit(workspace)
    # A removed line is numbered as in `old`, an added one as in `new`. GitHub shows annotations on the head.
    starts = [old if finding["removed"] else new for finding in answer["findings"]]
    to_head = {start: clone.changed_files(start, event.head) for start in set(starts)}
    return Audit(
        commit=event.head,
        model=answer["model"] if answer["characters"] else "",
        breaches=[_breach(each, to_head[start]) for each, start in zip(answer["findings"], starts, strict=True)],
        amended=[(each["decision"]["id"], each["how"], each["decision"]["title"]) for each in answer["amended"]],
        left_out={each["path"]: each["why"] for each in answer["left_out"]},
        unaudited=answer["unaudited"],
        dropped=answer["dropped"],
        failures=list(map(str, errors_in(answer))),
    )


def _breach(finding: dict[str, Any], to_head: Sequence[ChangedFile]) -> Breach:
    path, line, decision = finding["path"], finding["line"], finding["decision"]
    if file := next((file for file in to_head if path in (file.path, file.old_path)), None):
        path, line = file.path, _line_after(file, line)
    quoted = (decision["id"], f"{decision['source']}:{decision['line']}", decision["status"], decision["text"])
    return Breach(path, line, finding["code"], finding["removed"], *quoted)


def _line_after(file: ChangedFile, number: int) -> int:
    """Where the line is after the change; for one that is gone, the last line that stayed above it."""
    shift = 0
    for line in (line for hunk in file.hunks for line in hunk):
        if line.old and line.old <= number:
            shift = line.new - line.old if line.new else shift - 1
    return max(number + shift, 1)


# What the Action's audit found, and how that is told. Only an audit that is whole may read as clean.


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

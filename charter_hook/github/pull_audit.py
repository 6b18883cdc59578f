"""The input `audit`: runs `charter-hook audit` on the pull request, in a clone of its own."""

from __future__ import annotations

import shutil
from collections.abc import Sequence
from typing import Any

from charter_hook.errors import CharterError
from charter_hook.github.api import Api
from charter_hook.github.audit_report import Audit, Breach
from charter_hook.github.checkout import head_of, holds_pull_request, merged_into
from charter_hook.github.clone import Clone
from charter_hook.github.inputs import Secrets, Trigger
from charter_hook.github.tool import Tool, errors_in
from charter_hook.lookup.finder import Lookup
from charter_hook.repo.changes import ChangedFile
from charter_hook.repo.workspace import Workspace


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

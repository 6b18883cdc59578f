"""Run `charter-hook audit` on the pull request, in a separate clone, when the Action's input `audit` is set."""

from __future__ import annotations

import hmac
import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from charter_hook.audit import verdicts
from charter_hook.audit.result import Item, Result
from charter_hook.errors import CharterError
from charter_hook.files import read_bytes, write_atomically
from charter_hook.github.api import Api
from charter_hook.github.checkout import head_of, holds_pull_request, merged_into
from charter_hook.github.clone import Clone
from charter_hook.github.inputs import Secrets, Trigger
from charter_hook.github.subcommands import Tool
from charter_hook.repo.changes import ChangedFile
from charter_hook.repo.workspace import Workspace

KEPT_VERDICTS = "charter-hook-verdicts"  # in the runner's temporary folder; action.yml caches it from push to push


def not_audited(why: str) -> Result:
    return Result(errors=[CharterError(why).as_json()])


def audit_pull_request(checkout: Workspace, tool: Tool, event: Trigger, secrets: Secrets, scratch: str) -> Result:
    try:
        if not holds_pull_request(checkout, event):
            raise CharterError("The checkout does not hold the pull request.")
        if not tool.has_model:
            remedy = "Give `anthropic-api-key` or `gemini-api-key`. A fork's pull request gets no secrets."
            raise CharterError("It has no model to ask.", remedy)
        if not shutil.which("git"):
            raise CharterError("The runner has no git.")
        clone, (old, new) = Clone(scratch, event, secrets), _ends(checkout, event, secrets)
        clone.check_out_with_history(old, new, event.head)
        _restore_verdicts(kept := os.path.join(clone.root, ".git", verdicts.FILE), event, secrets)
        result = Result(**tool.audit(Workspace(start=clone.root), old))
        _keep_verdicts(kept, event, secrets)
        # `near` is a line of the trial merge, and GitHub shows annotations on the head.
        to_head = clone.changed_files(new, event.head) if result.findings and new != event.head else []
        for finding in result.findings:
            finding["in_head"] = _place_after(finding, to_head)
        return result
    except CharterError as error:
        return Result(errors=[error.as_json()])
    except Exception as error:  # whatever went wrong, the check's own result must still be told
        return not_audited(f"Unexpected {type(error).__name__}: {error}")


def _ends(checkout: Workspace, event: Trigger, secrets: Secrets) -> tuple[str, str]:
    """Choose the two commits to compare. GitHub's trial merge is best: it has the base branch's newest rules."""
    if head_of(checkout) == event.sha and (base := merged_into(checkout, event)):
        return base, event.sha
    return Api(event.repository, secrets.token).merge_base(event.base, event.head), event.head


def _restore_verdicts(path: str, event: Trigger, secrets: Secrets) -> None:
    """Take the verdicts of the last push, if we signed them. A pull request's own steps can write to the cache."""
    if (cached := _cached(secrets)) and (stored := read_bytes(str(cached))):
        signature, _, content = stored.partition(b"\n")
        if hmac.compare_digest(signature, _signature(content, event, secrets)):
            write_atomically(path, content, durable=False)


def _keep_verdicts(path: str, event: Trigger, secrets: Secrets) -> None:
    if (cached := _cached(secrets)) and (content := read_bytes(path)):
        write_atomically(str(cached), _signature(content, event, secrets) + b"\n" + content, durable=False)


def _cached(secrets: Secrets) -> Path | None:
    """Return the file that the cache holds. With no API key there is nothing secret to sign it with."""
    folder = os.environ.get("RUNNER_TEMP")
    return Path(folder, KEPT_VERDICTS, "signed") if folder and secrets.keys else None


def _signature(content: bytes, event: Trigger, secrets: Secrets) -> bytes:
    message = f"charter-hook verdicts of {event.repository}#{event.number}\n".encode() + content
    return hmac.new(" ".join(secrets.keys.values()).encode(), message, "sha256").hexdigest().encode()


def _place_after(finding: Item, change: Sequence[ChangedFile]) -> tuple[str, int]:
    """Follow a finding through a change. A line that is gone maps to the last line that stayed above it."""
    path, number, shift = finding["path"], finding["near"], 0
    for file in (file for file in change if path in (file.path, file.old_path)):
        path = file.path
        for line in (line for hunk in file.hunks for line in hunk if line.old and line.old <= number):
            shift = line.new - (line.old or 0) if line.new else shift - 1
    return path, max(number + shift, 1)

"""The settings to paste if an entry is misread."""

from __future__ import annotations

import json
import re

from charter_hook.charter.model import Entry, Status
from charter_hook.job import Job

_PLAIN = re.compile(r"\w[\w./-]*")


def correction_for(entry: Entry, job: Job) -> str:
    """YAML that confirms a doubtful status, or else mends the likeliest misreading: live for dead, or the reverse."""
    opposite = Status.SUPERSEDED if entry.status is Status.ACCEPTED else Status.ACCEPTED
    status = entry.status if entry.doubtful else opposite
    path, settings = job.target.path, job.workspace.settings
    lines = [
        "charters:",
        f"  - path: {_scalar(path)}",
        "    corrections:",
        f"      {_scalar(entry.id)}: {{status: {status}}}",
    ]
    if settings.charters is None:  # a list alone would take the place of discovery
        lines = lines if "discover" in settings.values else ["discover: true", *lines]
    elif any(charter["path"] == path for charter in settings.charters):
        lines = lines[3:] if job.target.options.corrections else lines[2:]
    else:
        lines = lines[1:]
    return "\n".join(lines)


def _scalar(text: str) -> str:
    return text if _PLAIN.fullmatch(text) else json.dumps(text, ensure_ascii=False)

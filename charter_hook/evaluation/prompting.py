"""Fills the prompts in `prompts/`. A prompt depends on nothing but its arguments, so its answer can be kept."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path
from string import Template

from charter_hook.charter.model import Charter
from charter_hook.models.protocol import Json, Model, Request
from charter_hook.ranking.pipeline import request_for


def fill(name: str, **values: object) -> str:
    template = Path(__file__).with_name("prompts") / f"{name}.txt"
    return Template(template.read_text("utf-8")).substitute(values)


def study_request(model: Model, charter: Charter, task: str, schema: Json) -> tuple[Request, bool]:
    """The entries as the ranker gets them, less its preamble, which tells how summaries are made."""
    request, shortened = request_for(model, charter, task, schema)
    entries = request.prefix[request.prefix.index("<charter>\n") :].rstrip()
    return Request(fill("charter", charter=entries), task, schema), shortened


def judged_lines(summary: str) -> list[str]:
    """What the judge sees: the summary less its opening comment, which says what generated it."""
    return re.sub(r"\A\s*<!--.*?-->", "", summary, flags=re.DOTALL).strip().splitlines()


def judge_task(lines: Sequence[str], critical: Sequence[str]) -> str:
    numbered = "\n".join(f"{number}| {line}".rstrip() for number, line in enumerate(lines, 1))
    return fill("judge", summary=re.sub(r"(?i)<(?=/?summary\b)", "&lt;", numbered), critical=", ".join(critical))

"""Fill prompt templates, and fit a charter into a model's context."""

from __future__ import annotations

import json
import re
from pathlib import Path
from string import Template

from charter_hook.charter.model import Charter, Entry
from charter_hook.models.protocol import Json, Model, ModelError, Request, estimate_tokens
from charter_hook.summary.quote import whole_rule


class Prompts:
    """The templates in the `templates/` folder beside a module.

    `charter.txt` opens each request, so providers can cache it.
    """

    def __init__(self, module_file: str) -> None:
        self._folder = Path(module_file).with_name("templates")

    def fill(self, name: str, **values: object) -> str:
        return Template((self._folder / f"{name}.txt").read_text("utf-8")).substitute(values)

    def request(self, model: Model, charter: Charter, task: str, schema: Json) -> tuple[Request, bool]:
        """Build a request with the whole charter or, if that is too long, without its rationale.

        Also tell whether it was shortened.
        """
        for rules_only in (False, True):
            entries = "\n".join(_element(entry, rules_only) for entry in charter.entries)
            request = Request(self.fill("charter", entries=entries), task, schema)
            if (tokens := estimate_tokens(request.text)) <= model.context_tokens:
                return request, rules_only
        cause = f"its rules alone are about {tokens:,} tokens, and the model takes {model.context_tokens:,}"
        raise ModelError(cause, "Split the charter, or choose a model with a larger context.")


def _element(entry: Entry, rules_only: bool) -> str:
    facts = {
        "id": entry.id,
        "status": entry.status,
        "date": entry.date,
        "superseded_by": ", ".join(entry.superseded_by),
        "amended_by": ", ".join(entry.amended_by),
    }
    attributes = " ".join(f"{name}={json.dumps(value, ensure_ascii=False)}" for name, value in facts.items() if value)
    text = "\n".join(whole_rule(entry).lines) if rules_only else entry.text
    return f"<entry {attributes}>\n{inert(text)}\n</entry>"


def inert(text: str) -> str:
    """Escape our own tags in a charter's text, so that it can't close the element that holds it."""
    return re.sub(r"(?i)<(?=/?(?:entry|charter|draft|review)\b)", "&lt;", text)

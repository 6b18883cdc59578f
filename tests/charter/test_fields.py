"""Quoting drops explanation and bookkeeping, and never a condition."""

import pytest
from support.charter_samples import quoted, read

CONDITION = "cash orders go by transfer"


@pytest.mark.parametrize(
    "body",
    [
        "**Exception:** {c}.",
        "**Fine print:** {c}.",
        "**Consequences:** {c}.",
        "**When:** {c}.",
        "**Where:** only where {c}.",
        "**Limits:** {c}.",
        "**Why:** fraud.\n\n**Except:** {c}.",
        "**Why:** fraud. Except that {c}.",
        "**Why:** fraud.\n**Note:** {c}.",
        "Why: fraud.\nNote: {c}.",
        "- Why: fraud.\n- But {c}.",
        "**Why:** fraud.\n\nHowever, {c}.",
        "**Status:** accepted\n\nAlso, {c}.",
        "**Date:** 2025-03-01\nAlso, {c}.",
        "**Owner:** finance\n\n- {c}",
        "**Status:** accepted, but only while {c}",
        "**Source:** the ledger, unless {c}.",
        "**Version:** 3 or later, except where {c}.",
        "- **Type:** card only, and {c}",
        "### Context\n\nFraud.\n\n### Edge cases\n\nHere {c}.",
        "### Context and decision\n\nHere {c}.",
        "### Rationale and exceptions\n\nHere {c}.",
        "### Why\n\nFraud.\n\n#### Exceptions\n\nHere {c}.",
        "### Alternatives\n\n- Vouchers.\n\n**Exception:** {c}.",
        "### Status\n\nAccepted\n\nAlso, {c}.",
        "| Case | Rule |\n|-|-|\n| Cash | {c} |",
        "```\n{c}\n```",
    ],
)
def test_condition_is_kept(body):
    assert CONDITION in quoted(read(f"## D-1 Refunds\n\n**Decision:** Refund the card.\n\n{body.format(c=CONDITION)}"))


@pytest.mark.parametrize("key", ["exceptions", "unless", "when", "notes", "scope", "fine_print", "applies_when"])
def test_condition_under_a_key_is_kept(key):
    text = f"- id: D-1\n  decision: Refund the card.\n  {key}:\n    - {CONDITION}\n"
    assert CONDITION in quoted(read(text, "decisions.yaml"))


@pytest.mark.parametrize("column", ["Exceptions", "Notes", "When", "Scope"])
def test_condition_in_a_column_is_kept(column):
    assert CONDITION in quoted(read(f"| ID | Decision | {column} |\n|-|-|-|\n| D-1 | Refund. | {CONDITION} |\n"))


@pytest.mark.parametrize(
    "body",
    [
        "**Why:** fraud.",
        "Rationale: fraud.",
        "- **Context**: fraud.\n- **Date**: 2025-03-01\n- **Owner**: finance",
        "### Alternatives considered\n\n- **Vouchers:** nobody wants them.",
        "Alternatives:\n- Vouchers. Rejected: nobody wants them.\n- Cheques. Rejected: slow.",
        "**Por qué:** fraude.",
        "**Begründung:** Betrug.",
        "~~Or by cheque.~~",
        "<!-- ask finance -->",
    ],
)
def test_explanation_is_left_out(body):
    assert quoted(read(f"## D-1 Refunds\n\n**Decision:** Refund the card.\n\n{body}\n")) == "Refunds Refund the card."

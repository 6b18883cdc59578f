"""One Markdown file gives its entries, however they are laid out."""

import pytest
from support.charter_samples import overview, read, statuses, titles

from charter_hook.errors import NoEntries

A, B = "Keep prices in cents", "Send mail from a queue"
WITH_IDS = {
    "heading": "## D-{n} {t}\n\nIt holds everywhere.\n\n",
    "bare heading": "### D-{n}: {t}\n",
    "top-level heading": "# D-{n}. {t}\n\nIt holds everywhere.\n\n",
    "bracketed id": "## [D-{n}] {t}\n\nIt holds everywhere.\n\n",
    "id last": "## {t} (D-{n})\n\nIt holds everywhere.\n\n",
    "date first": "## 2025-03-0{n} · D-{n} · {t}\n\nIt holds everywhere.\n\n",
    "underlined": "D-{n}: {t}\n-----\n\nIt holds everywhere.\n\n",
    "no space after the hashes": "##D-{n} {t}\n\nIt holds everywhere.\n\n",
    "bold line": "**D-{n}: {t}**\nIt holds everywhere.\n\n",
    "bold id": "- **D-{n}** {t}\n",
    "bold id and title": "* **D-{n} — {t}.** It holds everywhere.\n",
    "plain bullet": "- D-{n}: {t}\n",
    "code id": "- `D-{n}` {t}\n",
    "ticked": "- [x] D-{n} {t}\n",
    "numbered": "{n}. **D-{n}** {t}\n",
    "paragraph": "D-{n}. {t}\n\n",
    "line": "D-{n}: {t}\n",
    "bold id on a line": "**D-{n}** {t}\n",
    "typed bullet": "• D-{n}: {t}\n",
    "quote": "> **D-{n}** {t}\n\n",
    "nested": "- Part {n}\n  - **D-{n}** {t}\n",
    "details": "<details>\n<summary>D-{n}: {t}</summary>\n\nIt holds everywhere.\n\n</details>\n\n",
    "id field": "## {t}\n\n- ID: D-{n}\n- Status: accepted\n\n",
    "id heading": "## D-{n}\n\n**Title:** {t}\n\n**Decision:** It holds everywhere.\n\n",
    "block of fields": "ID: D-{n}\nTitle: {t}\nStatus: accepted\nDecision: It holds everywhere.\n\n---\n\n",
}
WITHOUT_IDS = {
    "heading": "## {t}\n\nIt holds in every service that we run.\n\n",
    "dated heading": "## 2025-03-0{n} — {t}\n\nIt holds everywhere.\n\n",
    "date last": "## {t} (2025-03-0{n})\n\nIt holds everywhere.\n\n",
    "labelled heading": "## Decision: {t}\n\nIt holds everywhere.\n\n",
    "heading with fields": "## {t}\n\n### Context\n\nIt broke.\n\n### Decision\n\nIt holds everywhere.\n\n",
    "bullet": "- {t}\n",
    "bold bullet": "- **{t}.** It holds everywhere.\n",
    "dated bullet": "- 2025-03-0{n}: {t}\n",
    "dated line": "2025-03-0{n}: {t}\n",
    "bullets under dates": "## 2025-03-0{n}\n\n- {t}\n\n",
    "numbered": "{n}. {t}\n",
    "bold paragraph": "**{t}.** It holds everywhere.\n\n",
    "bold line": "**{t}**\n\nIt holds everywhere.\n\n",
    "labelled paragraphs": "**Decision:** {t}\n**Why:** It broke.\n\n",
    "labelled bullets": "- Decision: {t}\n  - Why: It broke.\n",
}


def log(shape: str, *texts: str) -> str:
    return "".join(shape.format(n=n, t=text) for n, text in enumerate(texts, 1))


def bare_titles(charter):
    return [title.rstrip(".") for title in titles(charter)]


@pytest.mark.parametrize("shape", WITH_IDS.values(), ids=WITH_IDS)
@pytest.mark.parametrize(("path", "top"), [("DECISIONS.md", "# Decisions\n\n"), ("CHARTER.md", "")])
def test_entries_with_ids_are_found_in_any_shape(shape, path, top):
    charter = read(top + log(shape, A, B), path)
    assert (overview(charter), bare_titles(charter)) == ("D-1, D-2", [A, B])


@pytest.mark.parametrize("shape", WITH_IDS.values(), ids=WITH_IDS)
def test_log_of_one_entry_is_read(shape):
    charter = read("# Decisions\n\n" + log(shape, A))
    assert (overview(charter), bare_titles(charter)) == ("D-1", [A])


@pytest.mark.parametrize("shape", WITHOUT_IDS.values(), ids=WITHOUT_IDS)
@pytest.mark.parametrize("texts", [(A,), (A, B)], ids=["one", "two"])
def test_entries_need_no_ids(shape, texts):
    assert bare_titles(read("# Decisions\n\n" + log(shape, *texts))) == list(texts)


@pytest.mark.parametrize(
    "table",
    [
        "| ID | Decision |\n|---|---|\n| D-1 | {a} |\n| D-2 | {b} |\n",
        "Date | Decision | Why\n--- | --- | ---\n2025-03-01 | {a} | Rounding\n2025-03-02 | {b} | Retries\n",
        "| # | Title | Status |\n|-|-|-|\n| 1 | {a} | Accepted |\n| 2 | {b} | Accepted |\n",
        "Table 1\n| ID | Decision |\n|:-:|---|\n| D-1 | {a} |\n\n| D-2 | {b} |\n",
        "| ID | Decision | Why |\n|-|-|-|\n| **Money** | | |\n| D-1 | {a} | `a | b` |\n| D-2 | {b} | |\n| | | |\n",
    ],
)
def test_each_row_of_a_table_is_an_entry(table):
    assert titles(read("# Decisions\n\n" + table.format(a=A, b=B))) == [A, B]


def test_shapes_mix_in_one_file_in_any_order():
    charter = read(
        f"# Shop\n\n## Open questions\n\n| ID | Question |\n|-|-|\n| P-1 | Gift cards? |\n\n## Decided\n\n"
        f"### D-2 {A}\n\nAlways.\n\n### D-1 {B}\n\nAlways.\n\n## Rejected\n\n- **X-1** Cash on delivery.\n",
        "CHARTER.md",
    )
    assert overview(charter) == "P-1 proposed, D-2, D-1, X-1 rejected"
    assert [entry.line for entry in charter.entries] == [7, 11, 15, 21]


@pytest.mark.parametrize("heading", ["Decisions", "Rules", "Principles", "Payments"])
def test_charter_without_ids_is_a_log_if_it_rejects_options(heading):
    charter = read(f"# Shop\n\n## {heading}\n\n- {A}.\n- {B}.\n\n## Rejected\n\n- Cash on delivery.\n", "CHARTER.md")
    assert statuses(charter) == ["accepted", "accepted", "rejected"]


def test_topic_counts_beside_a_decided_section():
    text = f"# Shop\n\n## Decided\n\n- {A}.\n\n## Mail\n\n- {B}.\n\n## Rejected\n\n- Cash on delivery.\n"
    assert statuses(read(text, "CHARTER.md")) == ["accepted", "accepted", "rejected"]


def test_bullets_under_the_title_count_beside_a_rejected_section():
    charter = read(f"# Decisions\n\n- {A}.\n- {B}.\n\n## Rejected\n\n- Cash on delivery.\n")
    assert statuses(charter) == ["accepted", "accepted", "rejected"]


@pytest.mark.parametrize(
    "boilerplate",
    [
        "## Contents\n\n- [D-1 Cents](#d-1)\n- [D-2 Mail](#d-2)\n",
        "## Summary\n\n| ID | Title |\n|-|-|\n| D-1 | Cents |\n| D-2 | Mail |\n",
        "## Template\n\n### D-NNN Title\n\n**Status:** proposed\n",
        "## Template\n\n### D-000 Short title\n\n**Status:** proposed | accepted\n",
        "## D-XXX: Title\n\n**Decision:** what we chose\n",
        "```markdown\n## D-9 An example\n```\n",
        "<!--\n## D-9 An example\n-->\n",
        "## How to use this log\n\n- Add new entries last.\n- Never renumber.\n",
        "## Status legend\n\n- **Accepted**: in force\n- **Rejected**: not taken\n",
    ],
)
def test_text_about_the_log_is_no_entry(boilerplate):
    assert overview(read(f"# Decisions\n\n{boilerplate}\n" + log(WITH_IDS["heading"], A, B))) == "D-1, D-2"


@pytest.mark.parametrize(
    "text",
    [
        "# Steering charter\n\n## Mission\n\nWe keep the project healthy.\n\n## Members\n\n- Five seats\n- One chair\n",
        "# Charter\n\n## 1. Scope\n\n1. The group owns the build.\n2. It meets monthly.\n\n## 2. Voting\n\nBy hand.\n",
        "# Group charter\n\n## In scope\n\n- The build\n\n## Out of scope\n\n- The website\n- Hiring\n",
        "# Charter\n\n## Roles\n\nA chair leads.\n\n## Decision making\n\n- Consensus comes first.\n- Then a vote.\n",
        "# Charter\n\n## Members\n\nFive seats.\n\n## How decisions are made\n\n- By consensus.\n- Then by vote.\n",
        "# Project charter\n\nStatus: draft\n\n## Goals\n\n- Ship it\n\n## Open questions\n\n- Who pays?\n",
        "",
    ],
)
def test_governance_charter_has_no_entries(text):
    with pytest.raises(NoEntries):
        read(text, "CHARTER.md")


def test_bold_paragraphs_under_milestones_are_the_entries():
    def milestone(name, *rules):
        return f"## {name}\n\n" + "".join(f"**{rule}** It was agreed at the start.\n\n" for rule in rules)

    text = milestone("M2", "Uploads go straight to storage.", "Thumbnails are made on demand.")
    text += milestone("M1", "Every page works without scripts.", "Sessions last for one week.")
    assert len(titles(read(f"# Decisions\n\n{text}"))) == 4


def test_ids_reserved_in_a_table_are_not_rules():
    full = "".join(f"## ADR-{n} Rule {n}\n\n**Decision:** Do thing {n}.\n\n" for n in (1, 2, 3))
    reserved = "## Numbers set aside\n\n| No. | Topic | Due |\n|-|-|-|\n| ADR-4 | Share links | spring |\n"
    assert titles(read(full + reserved)) == ["Rule 1", "Rule 2", "Rule 3"]

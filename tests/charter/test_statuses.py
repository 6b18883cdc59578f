"""A status is read from a field, the heading, an index or the enclosing section."""

import pytest
from support.charter_samples import notices, overview, read, titles

from charter_hook.charter.parts.own_status import usual_proposal_word

WORDS = {
    "accepted": [
        *("Accepted", "accepted", "APPROVED", "✅", "✅ Accepted", ":white_check_mark:", "`active`", "Vigente"),
        *("Proposed → Accepted", "~~Proposed~~ Accepted", "Accepted (2025-03-01)", "Partially superseded"),
        *("Accepted; floats were rejected", "Accepted, not implemented", "Accepted (was proposed)", "Aceita"),
        *("[ ] Proposed [x] Accepted [ ] Rejected", "Propuesta aceptada", "Proposal accepted", "Angenommen"),
        *("Accepted. The old cache is deprecated.", "Superseded in part", "Amended", "Accepted, not superseded"),
        *("Accepted. Follows ADR-7, now obsolete.", "Accepted instead of ADR-7 (deprecated)", "✅ Good to go"),
        *("Accepted. The previous decision is deprecated.", "Accepted. The first importer is\nobsolete."),
        *("Partially\nsuperseded", "Superseded\nin part", "Proposed | **Accepted** | Superseded", "Appliquée"),
        *("[x] Proposed [x] Accepted [ ] Rejected", "Widened in part by a later one", "Published"),
        *("Proposed, then built", "This ADR replaced the queue", "Accepted (superseded the queue)"),
        *("Proposed 2025-03-01, accepted 2025-03-04", "![accepted](https://example.org/badge.svg)"),
    ],
    "rejected": [
        "Rejected",
        "❌",
        "🚫 rejected",
        "Won't do",
        "Not accepted",
        "Descartada",
        "Proposal rejected",
        *("Accepted, later withdrawn", "Tried and dropped", "☐ Accepted ☒ Rejected", "Not\naccepted"),
        *(
            '<font color="red" size="2" face="serif">Rejected</font>',
            "![](https://example.org/badge/status-rejected-red)",
        ),
    ],
    "proposed": ["Proposed", "draft", "🚧", "Not yet accepted", "Pending approval", "En attente", "under_review"],
    "superseded": [
        *("Superseded", "deprecated", "Obsolète", "Accepted, then deprecated", "~~Accepted~~ Superseded"),
        *("No longer in force", "Reemplazada", "Accepted → Superseded", "Superseded (was accepted)"),
        *("Accepted (superseded)", "~~Accepted~~", "Overruled", "Tried and reverted"),
        *("Accepted, but superseded.", "This ADR is deprecated."),
    ],
}


@pytest.mark.parametrize(("said", "status"), [(said, status) for status in WORDS for said in WORDS[status]])
def test_status_field_is_understood(said, status):
    charter = read(f"## D-1 Cents\n\n**Status:** {said}\n\nKeep cents.\n")
    assert (charter.entries[0].status, charter.notices) == (status, [])


@pytest.mark.parametrize(
    "entry",
    [
        "## D-1 Take cash\n\nstatus: rejected\n",
        "## D-1 Take cash\n\n- **Status**: Rejected\n",
        "## D-1 Take cash\n\n*Status: rejected*\n",
        "## D-1 Take cash\n\n**Status: Rejected**\n",
        "## D-1 Take cash\n\n`status: rejected`\n",
        "## D-1 Take cash\n\n**Status** rejected\n",
        "## D-1 Take cash\n\nStatus - Rejected\n",
        "## D-1 Take cash\n\n2025-03-01 · Rejected\n\nToo risky.\n",
        "## D-1 Take cash\n\n**Rejected.** Too risky.\n",
        "## D-1 Take cash\n\n_Rejected_\n\nToo risky.\n",
        "## D-1 Take cash\n\nDate: 2025-03-01 | Status: Rejected\n",
        "## D-1 Take cash\n\nDate: 2025-03-01, Status: Rejected\n",
        "## D-1 Take cash\n\n### Status\n\nRejected\n",
        "## D-1 Take cash\n\n| Status | Date |\n|-|-|\n| Rejected | 2025-03-01 |\n",
        "## D-1 Take cash (rejected)\n",
        "## D-1 Take cash (decided against for the MVP, maybe later)\n",
        "## D-1 Take cash — tried and dropped (v2)\n",
        "## D-1 Take cash (v1.2, rejected)\n",
        "## D-1 Take cash\n\n### Status\n\n- [ ] Accepted\n- [x] Rejected\n",
        "## D-1 Take cash\n\n### Status\n\n| Day | Status |\n|-|-|\n| 1 May | Draft |\n| 2 May | Rejected |\n",
        "## D-1 [REJECTED] Take cash\n",
        "## D-1 Take cash — Rejected\n",
        "## ❌ D-1 Take cash\n",
        "## D-1 Take cash ❌\n",
        "## REJECTED: D-1 Take cash\n",
        "- **D-1** (rejected) Take cash\n",
        "- **D-1** Take cash (rejected)\n",
        "- **D-1** Take cash *[rejected]*\n",
        "- **D-1** Take cash. **Rejected.**\n",
        "- **D-1** Take cash. Status: rejected\n",
        "## D-1 Take cash\n\n**REJECTED** — too risky.\n",
        "- ❌ **D-1** Take cash\n",
        "- **D-1** Take cash\n  - Status: rejected\n",
        "| ID | Decision | |\n|-|-|-|\n| D-1 | Take cash | Rejected |\n",
        "| ID | Title | Status |\n|-|-|-|\n| D-1 | Cash | Rejected |\n\n## D-1 Take cash\n\nAt the door.\n",
    ],
)
def test_status_is_found_wherever_it_is_written(entry):
    charter = read(f"# Decisions\n\n{entry}")
    assert overview(charter) == "D-1 rejected"
    assert titles(charter)[0].startswith("Take cash")


@pytest.mark.parametrize(
    "entry",
    [
        "## D-1 Rejected payments are retried\n",
        "## D-1 Deprecated endpoints answer 410\n",
        "## D-1 Cents\n\nRejected: floats, which round badly.\n",
        "## D-1 Cents\n\n**Rejected:** floats.\n",
        "## D-1 Cents\n\nKeep cents.\n\n**Rejected.** Floats.\n",
        "## D-1 Cents\n\nKeep cents.\n\n### Alternatives\n\n#### Floats\n\nStatus: rejected\n",
        "## D-1 Orders\n\nA new order is saved with\nstatus: draft\n",
        "- **D-1** An order has two ends (paid, cancelled)\n",
        "- **D-1** Show ❌ beside a failed payment\n",
        "## Rejected payments\n\n- **D-1** Retry twice.\n",
        "## D-1 `deprecated` fields stay for a year\n",
        "## D-1 ❌ No floats\n",
        "## D-1 Cheques (rejected for guests)\n",
        "- **D-1** Use v2, not v1 (deprecated)\n",
        "## D-1 Cents\n\n**Rejected**\n\n- Floats\n",
        "- **D-1** We tried floats. Rejected.\n",
        "## Open source\n\n- **D-1** Publish the client.\n",
    ],
)
def test_everyday_use_of_a_status_word_changes_nothing(entry):
    assert overview(read(f"# Decisions\n\n{entry}")) == "D-1"


@pytest.mark.parametrize(
    ("heading", "status"),
    [
        ("## Rejected", "rejected"),
        ("## ❌ 3. Rejected options (do not reopen)", "rejected"),
        ("## Considered, not built", "rejected"),
        ("## What we decided against", "rejected"),
        ("## Opciones descartadas", "rejected"),
        ("**Rejected**", "rejected"),
        ("Rejected:", "rejected"),
        ("## Open questions", "proposed"),
        ("## Propuestas sin decidir", "proposed"),
        ("## Superseded decisions", "superseded"),
    ],
)
def test_section_gives_its_status(heading, status):
    charter = read(f"# Shop\n\n- **D-1** Keep cents.\n\n{heading}\n\n- **D-2** Take cash.\n", "CHARTER.md")
    assert overview(charter) == f"D-1, D-2 {status}"


@pytest.mark.parametrize("entry", ["## ~~D-1 Take cash~~", "- ~~**D-1** Take cash.~~", "- **D-1** ~~Take cash.~~"])
def test_struck_entry_is_superseded(entry):
    assert overview(read(entry)) == "D-1 superseded"


def test_struck_words_with_a_correction_stay_in_force():
    assert overview(read("- **D-1** ~~Ten~~ Twenty items fit in a cart.")) == "D-1"


@pytest.mark.parametrize(
    "said", ["Parked", "Not yet ratified", "In review", "To be approved", "Proposed | Accepted | Superseded"]
)
def test_status_that_means_not_yet_decided_is_a_proposal(said):
    assert overview(read(f"## D-1 Cents\n\nStatus: {said}\n")) == "D-1 proposed"


def test_unknown_status_is_reported_with_its_line():
    assert notices(read("## D-1 Cents\n\nStatus: simmering\n")) == [("unknown status", 3)]


@pytest.mark.parametrize(("drafts", "word"), [(3, "draft"), (1, None)])
def test_mostly_proposed_log_names_its_word(drafts, word):
    text = "".join(f"## D-{n} Rule\n\nStatus: {'draft' if n < drafts else 'accepted'}\n\n" for n in range(4))
    assert usual_proposal_word(read(text).entries) == word

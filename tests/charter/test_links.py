"""Supersession is read from both ends. In doubt, the rule stays and points to the newer entry."""

import pytest
from support.charter_samples import notices, overview, read

REPLACED, AMENDED, UNTOUCHED = "D-1 superseded by D-2, D-2", "D-1 amended by D-2, D-2", "D-1, D-2"


def pair(older: str = "", newer: str = "") -> str:
    return overview(read(f"## D-1 Cents\n\nKeep cents.\n\n{older}\n\n## D-2 Decimals\n\nKeep decimals.\n\n{newer}\n"))


@pytest.mark.parametrize(
    "said",
    [
        *("Supersedes D-1.", "**Supersedes:** D-1", "This replaces D-1.", "Status: accepted, supersedes D-1"),
        *("Supersedes [D-1](#d-1-cents).", "Replaces D-1 (Cents).", "This decision supersedes D-1 entirely."),
        *("Replaces D-1 because cents overflow.", "D-2 supersedes D-1.", "D-1 is superseded by this decision."),
        *("D-1 is now obsolete.", "Supersedes\nD-1.", "Supersedes `D-1`.", "Supersedes d-001."),
        *("Reemplaza a D-1.", "Deja sin efecto la D-1.", "Substitui a D-1.", "Remplace D-1.", "Ersetzt D-1."),
        *("Diese Entscheidung löst D-1 ab.", "D-1 queda sin efecto.", "D-1 wird hiermit ersetzt."),
    ],
)
def test_newer_entry_ends_the_older(said):
    assert pair(newer=said) == REPLACED


@pytest.mark.parametrize(
    "said",
    [
        *("Superseded by D-2.", "Status: superseded by D-2", "**Superseded by:** D-2", "Status: Superseded (D-2)"),
        *("Status: superseded → D-2", "Status: deprecated, see D-2", "> This decision was replaced by D-2."),
        *("D-2 replaces this decision.", "**Update 2025-03-01:** superseded by D-2.", "Superseded 2025-03-01 by D-2."),
        *("Estado: reemplazada por D-2", "Substituída pela D-2.", "Remplacée par D-2.", "Status: ersetzt durch D-2"),
        *(
            "Wird durch D-2 ersetzt.",
            "Diese Entscheidung wurde durch D-2 abgelöst.",
            "Status: durch D-2 ersetzt",
            "Status: superseded by D-2 (kept for history only)",
            "Status: superseded by D-2 for cost reasons",
            "_2025-03-01 — superseded by D-2_",
            "Wordt door D-2 vervangen.",
        ),
    ],
)
def test_older_entry_names_its_successor(said):
    assert pair(older=said) == REPLACED


@pytest.mark.parametrize(
    "said",
    [
        *("Amends D-1.", "Narrows D-1.", "Acota D-1.", "Partially supersedes D-1.", "Supersedes D-1 in part."),
        *("Supersedes only the dates of D-1.", "Supersedes D-1's rounding.", "Replaces D-1 for invoices."),
        *("Supersedes D-1 §2.", "Supersedes D-1 (rounding only).", "Replaces D-1, except for refunds."),
        *("Supersedes D-1; the rest of it stands.", "Reemplaza parcialmente a D-1.", "Ersetzt D-1 teilweise."),
        *("For invoices, this replaces D-1.", "Overrides D-1 when the cart is empty.", "Supersedes: D-1 (rounding)"),
        *("Supersedes D-1, but only on mobile.", "Replaces D-1 as the rule for invoices.", "Schränkt D-1 ein."),
        *(
            "The rounding in D-1 is superseded by this decision.",
            "Replaces D-1 on mobile.",
            "Supersedes D-1. The rest of D-1 stands.",
        ),
    ],
)
def test_partial_change_leaves_the_older_in_force(said):
    assert pair(newer=said) == AMENDED


@pytest.mark.parametrize(
    "said",
    [
        *("Amended by D-2.", "Status: partially superseded by D-2", "The rounding is superseded by D-2."),
        *(
            "Status: accepted; rounding superseded by D-2",
            "Superseded by D-2 for invoices.",
            "Status: superseded by D-2 for invoices",
            "Acotada por D-2.",
        ),
        *("Wird teilweise durch D-2 ersetzt.", "Die Rundung wird durch D-2 ersetzt."),
        *("Status: Superseded by D-2 (rounding only)", "Status: superseded in part by D-2"),
    ],
)
def test_older_entry_that_is_partly_changed_stays(said):
    assert pair(older=said) == AMENDED


@pytest.mark.parametrize(
    "said",
    [
        *("This does not supersede D-1.", "It doesn't replace D-1.", "No reemplaza a D-1.", "Ersetzt D-1 nicht."),
        *("Supersedes: none. See D-1.", "Supersedes nothing in D-1.", "This would replace D-1.", "See D-1."),
        *("Does this supersede D-1?", "~~Supersedes D-1.~~", "```\nSupersedes D-1\n```", "Ne remplace pas D-1."),
        *("Replaces the cron job. D-1 still holds.", "**Alternatives:** replace D-1.", "D-1 is not superseded."),
        *(
            "D-1 wird nicht ersetzt.",
            "We considered replacing D-1.",
            "We decided against replacing D-1.",
            "Cents are obsolete, as D-1 feared.",
        ),
    ],
)
def test_negation_and_everyday_use_change_nothing(said):
    assert pair(newer=said) == UNTOUCHED


@pytest.mark.parametrize(
    "said",
    [
        "A draft that the user saves again is\nsuperseded and then deleted, as D-2 says.",
        "Superseded by: —",
        "This may be superseded by D-2.",
        "Wird nicht durch D-2 ersetzt.",
        "Superseded drafts are deleted (see D-2).",
    ],
)
def test_older_entry_is_not_buried_by_its_own_prose(said):
    assert pair(older=said) == UNTOUCHED


@pytest.mark.parametrize("status", ["proposed", "rejected"])
def test_only_a_decision_can_end_a_rule(status):
    assert pair(newer=f"Status: {status}\n\nSupersedes D-1.") == f"D-1, D-2 {status}"


def test_decision_reverses_a_rejection():
    charter = read("- **D-1** Take cash. Reverses X-1.\n\n## Rejected\n\n- **X-1** Cash.\n- **X-2** Cheques.\n")
    assert overview(charter) == "D-1, X-1 superseded by D-1, X-2 rejected"
    assert charter.by_id["X-1"].reversed_rejection


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("Supersedes D-1 and D-2.", "D-1 superseded by D-3, D-2 superseded by D-3, D-3"),
        ("Amends D-1 and supersedes D-2.", "D-1 amended by D-3, D-2 superseded by D-3, D-3"),
        ("Supersedes D-1 and D-2 for mobile only.", "D-1 amended by D-3, D-2 amended by D-3, D-3"),
        ("Supersedes D-1 but not D-2.", "D-1 superseded by D-3, D-2, D-3"),
        ("Supersedes D-1 and keeps D-2.", "D-1 superseded by D-3, D-2, D-3"),
        ("Supersedes D-1, see D-2.", "D-1 superseded by D-3, D-2, D-3"),
        ("Recall that D-2 replaces D-1.", "D-1, D-2, D-3"),
    ],
)
def test_each_named_entry_gets_its_own_relation(said, expected):
    assert overview(read(f"- **D-1** Cents.\n- **D-2** Mail.\n- **D-3** Decimals. {said}\n")) == expected


@pytest.mark.parametrize("ending", [". [superseded by D-2]", " (superseded by D-2)", " — superseded by D-2"])
def test_bullet_may_end_with_its_successor(ending):
    assert overview(read(f"- **D-1** Keep cents{ending}\n- **D-2** Keep decimals.\n")) == REPLACED


def test_link_field_may_be_a_list():
    charter = read("## D-1 Cents\n\n## D-2 Mail\n\n## D-3 Decimals\n\nSupersedes:\n- D-1\n- D-2\n")
    assert overview(charter) == "D-1 superseded by D-3, D-2 superseded by D-3, D-3"


def test_chain_leads_to_the_live_entry():
    charter = read("- **D-1** Cents.\n- **D-2** Floats. Replaces D-1.\n- **D-3** Decimals. Replaces D-2.\n")
    assert [entry.id for entry in charter.successors(charter.entries[0])] == ["D-3"]


def test_cycle_is_reported_and_buries_nothing():
    charter = read("- **D-1** Cents. Supersedes D-2.\n- **D-2** Decimals. Supersedes D-1.\n")
    assert (overview(charter), notices(charter)) == ("D-1 amended by D-2, D-2 amended by D-1", [("cycle", 1)])


@pytest.mark.parametrize(("said", "expected"), [("Supersedes D-9.", "D-1"), ("Status: superseded by D-9", "D-1")])
def test_dangling_link_is_reported(said, expected):
    charter = read(f"## D-1 Cents\n\n{said}\n")
    assert (overview(charter), notices(charter)) == (expected, [("dangling link", 3)])


def test_the_name_of_a_file_that_is_gone_buries_no_record_that_took_its_number():
    charter = read(
        "## ADR-1 Interval plugins\n\nKeep them.\n\n## ADR-2 Plots\n\nSupersedes: ADR-1-interval-and-plots\n"
    )
    assert overview(charter) == "ADR-1, ADR-2"
    assert [notice.kind for notice in charter.notices] == ["dangling link"]


@pytest.mark.parametrize(
    "ending",
    [
        "Superseded by: [the platform's record](https://example.com/7)",
        "Status: superseded",
        "**Update 2025-02-01:** This decision was revoked.",
    ],
)
def test_an_entry_that_says_it_has_ended_is_dead_with_no_successor_here(ending):
    charter = read(f"## D-1 Cache\n\nStatus: accepted\n\nUse Redis.\n\n{ending}\n\n## D-2 Queue\n\nUse one.\n")
    assert overview(charter) == "D-1 superseded, D-2"


@pytest.mark.parametrize("value", ["none", "n/a", "—", "ADR-XXXX"])
def test_an_empty_superseded_by_field_ends_nothing(value):
    assert overview(read(f"## D-1 Cache\n\nStatus: accepted\nSuperseded by: {value}\n\nUse Redis.\n")) == "D-1"


def test_a_later_line_of_an_append_only_log_changes_the_status():
    lines = '{"id": "D-1", "decision": "Use MySQL.", "status": "accepted"}\n{"id": "D-1", "status": "superseded"}\n'
    assert overview(read(lines, "decisions.jsonl")) == "D-1 superseded"

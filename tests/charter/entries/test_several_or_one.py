"""One heading may hold several decisions, and one file may hold only one."""

from support.charter_samples import quoted, read, titles


def test_rejection_that_shares_a_heading_with_a_decision_stays_rejected():
    charter = read(
        "# Decisions\n\n## Payments\n\nDecision: Take cards.\nStatus: accepted\nWhy: Fast.\n\n"
        "Decision: Take cash.\nStatus: rejected\nWhy: Theft.\n"
    )
    assert [(e.title, e.status) for e in charter.entries] == [("Take cards.", "accepted"), ("Take cash.", "rejected")]


def test_file_that_is_one_record_keeps_its_rule_and_exception_together():
    charter = read("# Postgres\n\n## Context\n\nJoins.\n\n## Decision\n\nUse it.\n\n## Exceptions\n\nNot for logs.\n")
    assert titles(charter) == ["Postgres"]
    assert "Use it." in quoted(charter) and "Not for logs." in quoted(charter)


def test_contents_list_adds_no_entries():
    contents = "- [2025-01-01 Take cash](#a)\n- [2025-01-02 Use UTC](#b)\n\n"
    charter = read(f"# Decisions\n\n{contents}## 2025-01-01 Take cash\n\nNo.\n\n## 2025-01-02 Use UTC\n\nAlways.\n")
    assert titles(charter) == ["Take cash", "Use UTC"]

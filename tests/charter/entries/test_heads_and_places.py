"""An entry keeps its id, its status and its text, whatever stands around it."""

import pytest
from support.charter_samples import overview, quoted, read, read_folder, statuses

HASHES = ["a41c9e2", "7b3f0d8", "1234567", "0a12345"]


@pytest.mark.parametrize("head", ["- Decision 2025-02-11 {}: Fog", "## 2025-02-11 {}: Fog\n", "## {}: Fog\n"])
def test_a_short_hash_is_an_id(head):
    charter = read("".join(f"{head.format(id_)}\n  Decision: It lifts.\n  Reason: Sun.\n\n" for id_ in HASHES))
    assert [entry.id for entry in charter.entries] == HASHES


@pytest.mark.parametrize(
    ("title", "status"),
    [
        ("Carts and boats (rejected)", "rejected"),
        ("Carts — proposed", "proposed"),
        ("Use v2, not v1 (deprecated)", "accepted"),
    ],
)
def test_a_status_may_end_a_title_that_fields_follow(title, status):
    assert statuses(read(f"- Decision 2025-02-11 go-a: {title}\n  Decision: Go.\n  Reason: Sun.\n")) == [status]


@pytest.mark.parametrize("release", ["M2.0", "M2", "R1.4", "V19"])
def test_a_bullet_that_opens_with_a_release_stays_in_its_section(release):
    other = "## {}\n- Drive by day\n- Why: fog\n\n".format
    points = f"- Count for each van\n- {release}: ten crates\n- {release}1: six crates\n- Mail is free\n"
    charter = read(f"# Decisions\n\n{other('Road')}## Loads\n{points}\n{other('Rail')}{other('Air')}")
    assert len(charter.entries) == 4
    assert "six crates" in quoted(charter, 1) and "Mail is free" in quoted(charter, 1)


@pytest.mark.parametrize(
    ("heading", "decision", "holds"),
    [
        ("Pending decisions", "Use boats.", True),
        ("Open questions", "Use boats.", True),
        ("Proposed", "Use boats.", False),
        ("Pending decisions", "TBD", False),
        ("Pending decisions", "Whether to use boats.", False),
        ("Pending decisions", "Boats or carts?", False),
        ("Pending decisions", "Use boats.\n\n**Options:** boats, carts", False),
    ],
)
def test_a_decision_under_pending_that_is_written_like_the_decided_ones_is_in_force(heading, decision, holds):
    entry = "### D-{} Freight\n\n**Context:** It rains.\n\n**Decision:** {}\n\n".format
    charter = read(f"## Decisions\n\n{entry(1, 'Use carts.')}## {heading}\n\n{entry(2, decision)}")
    assert overview(charter) == ("D-1, D-2" if holds else "D-1, D-2 proposed")
    assert (charter.entries[1].doubtful, len(charter.notices)) == (holds, holds)


def test_a_review_among_records_is_not_split_into_entries():
    findings = "".join(f"## Finding on {part}\n\nStatus: done\n\nIt is fine.\n\n" for part in ("vans", "fuel", "tolls"))
    cited = "## ADR-1 compliance\n\nStatus: done\n\n## ADR-2 compliance\n\nStatus: done\n"
    records = {"ADR-1-road.md": "# Road\n\nDrive.\n", "ADR-2-rail.md": "# Rail\n\nRide.\n"}
    charter = read_folder({**records, "review.md": f"# Review\n\n{findings}{cited}".replace("Status", "Decision")})
    assert overview(charter) == "ADR-1, ADR-2"

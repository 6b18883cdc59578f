"""No rule is ended on a guess, and a link in unusual words still leads somewhere."""

import pytest
from support.charter_samples import notices, overview, read, read_folder


def log(*bodies):
    return read("".join(f"## D-{n} Topic {n}\n\n{body}\n\n" for n, body in enumerate(bodies, 1)))


def records(*bodies):
    return read_folder({f"000{n}-topic.md": f"# {n}. Topic\n\n{body}\n" for n, body in enumerate(bodies, 1)})


def doubtful(charter):
    return [entry.id for entry in charter.entries if entry.doubtful]


@pytest.mark.parametrize("status", ["proposed", "rejected"])
@pytest.mark.parametrize(
    "said", ["Status: superseded by D-2", "Superseded by D-2.", "Status: superseded\n\nSuperseded by: D-2"]
)
def test_a_successor_that_does_not_bind_ends_nothing(said, status):
    charter = log(said, f"Status: {status}")
    assert (overview(charter), doubtful(charter)) == (f"D-1 amended by D-2, D-2 {status}", ["D-1"])
    assert [notice.kind for notice in charter.notices] == ["disputed link"]


def test_a_proposal_ends_a_rule_in_a_log_that_never_updates_its_proposals():
    charter = log("Status: superseded by D-2", "Status: proposed", "Status: proposed", "Status: proposed")
    assert (charter.entries[0].status, charter.notices) == ("superseded", [])


@pytest.mark.parametrize(("third", "successor"), [("Supersedes D-2.", "D-2"), ("Supersedes D-1.", "D-3")])
def test_a_rule_is_dead_if_an_accepted_entry_follows_the_proposal(third, successor):
    charter = log("Status: superseded by D-2", "Status: proposed", third)
    assert (charter.entries[0].status, charter.entries[0].superseded_by) == ("superseded", [successor])
    assert charter.notices == []


@pytest.mark.parametrize(
    ("said", "holds"),
    [
        ("Status: superseded by D-9", True),
        ("Status: Superseded by [D-9: Mills](#d-9) (2025-03-01)", True),
        ("Status: accepted\n\nSuperseded by: D-9", True),
        ("Status: superseded\n\nSuperseded by: D-9", False),
        ("Status: deprecated, see D-9", False),
        ("Status: superseded by D-9 of the platform team", False),
        ("Status: superseded by [D-9](https://example.com/9)", False),
        ("Status: superseded by [D-9](../platform/DECISIONS.md)", False),
        ("Status: superseded by the handbook", False),
    ],
)
def test_a_missing_successor_ends_nothing_but_one_elsewhere_does(said, holds):
    (entry,) = log(said).entries
    assert (entry.status, entry.doubtful) == (("accepted", True) if holds else ("superseded", False))


@pytest.mark.parametrize("text", ["ADR-0001", "0001", "1. Topic"])
def test_a_link_whose_text_and_target_differ_ends_neither(text):
    charter = records("Drive.", "Ride.", f"Supersedes [{text}](0002-topic.md)")
    assert overview(charter) == "0001 amended by 0003, 0002 amended by 0003, 0003"
    assert (doubtful(charter), notices(charter)) == (["0001", "0002"], [("disputed link", 3)])


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        ("2025-01-05-poll-stock", "Supersedes `poll-stock`."),
        ("2025-01-05-poll-stock", "Supersedes: poll-stock"),
        ("superseded ADR-001-poll-stock", "Supersedes: ADR-001-poll-stock"),
    ],
)
def test_a_record_goes_by_the_end_of_its_file_name(older, newer):
    first = "# Ask the depot\n\nStatus: accepted\n"
    charter = read_folder({f"{older}.md": first, "2025-03-09-push.md": f"# Push\n\n{newer}\n"})
    assert {entry.title: entry.status for entry in charter.entries} == {
        "Ask the depot": "superseded",
        "Push": "accepted",
    }


@pytest.mark.parametrize(
    ("older", "newer", "expected"),
    [
        ("Status: softened-in-part by [D-2](#d-2)", "Ride.", "D-1 amended by D-2"),
        ("Status: softened by D-2", "Ride.", "D-1 amended by D-2"),
        ("Status: confirmed by D-2", "Ride.", "D-1"),
        ("Status: accepted\n\nSubsumed by: D-2", "Ride.", "D-1 amended by D-2"),
        ("Status: subsumed by D-2", "Ride.", "D-1 superseded by D-2"),
        ("Drive.", "Successor to D-1.", "D-1 superseded by D-2"),
        ("Drive.", "- Superseded decisions: D-1's limit is narrowed.", "D-1 amended by D-2"),
        ("Drive.", "### Non-goals\n\n- Replacing D-1.", "D-1"),
        ("Drive.", "Some logs use a `Status: accepted (supersedes D-1)` line.", "D-1"),
        (
            "Drive.\n\n### 1. Limits\n\n> **Superseded by D-2**: see there.\n\n### 2. Fuel\n\nDiesel.",
            "Ride.",
            "D-1 amended by D-2",
        ),
        (
            "Drive.\n\nAmended 2025-01-01: vans carry a log. Retired by D-2.\n\nAmended 2025-02-01: vans are red.",
            "Ride.",
            "D-1 amended by D-2",
        ),
    ],
)
def test_wordings_of_a_link(older, newer, expected):
    assert overview(log(older, newer)) == f"{expected}, D-2"


def test_a_number_in_a_remark_on_a_link_is_no_record():
    charter = read_folder(
        {
            "1-road.md": "# Road\n\nDrive.\n",
            "2-rail.md": "# Rail\n\nRide.\n",
            "3-air.md": "# Air\n\nSupersedes: [Rail](2-rail.md) — merged into phases 1 and 4\n",
        }
    )
    assert overview(charter) == "1, 2 superseded by 3, 3"

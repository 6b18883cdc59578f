"""A status that can't be settled never takes a rule out of force, and never passes in silence."""

import re

import pytest
import yaml
from support.charter_samples import notices, overview, quoted, read


def log(*said):
    return "".join(f"## D-{n} Rule {n}\n\nStatus: {word}\n\n" for n, word in enumerate(said, 1))


@pytest.mark.parametrize(
    ("word", "meaning"),
    [
        ("acepted", "accepted"),
        ("Rejcted", "rejected"),
        ("Simmering", "accepted"),
        ("🦄", "accepted"),
        ("on: ice", "accepted"),
    ],
)
def test_unknown_word_stays_in_force_until_the_offered_line_is_pasted(word, meaning):
    before = read(log(word))
    assert (overview(before), before.entries[0].doubtful) == ("D-1", True)
    after = read(log(word), **yaml.safe_load(re.search("`(statuses: .*)`", before.notices[0].message)[1]))
    assert (after.entries[0].status, after.entries[0].doubtful, after.notices) == (meaning, False, [])


def test_word_that_many_entries_share_is_reported_once():
    charter = read(log("Brewing", "accepted", "brewing (2025-03-01)", "Brewing 2025-03-02"))
    assert [notice.about for notice in charter.notices] == [("D-1", "D-3", "D-4")]


def test_entry_of_unknown_status_ends_no_other():
    assert read(log("accepted", "brewing") + "Supersedes D-1.\n").entries[0].status == "accepted"


def test_link_settles_an_unknown_status():
    charter = read(log("brewing", "accepted") + "Supersedes D-1.\n")
    assert (overview(charter), charter.entries[0].doubtful, charter.notices) == (
        "D-1 superseded by D-2, D-2",
        False,
        [],
    )


@pytest.mark.parametrize(
    "values", ["- status: obsolete\n- ttl: 0", "| Key | Value |\n|-|-|\n| Status | obsolete |\n| TTL | 0 |"]
)
@pytest.mark.parametrize("header", ["", "- Status: accepted\n\n"])
def test_status_among_the_values_of_a_rule_is_part_of_the_rule(header, values):
    charter = read(f"## D-1 Old pages\n\n{header}An old page is served with:\n\n{values}\n")
    assert (overview(charter), charter.notices) == ("D-1", [])
    assert "obsolete" in quoted(charter)


def test_status_in_a_table_that_nothing_announces_is_reported():
    charter = read("## D-1 Old pages\n\nServe them.\n\n| Key | Value |\n|-|-|\n| Status | obsolete |\n| TTL | 0 |\n")
    assert (overview(charter), notices(charter)) == ("D-1", [("doubtful status", 7)])


def test_header_table_after_the_rule_still_gives_the_status():
    table = "| Key | Value |\n|-|-|\n| Status | obsolete |\n| Date | 2025-03-01 |\n"
    assert overview(read(f"## D-1 Old pages\n\nServe them.\n\n{table}")) == "D-1 superseded"


def test_successor_that_is_no_entry_is_reported():
    charter = read(log("Accepted (superseded by the rewrite)"))
    assert (overview(charter), notices(charter)) == ("D-1", [("doubtful status", 3)])

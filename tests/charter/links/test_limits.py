"""Words that limit a link, or only speak of one, end no rule."""

import pytest
from support.charter_samples import notices, overview, read, read_folder

POINTS, DEAD, UNCHANGED = "D-1 amended by D-2, D-2", "D-1 superseded by D-2, D-2", "D-1, D-2"


def log(older="", newer=""):
    return read(f"## D-1 Parcels\n\n{older}\n\nSend by road.\n\n## D-2 Rail\n\n{newer}\n\nSend by rail.\n")


@pytest.mark.parametrize("label", ["", "Status: "])
@pytest.mark.parametrize(
    ("said", "outcome"),
    [
        ("Superseded by D-2 with respect to weight", POINTS),
        ("Superseded by D-2, as far as weight goes", POINTS),
        ("**Superseded** (section 2) by D-2", POINTS),
        ("Superseded (§2) by D-2", POINTS),
        ("Superseded (weights) by D-2", POINTS),
        ("Superseded (2025-03-01) by D-2", DEAD),
        ("Superseded (in full) by D-2", DEAD),
        ("Superseded by D-2 (section 2)", DEAD),
    ],
)
def test_an_entry_that_is_superseded_in_one_respect_stays(label, said, outcome):
    assert overview(log(older=label + said)) == outcome


@pytest.mark.parametrize(
    ("said", "outcome", "kinds"),
    [
        ("Supersedes D-1 — the weight limit", POINTS, ["disputed link"]),
        ("Supersedes D-1 - the weight limit", POINTS, ["disputed link"]),
        ("Supersedes D-1 — the lorries were slow", DEAD, []),
        ("Supersedes D-1 — Parcels", DEAD, []),
        ("Supersedes D-1, Amendment 2", POINTS, []),
        ("To change it, supersede D-1.", UNCHANGED, []),
        ("We supersede D-1.", DEAD, []),
        ("- [ ] Supersede D-1", UNCHANGED, []),
        ("Supersedes [D-1](../post/DECISIONS.md#d-1).", UNCHANGED, ["dangling link"]),
        ("Supersedes [D-1](post/DECISIONS.md#d-1).", UNCHANGED, ["dangling link"]),
        ("Supersedes [D-1](./DECISIONS.md#d-1).", DEAD, []),
        ("Status: brewing\n\nSupersedes D-1.", POINTS, ["unknown status"]),
    ],
)
def test_only_a_plain_claim_ends_the_older_entry(said, outcome, kinds):
    charter = log(newer=said)
    assert (overview(charter), [kind for kind, _ in notices(charter)]) == (outcome, kinds)


def test_the_older_entry_settles_what_the_newer_leaves_open():
    charter = log("Status: superseded", "Supersedes D-1 — the weight limit")
    assert (overview(charter), charter.notices) == (DEAD, [])


@pytest.mark.parametrize(("folder", "status"), [("../../post/adr", "accepted"), ("../adr", "superseded")])
def test_a_record_of_another_folder_is_not_its_namesake_here(folder, status):
    newer = f"# 2. Rail\n\nSupersedes [ADR-1]({folder}/0001-road.md).\n"
    assert read_folder({"0001-road.md": "# 1. Road\n\nDrive.\n", "0002-rail.md": newer}).entries[0].status == status


@pytest.mark.parametrize(
    ("said", "holds"),
    [
        ("deprecated routes answer 410", True),
        ("Expired stock is sold off", True),
        ("Deprecated as of v2", False),
        ("Rejected too costly", False),
    ],
)
def test_a_status_word_that_describes_other_things_ends_nothing(said, holds):
    entry = log(f"Status: {said}").entries[0]
    assert (entry.status == "accepted", entry.doubtful) == (holds, holds)

"""Each status and each link keeps the rule that gave it, and the place of the evidence."""

import pytest
from support.charter_samples import read, read_folder

from charter_hook.charter.model import Aspect


def reasons(entry, aspect):
    return [f"{r.source}:{r.line} {r.rule}" for r in entry.reasons if r.aspect is aspect]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("## D-1 Cents\n\nUse cents.", "1 it states no status, so it counts as accepted"),
        ("## D-1 Cents\n\nStatus: Declined", "3 its status says 'Declined'"),
        ("## D-1 Cents\n\nStatus: Declined, after a very long talk with the bank", "3 its status says 'declined'"),
        ("## D-1 Cents (obsolete)\n\nStatus: Accepted", "1 a note on it says 'obsolete'"),
        ("## D-1 Cents\n\nStatus: Simmering", "3 its status 'Simmering' is not a known one, so it is kept in force"),
        ("## D-1 Cents\n\nStatus: ~~Accepted~~", "3 its status is struck out"),
        ("## D-1 Cents\n\nStatus: Partly void", "3 its status says 'Partly void', which ends only a part of it"),
        ("## ~~D-1 Cents~~\n\nUse cents.", "1 it is struck out"),
        ("## Rejected\n\n- **D-1** Use cents.", "3 it stands among the rejected entries"),
        (
            "## Archive\n\n### D-1 Cents\n\nStatus: Accepted",
            "3 it stands among the superseded entries, which outweighs its own status",
        ),
        ("## D-1 Cents\n\n## D-2 Mills\n\nSupersedes D-1.", "5 D-2 says that it replaces this entry"),
        (
            "## D-1 Cents\n\nSuperseded by: [D-9](https://example.com/9)",
            "3 it says that it is superseded by 'D-9', which is no entry of this charter",
        ),
        (
            "## D-1 Cents\n\nStatus: Superseded by D-9",
            "1 it says that it is superseded, but 'D-9' does not exist, so it is kept in force",
        ),
        (
            "## D-1 Cents\n\nStatus: Superseded by D-2\n\n## D-2 Mills\n\nStatus: Superseded by D-1",
            "1 it is one of several entries that supersede each other, so it stays",
        ),
    ],
)
def test_status_has_the_one_reason_that_settled_it(text, reason):
    assert reasons(read(text, "D.md").entries[0], Aspect.STATUS) == [f"D.md:{reason}"]


@pytest.mark.parametrize(
    ("older", "newer", "reason"),
    [
        ("Superseded by D-2.", "Use mills.", "3 it says that D-2 replaces it"),
        ("Amended by D-2.", "Use mills.", "3 it says that D-2 changes a part of it"),
        ("Use cents.", "Amends D-1.", "7 D-2 says that it changes a part of this entry"),
        ("Use cents.", "Supersedes D-1.", "7 D-2 says that it replaces this entry"),
        ("Amended by D-2.", "Supersedes D-1.", "but this entry says that only a part of it changed, so it only"),
        ("Superseded by D-2.", "Status: Rejected", "3 it says that D-2 replaces it, but D-2 was rejected"),
        ("Date: 2025-02-01", "Date: 2024-02-01\n\nSupersedes D-1.", "but D-2 has the earlier date"),
        ("Supersedes D-2.", "Supersedes D-1.", "but the links run in a circle"),
    ],
)
def test_link_names_the_other_entry_and_the_evidence(older, newer, reason):
    (found,) = reasons(read(f"## D-1 Cents\n\n{older}\n\n## D-2 Mills\n\n{newer}\n").entries[0], Aspect.LINK)
    assert reason in found


def test_evidence_may_be_in_another_file():
    records = {"0001-cents.md": "# 1. Cents\n\nUse cents.\n", "0002-mills.md": "# 2. Mills\n\nSupersedes ADR-0001.\n"}
    older = read_folder(records).entries[0]
    assert reasons(older, Aspect.LINK) == ["docs/adr/0002-mills.md:3 0002 says that it replaces this entry"]


@pytest.mark.parametrize("status", ["Rejected", "Accepted", "Superseded by ADR-0002", "Superseded by the wiki"])
def test_status_from_an_index_page_points_at_its_row(status):
    index = f"# Records\n\n| Record | Status |\n|-|-|\n| [Cents](0001-cents.md) | {status} |\n"
    records = {"README.md": index, "0001-cents.md": "# 1. Cents\n\nUse cents.\n", "0002-mills.md": "# 2. Mills\n\nYes."}
    entry = read_folder(records).entries[0]
    assert entry.status == status.split()[0].lower()
    assert reasons(entry, Aspect.STATUS)[-1].startswith("docs/adr/README.md:5 ")
    assert all(reason.startswith("docs/adr/README.md:5 ") for reason in reasons(entry, Aspect.LINK))

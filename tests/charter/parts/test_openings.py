"""A badge, a box or a first sentence gives a status only where it plainly speaks of the whole entry."""

import pytest
from support.charter_samples import notices, overview, read, read_folder


def record(top):
    return read_folder({"0001-fax.md": f"# Orders come by fax\n\n{top}\n\n## Decision\n\nKeep the fax line.\n"})


@pytest.mark.parametrize(
    ("top", "status"),
    [
        ("![Status: Obsolete](state.svg)", "superseded"),
        ("![Status](https://example.org/badge/Status-Under%20review-blue?style=flat)", "proposed"),
        ('<img src="state.svg" alt="Rejected"/>', "rejected"),
        ('!!! danger "Deprecated"\n\n    Nobody owns a fax.', "superseded"),
        ("!!! note\n\n    This decision has been revoked.", "superseded"),
        (":::caution\n\nThis record is no longer valid.\n\n:::", "superseded"),
        ("> [!fail]- Declined\n> The line costs too much.", "rejected"),
        (
            "<table>\n<tr><th>Owner</th><th>Status</th></tr>\n<tr><td>Ana</td><td>Rejected</td></tr>\n</table>",
            "rejected",
        ),
        ("<p><b>Status:</b> Withdrawn</p>", "rejected"),
        ("<details><summary>Status</summary>Rejected</details>", "rejected"),
        ("Status: proposed\n\n> This proposal was declined.", "rejected"),
        ("owner:: Ana\nstatus:: draft", "proposed"),
        (
            "Status: accepted\n\n> [!WARNING]\n> Please note that this decision was overturned in May 2025.",
            "superseded",
        ),
        ("Status: accepted\n\n> **Update (2025-05-01):** this ADR is obsolete.", "superseded"),
        ("Status: accepted\n\n> ⚠️ **Superseded by the web shop.** Kept only for reference.", "superseded"),
        ("Status: accepted\n\n**This ADR has been superseded by the web shop.**", "superseded"),
        ("## Status\n\nAccepted\n\nThis decision was later reversed because nobody sent one.", "superseded"),
    ],
)
def test_status_at_the_top_is_read_through_its_decoration(top, status):
    charter = record(top)
    assert (charter.entries[0].status, charter.notices) == (status, [])


@pytest.mark.parametrize(
    "top",
    [
        "> [!WARNING]\n> The old modem is deprecated.",
        "> This ADR is partly superseded.",
        "> This decision will be superseded once the shop opens.",
        "> This ADR is not obsolete.",
        "> This decision replaced the telex.",
        "This ADR deprecated the telex.",
        "> **Rejected:** telex and post.",
        "> **Historical note:** we began with telex.",
        "> Archived copies are in the cellar.",
        "> Rejected orders are faxed back.",
        "![Build](https://example.org/badge/build-cancelled-grey)",
        "![The rejected design](sketch.png)",
        "## Context\n\n> Deprecated.",
    ],
)
def test_box_about_something_else_leaves_the_entry_in_force(top):
    charter = record(f"Status: accepted\n\n{top}")
    assert (overview(charter), charter.notices) == ("0001", [])


@pytest.mark.parametrize(
    "box",
    [
        "> The modem named in this ADR has been replaced by a gateway.",
        "> Obsolete since May. The number still works.",
        "> **Obsolete:** we now use mail.",
        "> This decision is replaced by the shop when it opens.",
        "> Deprecated. The price list is current.",
    ],
)
def test_unsettled_sign_of_death_is_kept_in_force_and_reported(box):
    charter = read(f"## D-1 Fax\n\nStatus: accepted\n\n{box}\n\nKeep the fax line.\n")
    assert (overview(charter), charter.entries[0].doubtful) == ("D-1", True)
    assert notices(charter) == [("doubtful status", 5)]
    assert "`D-1: {status: superseded}`" in charter.notices[0].message


def test_box_that_a_link_explains_gives_no_notice():
    charter = read(
        "## D-1 Fax\n\n> Superseded by D-2 for invoices.\n\nKeep the fax.\n\n## D-2 Mail\n\nMail invoices.\n"
    )
    assert (overview(charter), charter.notices) == ("D-1 amended by D-2, D-2", [])

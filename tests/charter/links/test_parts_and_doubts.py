"""A link to a part ends nothing, and a link that cannot be settled is reported."""

import pytest
from support.charter_samples import notices, overview, read
from support.edges import holds_up_to

from charter_hook.charter.read import read_charter


def records(newer, third="Use one queue.", prefix="ADR-"):
    texts = ("Keep cents.", "Send mail.", third, newer)
    pages = {
        f"adr/000{n}-topic.md": f"# {prefix}000{n}: Topic\n\nStatus: Accepted\n\n## Decision\n\n{text}\n".encode()
        for n, text in enumerate(texts, 1)
    }
    return read_charter("adr", pages)


def changed(charter):
    """By number: the entries that are dead, and those that point to a newer one."""
    numbered = list(enumerate(charter.entries, 1))
    return [n for n, e in numbered if e.status == "superseded"], [n for n, e in numbered if e.amended_by]


@pytest.mark.parametrize("prefix", ["ADR-", ""])
@pytest.mark.parametrize(
    "said",
    [
        *("Supersedes Decision 2 of ADR-0003.", "Supersedes decisions 1 and 2 of ADR-0003."),
        *("Supersedes Decisions 1–2 in ADR-0003.", "Supersedes ADR 0003 §Decision 2.", "Supersedes ADR-0003 §1 and 2."),
        *("Supersedes ADR-0003, Decision 2.", "Supersedes ADR-0003 (Decision 2).", "Replaces ADR-0003's Decision 1."),
        *("Supersedes: ADR-0003, section 2", "Supersedes ADR-0003, section on retries."),
        *("Supersedes [ADR-0003 §2](0003.md).", "Decision 2 of ADR-0003 is superseded by this decision."),
        *("Reemplaza la decisión 2 de la ADR-0003.", "Ersetzt Entscheidung 2 von ADR-0003."),
        *("**Supersedes (partial):** ADR-0003", "**Supersedes (retries):** ADR-0003"),
        *("Supersedes ADR-0003: D2.", "Supersedes ADR-0003, where they differ.", "Supersedes (in part) ADR-0003."),
        *("Supersedes ADR-0003, specifically its limit.", "Supersedes [the limit](0003-topic.md#retries)."),
        *("Amends ADR-0003: replaces Decision 2.", "Supersedes [ADR-0003 §Retries](0003-topic.md)."),
        "ADR-0003 holds for mail; its retry half is superseded par ADR-0004.",
        "### What this reverses\n\n| Record | Then | Today |\n|-|-|-|\n| ADR-0003 | one | two |",
        "| Topic | Replaces | Since |\n|-|-|-|\n| Queues | ADR-0003 | May |\n| Mail | | June |",
    ],
)
def test_link_to_a_part_amends_its_record_and_no_other(said, prefix):
    assert changed(records(said, prefix=prefix)) == ([], [3])


@pytest.mark.parametrize(
    "said",
    [
        *("Supersedes Decision 3.", r"Supersedes ADR\-0003\.", "ADR-0003 is superseded by ADR-0004."),
        *("**Supersedes (in full):** ADR-0003", "### What this replaces\n\n- ADR-0003"),
        *("Supersedes ADR-0003, for cost reasons.", "Supersedes [ADR-0003](0003-topic.md#adr-0003-topic)."),
        "This needs TLS, and it replaces ADR-0003.",
    ],
)
def test_link_to_a_whole_record_ends_it(said):
    assert changed(records(said)) == ([3], [])


@pytest.mark.parametrize(
    "said",
    [
        "Supersedes Decision 2 of RFC 9.",
        "### Decision 1\n\nRetry.\n\n### Decision 2\n\nWait.\n\n### Decision 3\n\nThis replaces Decision 2.",
        "Going further requires superseding both this decision and ADR-0003.",
        "| Step | Verb |\n|-|-|\n| a | replaces |\n| ADR-0003 | b |\n| c | d |",
    ],
)
def test_what_only_looks_like_a_link_changes_nothing(said):
    assert changed(records(said)) == ([], [])


@pytest.mark.parametrize("point", ["**{}. Retry.** Once.", "### {}. Retry\n\nOnce.", "{}. **Retry.** Once."])
def test_a_number_means_the_records_own_point_if_it_has_one(point):
    points = "\n\n".join(map(point.format, (1, 2)))
    assert changed(records(f"{points}\n\nThis replaces decision 2.")) == ([], [])
    assert changed(records(f"{points}\n\nThis replaces decision 3.")) == ([3], [])


@pytest.mark.parametrize(
    ("section", "expected"),
    [
        ("### Decision 2: Retries\n\n*Superseded by ADR-0004.*", ([], [3])),
        ("### Retries\n\nSuperseded by ADR-0004.\n\nRetry twice.", ([], [3])),
        ("### Retries\n\nRetry twice.\n\n> Superseded by ADR-0004.\n\n### Mail\n\nSend it.", ([], [3])),
        ("### D2. Retries\n\nRetry twice. Superseded by ADR-0004.", ([], [3])),
        ("1. Wait.\n2. ~~Retry twice.~~ Superseded by ADR-0004.", ([], [3])),
        ("### Retries\n\nRetry twice.\n\nSuperseded by ADR-0004.", ([3], [])),
        ("### Notice\n\nThis ADR is superseded by ADR-0004.\n\nRead that.", ([3], [])),
    ],
)
def test_note_on_a_section_leaves_the_other_sections(section, expected):
    assert changed(records("Retry often.", third=f"Use one queue.\n\n{section}")) == expected


def test_numbered_file_goes_by_the_name_in_its_title():
    files = {
        "p/0001-a.md": b"# XP 1: Tabs\n\nStatus: Final\n\nUse tabs. Amended by XP 2.\n",
        "p/0002-b.md": b"# XP 2: Width\n\nStatus: Final\n\nUse four.\n",
    }
    assert changed(read_charter("p", files)) == ([], [1])


@pytest.mark.parametrize(
    ("said", "successors"),
    [("[Superseded by 2025-03-04: Mills]", ["mills"]), ("Amended on 2025-05-06.", []), ("Amended 2025-05-06.", [])],
)
def test_date_names_an_entry_unless_it_says_when(said, successors):
    later = "## 2025-03-04: Mail\n\nSend it.\n\n## 2025-03-04: Mills\n\nUse mills.\n\n## 2025-05-06: Tax\n\nAdd it.\n"
    first = read(f"## 2025-01-02: Cents\n\nUse cents.\n\n{said}\n\n{later}").entries[0]
    assert first.superseded_by + first.amended_by == successors


@pytest.mark.parametrize(
    "said", ["Tills take read-only cards and cash, which reverses X-1.", "We refused it in X-1 and are undoing that."]
)
@pytest.mark.parametrize(("status", "outcome"), [("rejected", "superseded"), ("accepted", "amended")])
def test_loose_reversal_ends_a_rejection_but_no_rule(said, status, outcome):
    charter = read(f"## X-1 Coins\n\nStatus: {status}\n\nCoins.\n\n## X-2 Tills\n\n{said}\n")
    assert overview(charter) == f"X-1 {outcome} by X-2, X-2"


def reset(n):
    return read(
        "".join(f"- **D-{i}** Step {i}.\n" for i in range(1, n + 1)) + f"- **D-900** Supersedes D-1 to D-{n}.\n"
    )


@holds_up_to(500)
def test_long_range_ends_every_entry(n):
    return len(changed(reset(n))[0]) == n


def test_range_past_the_limit_is_reported_and_changes_nothing():
    charter = reset(501)
    assert changed(charter) == ([], [])
    assert "too long a range" in charter.notices[0].message


@pytest.mark.parametrize(
    "said", ["Superseded by D-9.", "This decision is superseded by the staff handbook.", "Superseded by: our new wiki"]
)
def test_successor_that_cannot_be_found_leaves_the_entry_in_doubt(said):
    charter = read(f"## D-1 Cents\n\nKeep cents.\n\n{said}\n")
    (notice,), (entry,) = charter.notices, charter.entries
    assert (entry.status, entry.doubtful, notice.about) == ("accepted", True, ("D-1",))
    assert "`D-1: {status: superseded}`" in notice.message
    assert notice.line == 5


@pytest.mark.parametrize(
    "said", ["Superseded by: TBD", "Superseded by: none so far", "Drafts are superseded by new ones."]
)
def test_blank_or_everyday_successor_raises_no_doubt(said):
    assert not read(f"## D-1 Cents\n\nKeep cents.\n\n{said}\n").notices


def test_entry_that_both_ends_and_spares_another_is_reported():
    charter = records("Supersedes: ADR-0003\n\nThis supersedes ADR-0003's limit while preserving its order.")
    assert (changed(charter), charter.entries[2].doubtful) == (([], [3]), True)
    assert [kind for kind, _ in notices(charter)] == ["disputed link"]


def test_entries_in_a_cycle_are_doubtful():
    charter = read("- **D-1** Cents. Supersedes D-2.\n- **D-2** Decimals. Supersedes D-1.\n")
    assert [entry.doubtful for entry in charter.entries] == [True, True]
    assert charter.notices[0].about == ("D-1", "D-2")


def test_branches_that_meet_lead_to_one_successor():
    charter = read("- **D-1** A.\n- **D-2** Replaces D-1.\n- **D-3** Replaces D-1.\n- **D-4** Replaces D-2 and D-3.\n")
    assert [charter.successors(entry) for entry in charter.entries] == [charter.entries[3:]] * 4

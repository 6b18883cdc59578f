"""No entry vanishes, loses its end or takes the status of a section that it has left."""

import pytest
from support.charter_samples import notices, overview, quoted, read, read_folder, statuses, titles

from charter_hook.ranking.lock import Lock, LockRow, entry_hashes, with_entries

TWO = "# Decisions\n\n## D-1 Tiles\n\nTiles are square.\n\n## D-2 Maps\n\nMaps face north.\n\n"


def box(summary, text):
    return f"<details>\n<summary>{summary}</summary>\n\n{text}\n\n</details>\n\n"


def test_box_gives_its_status_to_its_entries_and_to_no_later_one():
    charter = read(TWO + box("Retired (1)", "## D-3 Hexes\n\nTiles are hexes.") + "## D-4 Fog\n\nFog lifts.\n")
    assert overview(charter) == "D-1, D-2, D-3 superseded, D-4"
    assert quoted(charter, 1) == "Maps Maps face north."


@pytest.mark.parametrize(
    ("summary", "inside"),
    [
        ("Old", "## Rejected\n\n- **D-2** Hexes."),
        ("Rejected", "- **D-2** Hexes."),
        ("Archive", "## Rejected\n- D-2: Hex"),
    ],
)
def test_section_ends_with_its_box(summary, inside):
    text = "# Decisions\n\n- **D-1** Squares.\n\n" + box(summary, inside) + "- **D-3** Fog lifts.\n"
    assert overview(read(text)) == "D-1, D-2 rejected, D-3"


def test_box_that_is_never_closed_or_only_shown_ends_nothing():
    shown = "```\n<details>\n<summary>Rejected</summary>\n```\n\n## D-3 Fog\n\nEnd with `</details>`.\n\n"
    assert (
        overview(read(TWO + shown + "<details>\n<summary>Rejected</summary>\n\n## D-4 Rain\n")) == "D-1, D-2, D-3, D-4"
    )


@pytest.mark.parametrize(("label", "status"), [("Approved by", "accepted"), ("Owner", "proposed")])
def test_signed_decision_after_the_pending_ones_is_in_force_and_reported(label, status):
    pending = "## Pending\n\n### D-3 Fog\n\nStatus: open\n\n"
    charter = read(f"{TWO}{pending}### D-4 Rain\n\n- Decision: Rain slows carts.\n- {label}: The board\n")
    assert statuses(charter)[2:] == ["proposed", status]
    assert [notice.about for notice in charter.notices] == ([("D-4",)] if status == "accepted" else [])


@pytest.mark.parametrize("part", ["Exceptions", "Rollout"])
def test_last_entry_has_the_parts_that_the_others_have(part):
    entries = "".join(f"## D-{n} Fog\n\n## Decision\n\nIt lifts.\n\n## {part}\n\nNot at sea.\n\n" for n in (1, 2))
    charter = read(f"{entries}## Thanks\n\nTo all.\n")
    assert quoted(charter, 1) == quoted(charter, 0)
    assert "Not at sea." in quoted(charter, 1)


@pytest.mark.parametrize(
    ("first", "second", "ids"),
    [
        ("Carts never cross a river at night", "Boats carry no more than ten crates", "D-1, D-2, D01, D02"),
        ("All of the tiles are squares", "All of the maps face north", "D-1, D-2"),
    ],
)
def test_rows_are_an_index_only_if_they_speak_of_the_headings(first, second, ids):
    assert overview(read(f"{TWO}## More\n\n| ID | Decision |\n|-|-|\n| D01 | {first} |\n| D02 | {second} |\n")) == ids


@pytest.mark.parametrize(("record", "other"), [("README.md", "0001-steps.md"), ("0001-steps.md", "README.md")])
def test_record_in_its_own_folder_is_the_file_that_decides(record, other):
    files = {f"0001-fog/{record}": "# Fog\n\n## Decision\n\nIt lifts.\n", f"0001-fog/{other}": "# Steps\n\nDraw it.\n"}
    assert titles(read_folder(files)) == ["Fog"]


@pytest.mark.parametrize(("topic", "status"), [("Boats (dropped)", "rejected"), ("~~Boats~~", "superseded")])
def test_points_take_the_status_of_their_topic(topic, status):
    text = f"# Decisions\n\n## {topic}\n\n- Boats are fast\n- Boats sink\n\n## Carts\n\n- Carts are slow\n- Carts tip\n"
    assert statuses(read(text)) == [status, status, "accepted", "accepted"]


def test_short_sections_among_entries_are_reported_once():
    charter = read(f"{TWO}## Fog\n\nFog lifts.\n\n## Rain\n\nRain falls.\n\n## References\n\nThe atlas.\n")
    assert notices(charter) == [("unread text", 11)]
    assert "'Fog' and 1 more, the last at line 15" in charter.notices[0].message


def test_version_that_opens_a_bullet_is_no_id():
    charter = read(
        "# Decisions\n\n## How far a cart may go\n\n- V1.1: ten miles\n- V2.0: six miles\n- Never by night\n"
    )
    assert titles(charter) == ["How far a cart may go"]


@pytest.mark.parametrize(
    "row",
    [
        "| D-1 | Carts cross\nby day\nonly | Rejected |",
        "| D-1 | Carts cross by day only\n| Rejected |",
        "| D-1 | Carts cross by day only |\nRejected |",
    ],
)
def test_wrapped_row_is_read_whole(row):
    charter = read(f"| ID | Decision | Status |\n|-|-|-|\n{row}\n| D-2 | Short\n| D-3 | Boats | Accepted |\n")
    assert overview(charter) == "D-1 rejected, D-2, D-3"
    assert quoted(charter) == "Carts cross by day only"


def test_items_in_code_do_not_count_towards_the_limit():
    assert overview(read(TWO + "```\n" + "".join(f"- {n:010}\n" for n in range(50_001)) + "```\n")) == "D-1, D-2"


@pytest.mark.parametrize(
    ("headings", "ids"),
    [
        (["P-1 Fog", "P-2 Rain"], "P-1, P-2"),
        (["D-1 Fog", "X-7 Rain"], "D-1, X-7"),
        (["UTF-8 Names", "UTF-16 Files"], "utf-8-names, utf-16-files"),
    ],
)
def test_short_series_keeps_its_own_ids(headings, ids):
    assert overview(read("".join(f"## {heading}\n\nIt holds.\n\n" for heading in headings))) == ids


def test_row_stored_under_a_slug_passes_to_the_entrys_own_id():
    text = "## {0}1 Fog\n\nIt lifts.\n\n## {0}2 Rain\n\nIt falls.\n"
    before = entry_hashes(read(text.format("p ")))
    assert list(before) == ["p-1-fog", "p-2-rain"]
    lock = Lock({id_: LockRow(hash_, rank) for rank, (id_, hash_) in zip((9, 4), before.items(), strict=True)})
    assert with_entries(lock, entry_hashes(read(text.format("P-"))), lambda _: {}).order == ["P-2", "P-1"]


@pytest.mark.parametrize(
    ("heading", "status"),
    [("Design decisions & rejected options", "accepted"), ("Decisions considered and rejected", "rejected")],
)
def test_title_that_names_decisions_and_rejections_buries_nothing(heading, status):
    assert statuses(read(f"# {heading}\n\n## D-1 Fog\n\n## D-2 Rain\n")) == [status, status]


@pytest.mark.parametrize(
    "shape",
    [
        "Date: 2025-01-0{n}\nDecision: {rule}\nWhy: It is safer.\nException: Not at sea.",
        "## 2025-01-0{n} {rule}\n## Context\nIt is safer.\n## Decision\nDo so.\n## Exception\nNot at sea.",
        "## {rule}\n## Status\nAccepted\n## Decision\nDo so.\n## Rollout\nNot at sea.",
        "### Decision\n{rule}\n### Why\nIt is safer.\n### Exception\nNot at sea.",
        "{n}. {rule}\n\nNot at sea.",
        "{n}. {rule}\n- Not at sea.",
        "- **D-{n}** {rule}\n\nNot at sea.",
        "- Date: 2025-01-0{n}\n- Decision: {rule}\n- Why: It is safer.\n- Exception: Not at sea.",
        "**{rule}**\n- Decision: Do so. Not at sea.\n- Why: It is safer.",
        "## Sprint {n}\n\n### {rule}\n\nNot at sea.",
    ],
)
def test_entries_with_no_id_and_no_nesting_are_each_read_whole(shape):
    rules = ["Carts go by day", "Boats go by night", "Riders go alone"]
    charter = read("# Decisions\n\n" + "\n\n".join(shape.format(n=n, rule=rule) for n, rule in enumerate(rules, 1)))
    assert titles(charter) == rules
    assert all("Not at sea." in quoted(charter, n) and "safer" not in quoted(charter, n) for n in range(3))
    assert not charter.notices


def test_decision_between_others_may_open_as_a_section_about_the_log_does():
    headings = ["Fog lifts", "Template engine", "How to add an entry", "Rain falls", "Related pages"]
    text = "# Decisions\n\n" + "".join(f"## {heading}\n\nSo it is.\n\n" for heading in headings)
    assert titles(read(text)) == ["Fog lifts", "Template engine", "Rain falls"]


def test_points_under_a_bare_date_stay_apart():
    days = "".join(f"## 2025-01-0{n} Fog {n}\n\nFog lifts.\n\n" for n in (1, 2, 3))
    charter = read(f"# Decisions\n\n{days}## 2025-01-04\n\n- [x] Carts are slow.\n- [x] Boats are fast.\n")
    assert titles(charter)[3:] == ["Carts are slow.", "Boats are fast."]

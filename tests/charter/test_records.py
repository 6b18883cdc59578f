"""A folder of records is one charter."""

import pytest
from support.charter_samples import overview, quoted, read_folder, titles

NYGARD = "# {n}. {t}\n\nDate: 2025-03-0{n}\n\n## Status\n\n{s}\n\n## Context\n\nIt broke.\n\n## Decision\n\nDo it.\n"
OUTCOME = '## Context and Problem Statement\n\nIt broke.\n\n## Decision Outcome\n\nChosen option: "A". Do it.\n'
STYLES = {
    "nygard.md": NYGARD,
    "madr2.md": "# {t}\n\n* Status: {s}\n* Date: 2025-03-01\n\n" + OUTCOME,
    "madr4.md": "---\nstatus: {s}\ndate: 2025-03-01\n---\n\n# {t}\n\n" + OUTCOME,
    "front-title.md": "---\ntitle: {t}\nstatus: '{s}'\n---\n\n" + OUTCOME,
    "toml-front.md": '+++\ntitle = "{t}"\nstatus = "{s}"\n+++\n\n' + OUTCOME,
    "table.md": "# {t}\n\n| | |\n|-|-|\n| Status | {s} |\n| Date | 2025-03-01 |\n\n" + OUTCOME,
    "quote.md": "# {t}\n\n> **Status**: {s}\n\n" + OUTCOME,
    "heading.md": "# {t}\n\n## Status: {s}\n\n" + OUTCOME,
    "sphinx.rst": "{n}. {t}\n=========\n\nStatus\n------\n\n{s}\n\nContext\n-------\n\nIt broke.\n\n"
    "Decision\n--------\n\nDo it.\n",
    "fields.rst": "=====\n{t}\n=====\n\n:Status: {s}\n\nDecision\n========\n\nDo it.\n",
    "data.yaml": "title: {t}\nstatus: {s}\ncontext: It broke.\ndecision: Do it.\n",
}


def nygard(*states: str) -> dict[str, str]:
    return {f"000{n}-rule.md": NYGARD.format(n=n, t="Keep cents", s=state) for n, state in enumerate(states, 1)}


@pytest.mark.parametrize("style", STYLES)
def test_record_gives_its_title_status_and_rule(style):
    said = [("Use cents", "Superseded by ADR-0002"), ("Use decimals", "Accepted"), ("Use floats", "Rejected")]
    charter = read_folder({f"000{n}-{style}": STYLES[style].format(n=n, t=t, s=s) for n, (t, s) in enumerate(said, 1)})
    assert overview(charter) == "0001 superseded by 0002, 0002, 0003 rejected"
    assert titles(charter) == [title for title, _ in said]
    assert "Do it." in quoted(charter, 1)
    assert "It broke" not in quoted(charter, 1)


@pytest.mark.parametrize(
    ("older", "newer", "expected"),
    [
        ("Superseded by [2. Keep cents](0002-rule.md)", "Accepted", "0001 superseded by 0002, 0002"),
        ("Accepted", "Accepted\n\nSupersedes [1. Keep cents](0001-rule.md)", "0001 superseded by 0002, 0002"),
        ("Accepted\n\nAmended by [2. Keep cents](0002-rule.md)", "Accepted", "0001 amended by 0002, 0002"),
        ("Accepted", "Proposed\n\nSupersedes [1. Keep cents](0001-rule.md)", "0001, 0002 proposed"),
    ],
)
def test_records_link_by_file_name(older, newer, expected):
    assert overview(read_folder(nygard(older, newer))) == expected


def test_dated_records_link_by_file_name():
    charter = read_folder(
        {
            "20250301-cents.md": "# Cents\n\n- Status: superseded by [x](20250302-decimals.md)\n\n" + OUTCOME,
            "20250302-decimals.md": "# Decimals\n\n- Status: accepted\n\n" + OUTCOME,
        }
    )
    assert overview(charter) == "cents superseded by decimals, decimals"


@pytest.mark.parametrize("name", ["README.md", "index.md", "template.md", "0000-template.md", "adr-template.md"])
def test_index_and_template_are_no_records(name):
    assert overview(read_folder({**nygard("Accepted"), name: NYGARD.format(n=9, t="Any", s="Accepted")})) == "0001"


def test_record_about_templates_is_a_record():
    assert overview(read_folder({"0007-template-engine.md": NYGARD.format(n=7, t="Jinja", s="Accepted")})) == "0007"


def test_index_gives_the_status_that_a_record_lacks():
    index = (
        "| ADR | Title | Status |\n|-|-|-|\n| [0001](0001-a.md) | A | Deprecated |\n| [0002](0002-b.md) | B | Done |"
    )
    charter = read_folder({"README.md": index, "0001-a.md": "# A\n\n" + OUTCOME, "0002-b.md": "# B\n\n" + OUTCOME})
    assert overview(charter) == "0001 superseded, 0002"


@pytest.mark.parametrize(("folder", "status"), [("superseded", "superseded"), ("rejected", "rejected")])
def test_subfolder_gives_the_status_that_a_record_lacks(folder, status):
    charter = read_folder({"0002-b.md": "# B\n\n" + OUTCOME, f"{folder}/0001-a.md": "# A\n\n" + OUTCOME})
    assert overview(charter) == f"0002, 0001 {status}"


@pytest.mark.parametrize("banner", ["> **Superseded by ADR-0002.**", "> [!WARNING]\n> This ADR is deprecated."])
def test_banner_ends_a_record_whose_field_was_left_alone(banner):
    records = nygard("Accepted", "Accepted")
    records["0001-rule.md"] = records["0001-rule.md"].replace("Date:", f"{banner}\n\nDate:")
    assert read_folder(records).entries[0].status == "superseded"


@pytest.mark.parametrize("name", ["notes.md", "0002-queue.org"])
def test_file_that_is_not_read_is_reported(name):
    charter = read_folder({**nygard("Accepted"), name: "Some words.\n"})
    assert [(notice.kind, notice.source) for notice in charter.notices] == [("unread record", f"docs/adr/{name}")]


def test_a_template_behind_any_prefix_and_an_empty_component_are_not_read(repo):
    body = "# {}\n\n<Facts of={{frontMatter}}></Facts>\n\nStatus: Accepted\n\n## Decision\n\nShip weekly.\n"
    repo.write("adr/ACME-ADR-0000-template.md", body.format("Title"))
    repo.write("adr/ACME-ADR-0001-releases.md", body.format("Releases"))
    assert list(repo.entries()) == ["ACME-ADR-0001"]
    assert "Facts" not in repo.ok("run", "--dry-run").out

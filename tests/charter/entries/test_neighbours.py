"""A heading or bullet is read in the light of those beside it."""

import pytest
from support.charter_samples import overview, quoted, read, read_folder, titles


def log(*headings):
    return read("# Decisions\n\n" + "".join(f"{heading}\n\nSo it is done.\n\n" for heading in headings))


def test_a_heading_with_a_status_is_an_entry_among_entries():
    assert overview(log("## Cents\n\nWhy: no drift.", "## Fax (decided against)")) == "cents, fax rejected"
    charter = log("## Road (superseded by D-4)", "## D-4 Rail", "## Plan (draft)")
    assert overview(charter) == "road superseded by D-4, D-4"


def test_the_numbered_decisions_of_a_record_are_its_parts():
    assert overview(log("## ADR-1 Post", "### Decision 1", "### Decision 2", "## ADR-2 Mail")) == "ADR-1, ADR-2"


def test_an_exception_in_a_flat_list_stays_with_its_decision():
    charter = read("# Decisions\n\n- Decision: Use cents.\n- Exception: Yen has none.\n- Decision: Ship by rail.\n")
    assert [quoted(charter, 0), quoted(charter, 1)] == ["Use cents. Exception Yen has none.", "Ship by rail."]


@pytest.mark.parametrize("lead", ["", "{}. ", "2025-03-0{} "])
def test_an_entry_a_level_too_deep_does_not_hide_the_one_above(lead):
    names = ["Use cents", "Ship by rail", "Mail the invoices", "Log all calls"]
    headings = [f"{'###' if n == 3 else '##'} {lead.format(n)}{name}" for n, name in enumerate(names, 1)]
    assert titles(log(*headings)) == names


@pytest.mark.parametrize(("title", "count"), [("Template engine", 3), ("Template for new ones", 2), ("Template", 2)])
def test_a_first_or_last_entry_may_be_about_templates(title, count):
    others = ["## Ship by rail", "## Log all calls"]
    assert len(log(f"## {title}", *others).entries) == len(log(*others, f"## {title}").entries) == count


def test_a_template_with_a_long_name_is_no_record():
    page = "= Name\n\n== Status\n\nAccepted\n\n== Decision\n\nText.\n"
    assert overview(read_folder({"0001-cents.adoc": page, "architecture-decision-template.adoc": page})) == "0001"


def test_the_drivers_of_a_stage_are_not_its_decisions():
    stage = (
        "## Stage {0}\n\n### Drivers\n\n- REQ-{0}1: Be fast.\n- REQ-{0}2: Be safe.\n\n### Decisions\n\n"
        "- **Keep one queue in stage {0}.** It is simple.\n- **Sign every call in stage {0}.** It is safe.\n\n"
    )
    assert [title.split()[0] for title in titles(read(stage.format(1) + stage.format(2)))] == ["Keep", "Sign"] * 2

"""Ids are unique, as written where possible, and survive edits elsewhere."""

import pytest
from support.charter_samples import notices, overview, read

from charter_hook.charter.links.references import Directory


@pytest.mark.parametrize(
    "id_", ["D-7", "ADR-0007", "DEC-API-007", "D7", "007", "D-7a", "D-2025-007", "X-12", "PAY-012"]
)
def test_id_is_kept_as_written(id_):
    assert overview(read(f"# Decisions\n\n## {id_}: Keep cents\n\nStatus: accepted\n")) == id_


@pytest.mark.parametrize("title", ["S3 holds the uploads", "UTF-8 everywhere", "OAuth2 for partners", "3 retries"])
def test_name_with_a_number_is_no_id(title):
    entry = read(f"# Decisions\n\n## {title}\n\nStatus: accepted\n").entries[0]
    assert (entry.written_id, entry.title) == ("", title)


def test_colliding_ids_are_made_distinct_and_reported():
    charter = read("## D-1 Cents\n\n## D-1 Mail\n")
    assert (overview(charter), notices(charter)) == ("D-1, D-1-mail", [("duplicate id", 3)])


def test_oldest_entry_keeps_a_contested_id():
    assert overview(read("## D-1 Mail (2025-04-01)\n\n## D-1 Cents (2025-03-01)\n")) == "D-1-mail, D-1"


def test_link_to_a_contested_id_buries_neither():
    charter = read("## D-1 Cents\n\n## D-1 Mail\n\n## D-2 Decimals\n\nSupersedes D-1.\n")
    assert overview(charter) == "D-1 amended by D-2, D-1-mail amended by D-2, D-2"


def test_slug_survives_edits_elsewhere():
    before = read("# Decisions\n\n- Keep prices in cents.\n- No ORM.\n")
    after = read("# Decisions\n\n- Send mail later.\n- No ORM.\n- Keep prices in cents. Round down.\n")
    assert overview(before) == "keep-prices-cents, no-orm"
    assert overview(after) == "send-mail-later, no-orm, keep-prices-cents"


def test_entries_with_one_title_get_distinct_slugs():
    assert overview(read("# Decisions\n\n- No ORM.\n- No ORM.\n")) == "no-orm, no-orm-2"


@pytest.mark.parametrize("name", ["ADR-007", "adr 7", "ADR7", "7"])
def test_id_is_found_in_any_spelling(name):
    entries = read("## ADR-007 Cents\n\n## ADR-070 Mail\n").entries
    assert Directory(entries).lookup(name) == entries[:1]

import pytest
from support.charter_samples import overview, quoted, read, read_folder, statuses, titles

from charter_hook.errors import NoEntries

FULL = "".join(f"## D-{n} Rule {n}\n\n**Decision:** Do thing {n}.\n\n" for n in (1, 2, 3))


@pytest.mark.parametrize("run", ["D-1 through D-3", "D-1–D-3", "D-1–3", "D-1 to D-3", "D-1..D-3"])
def test_range_takes_in_the_entries_between_its_ends(run):
    charter = read(f"{FULL}## D-4 Start again\n\nSupersedes {run}.\n")
    assert overview(charter) == "D-1 superseded by D-4, D-2 superseded by D-4, D-3 superseded by D-4, D-4"


@pytest.mark.parametrize("link", ["Supersedes D-1 through D-3 for invoices only.", "Does not supersede D-1 to D-3."])
def test_limited_or_denied_range_buries_nothing(link):
    assert set(statuses(read(f"{FULL}## D-4 Start again\n\n{link}\n"))) == {"accepted"}


def test_two_ids_are_not_a_range():
    assert statuses(read(f"{FULL}## D-4 Start again\n\nSupersedes D-1 and D-3.\n"))[1] == "accepted"


@pytest.mark.parametrize(
    ("sentence", "status"),
    [("This supersedes the entry above.", "superseded"), ("This replaces the limit in the entry above.", "accepted")],
)
def test_entry_can_name_the_one_above_it(sentence, status):
    charter = read(f"{FULL}## D-4 Start again\n\n{sentence}\n")
    third = charter.entries[2]
    assert (third.status, third.superseded_by + third.amended_by) == (status, ["D-4"])


@pytest.mark.parametrize(
    ("update", "status"),
    [
        ("Update: Reverted.", "superseded"),
        ("**Update (2025-04-01):** Reverted. It made pages slow.", "superseded"),
        ("Update: Reverted the shorter timeout.", "accepted"),
        ("Update: Reverted. Search results are still cached.", "accepted"),
        ("Update: Reverted. Pages must now be built at night.", "accepted"),
        ("Update: Images too.\n\nUpdate: Reverted.", "accepted"),
    ],
)
def test_appended_update_ends_an_entry_only_if_it_says_no_more(update, status):
    assert statuses(read(f"## D-1 Cache pages\n\n**Decision:** Cache each page.\n\n{update}\n")) == [status]


@pytest.mark.parametrize(
    "text",
    [
        "## D-1 Refunds\n\n**Decision:** Refund in a week.\n\n**Why:** Banks are slow.\n\n"
        "Since 2025-04-01, gifts take a month.\n",
        "## D-1 Refunds\n\n### Decision\n\nRefund in a week.\n\n### Rationale\n\nBanks are slow.\n\n"
        "**Amended 2025-04-01:** gifts take a month.\n",
        "| ID | Decision | Why |\n|-|-|-|\n| D-1 | Refund in a week. | Banks lag.<br>Update: gifts take a month. |\n",
    ],
)
def test_amendment_after_a_reason_is_quoted(text):
    excerpt = quoted(read(text))
    assert "gifts take a month" in excerpt
    assert "Banks" not in excerpt


def test_reason_that_opens_with_the_word_update_is_not_quoted():
    text = "## D-1 Pins\n\n**Decision:** Pin versions.\n\n**Why:** Builds broke. Update checks are slow, too.\n"
    assert "checks" not in quoted(read(text))


@pytest.mark.parametrize(
    ("status", "read_as"),
    [
        ("superseded in its layout by D-2", "D-1 amended by D-2, D-2"),
        ("superseded in v2 by D-2", "D-1 superseded by D-2, D-2"),
        ("superseded in full by D-2", "D-1 superseded by D-2, D-2"),
        ("superseded in practice by D-2", "D-1 superseded by D-2, D-2"),
    ],
)
def test_entry_superseded_in_one_respect_stays_in_force(status, read_as):
    assert overview(read(f"## D-1 Old\n\nStatus: {status}\n\n## D-2 New\n\nDo it.\n")) == read_as


@pytest.mark.parametrize(
    ("banner", "status"),
    [
        ("**Superseded 2025-04-01** (kept as a record).", "superseded"),
        ("**Superseded 2025-04-01:** we left that host.", "superseded"),
        ("**Superseded 2025-04-01** (only the region).", "accepted"),
    ],
)
def test_dated_banner_gives_the_status(banner, status):
    assert statuses(read(f"## D-1 Hosting\n\n> {banner}\n\nRent one server.\n")) == [status]


@pytest.mark.parametrize(
    ("heading", "status"),
    [
        ("Postponed: weighed, not built", "rejected"),
        ("Dropped scope", "rejected"),
        ("Deferred / not built", "proposed"),
    ],
)
def test_section_heading_is_read_past_its_first_word(heading, status):
    assert statuses(read(f"{FULL}## {heading}\n\n- A mobile app\n"))[3:] == [status]


def test_plain_paragraphs_are_entries_in_a_file_of_decisions():
    text = (
        "We write our decisions here.\n\nPrices are kept in cents.\n\nOrders ship on weekdays.\n\n"
        "However, medicine ships daily.\n\nEvery page works without scripts.\n"
    )
    charter = read(f"# Decisions\n\n{text}")
    assert [title.split()[0] for title in titles(charter)] == ["Prices", "Orders", "Every"]
    assert "medicine" in quoted(charter, 1)
    with pytest.raises(NoEntries):
        read(f"# Charter\n\n{text}", "CHARTER.md")


def test_plain_list_of_decisions_counts_beside_full_entries():
    small = "## Smaller decisions\n\n1. Logs are kept for a week.\n2. Times are stored in UTC.\n"
    assert titles(read(FULL + small))[3:] == ["Logs are kept for a week.", "Times are stored in UTC."]


@pytest.mark.parametrize("heading", ["Decision criteria", "When we need decisions", "Decisions pending with sales"])
def test_list_about_decisions_is_not_a_list_of_them(heading):
    assert len(titles(read(f"{FULL}## {heading}\n\n- A new supplier\n- A change of price\n"))) == 3


def test_numbered_list_counts_beside_a_group_of_entries():
    main = "".join(f"### Choice of {part}\n\n**Decision:** Buy the {part}.\n\n" for part in ("queue", "cache"))
    text = f"# Decisions\n\n## Large\n\n{main}## Defaults\n\n1. Logs go to a file.\n2. Times are in UTC.\n"
    assert len(titles(read(text))) == 4


def test_headings_that_each_ask_why_are_entries():
    text = "".join(f"## Why {tool}?\n\nWe use {tool}, as the team knows it.\n\n" for tool in ("Go", "Redis", "Helm"))
    assert titles(read(f"# Decisions\n\n{text}")) == ["Why Go?", "Why Redis?", "Why Helm?"]


def test_options_in_a_template_are_not_rejections():
    template = "## Template\n\n### Alternatives considered\n\n- First option\n- Second option\n"
    assert len(titles(read(FULL + template))) == 3


def test_points_under_a_why_heading_are_its_reasons():
    points = "1. **Our own broker came first.** It broke.\n2. **A rented one came next.** It stayed.\n\n"
    text = "".join(f"## Why {tool}?\n\n{points}" for tool in ("Go", "Redis", "Helm"))
    assert len(titles(read(f"# Decisions\n\n{text}"))) == 3


def test_entry_that_opens_by_citing_another_is_still_an_entry():
    text = f"{FULL}## P-01 Gift wrap\n\nD-1 left this for later.\nStatus: open\n"
    assert overview(read(text)) == "D-1, D-2, D-3, P-01 proposed"


def test_tasks_beside_full_entries_are_not_rules():
    assert len(titles(read(f"{FULL}## Order of work\n\n- UI-01 Search\n- UI-02 Export\n"))) == 3


def test_entry_with_flat_fields_keeps_its_other_headings():
    flat = "## D-0 Fees\n\n## Context\n\nCards cost money.\n\n## Decision\n\nCharge a fee.\n\n"
    flat += "## Wording on receipts (D-2)\n\nNever call it a tax.\n\n"
    charter = read(flat + FULL)
    assert overview(charter) == "D-0, D-1, D-2, D-3"
    assert "Never call it a tax." in quoted(charter)


def test_numbered_heading_with_parts_is_one_entry_among_its_like():
    plain = "".join(f"## {n}. Shelf {n} holds one kind\n\nIt is easier to count.\n\n" for n in (1, 2, 3))
    parts = "## 4. Stock is counted monthly\n\n### Who counts\n\nTwo people.\n\n### On which day\n\nThe first.\n"
    assert overview(read(f"# Decisions\n\n{plain}{parts}")) == "1, 2, 3, 4"


def test_label_in_one_paragraph_does_not_make_its_milestone_an_entry():
    first = "## M1\n\n**Uploads go straight to storage.** Disks filled. Lesson: measure first.\n\n"
    first += "**Thumbnails are made on demand.** Few are seen.\n\n"
    rest = "".join(
        f"## M{n}\n\n**Page {n} works without scripts.** So.\n\n**Form {n} has one step.** So.\n\n" for n in (2, 3)
    )
    assert len(titles(read(f"# Decisions\n\n{first}{rest}"))) == 6


def test_mapping_that_points_at_a_decision_is_not_one():
    text = "decisions:\n- {id: D-1, decision: Use queues}\nfeatures:\n- {name: Retry, decided: D-1, status: half}\n"
    assert overview(read(text, "decisions.yaml")) == "D-1"


def test_short_padded_number_is_not_an_id():
    text = "## D-001 Stock\n\nCount it.\n\n## D-002 Orders\n\nAmended by D-003, which broke phase 01.\n\n"
    text += "## D-003 Bins\n\nLabel them.\n"
    assert overview(read(text)) == "D-001, D-002 amended by D-003, D-003"


def test_limit_after_the_last_of_several_ids_spares_them_all_however_long_it_is():
    limit = "for the handheld scanners " + "and their many small spare parts " * 8
    assert set(statuses(read(f"{FULL}## D-4 Start again\n\nSupersedes D-1 and D-2 {limit}alone.\n"))) == {"accepted"}


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("D-1 被 D-2 取代。", "D-1, D-2, D-3, D-4"),
        ("D-1 已被本决策取代。", "D-1 superseded by D-4, D-2, D-3, D-4"),
        ("D-1 的舍入方式被本决策取代。", "D-1 amended by D-4, D-2, D-3, D-4"),
        ("本决策已被 D-3 取代。", "D-1, D-2, D-3, D-4 superseded by D-3"),
        ("已被 D-3 的路由方案取代。", "D-1, D-2, D-3, D-4 superseded by D-3"),
        ("本决策取代 D-1，移动端除外。", "D-1 amended by D-4, D-2, D-3, D-4"),
        ("D-3 取代本决策。", "D-1, D-2, D-3, D-4 superseded by D-3"),
        ("缓存方案已被 D-3 取代。", "D-1, D-2, D-3, D-4 amended by D-3"),
    ],
)
def test_agent_before_the_verb_is_the_newer_entry(sentence, expected):
    assert overview(read(f"{FULL}## D-4 Start again\n\n{sentence}\n")) == expected


def test_option_that_cites_a_record_is_part_of_its_entry():
    options = "- **ADR-0017 in full**\n- **An exception for reports**\n"
    entries = "".join(f"## {n}. Table {n} is renamed\n\n**Why:** One style.\n\n" for n in (1, 2, 3))
    assert overview(read(f"# Decisions\n\n{entries}## 4. Views are renamed as well\n\n{options}")) == "1, 2, 3, 4"


def test_topic_that_opens_with_a_status_word_rejects_nothing():
    charter = read("# Decisions\n\n## Declined by the bank\n\n- **D-1** Retry once.\n- **D-2** Keep the cart.\n")
    assert overview(charter) == "D-1, D-2"


def test_entry_may_go_on_in_lower_case_after_its_id():
    charter = read("# Decisions\n\n## Tools\n\n- D-1 npm is banned.\n- Ask first\n\n## Pay\n\n- D-2 Cents only.\n")
    assert {"D-1", "D-2"} <= set(charter.by_id)


def test_id_that_is_superseded_entirely_is_not_spared_by_a_later_limit():
    charter = read(f"{FULL}## D-4 Start again\n\nSupersedes D-1 entirely and D-2 in part, and amends D-3.\n")
    assert overview(charter) == "D-1 superseded by D-4, D-2 amended by D-4, D-3 amended by D-4, D-4"


@pytest.mark.parametrize(
    "aside", ["See D-2 (replaced by D-3).", "**Related:** D-2 (superseded by D-3)", "See D-2 — superseded by D-3."]
)
def test_aside_on_another_entry_does_not_end_this_one(aside):
    assert overview(read(f"{FULL}## D-4 Store orders\n\nOrders are kept.\n\n{aside}\n")) == "D-1, D-2, D-3, D-4"


def test_tags_above_the_title_of_a_record_are_not_its_title():
    record = "#Storage\n\n# Use a queue\n\n## Decision\n\nQueue all mail.\n"
    assert titles(read_folder({"0007-queue.md": record})) == ["Use a queue"]


def test_title_of_a_record_needs_no_space_after_its_hash():
    assert titles(read_folder({"0007-queue.md": "#7. Use a queue\n\n## Decision\n\nQueue all mail.\n"})) == [
        "Use a queue"
    ]


def test_label_before_a_placeholder_date_is_a_template():
    assert len(titles(read("# Decisions\n\n- **API:** YYYY-MM-DD\n- **Cents.** Always.\n- **UTC.** Always.\n"))) == 2

"""Each threshold of what a summary quotes, and of how it shares its budget of 4,500 characters, at its edge."""

import pytest
from support.charter_samples import quoted, read
from support.edges import filler, holds_up_to
from support.summaries import summarise

from charter_hook.summary.appearances import Appearances, Choice, Marks
from charter_hook.summary.frame import is_generated_summary
from charter_hook.summary.pack import _Packer
from charter_hook.summary.page import Group, Line
from charter_hook.summary.quote import opening


def ways(text):
    charter = read(text)
    return Appearances(charter.entries[0], charter, Marks())


@holds_up_to(6)
def test_header_may_be_pushed_down_a_little(n):
    return is_generated_summary("\n" * (n - 1) + "<!-- By `charter-hook run`. -->\n")


@holds_up_to(60)
def test_rule_little_longer_than_its_title_is_quoted(n):
    entry = ways(f"## D-1 Cents\n\n{'z' * (n - len(' — '))}\n")
    return entry.named == entry.quoted


@holds_up_to(5)
def test_cut_must_save_more_than_its_mark(n):
    return ways(f"## D-1 Cents (rejected)\n\n{'z' * (n - len(' — '))}\n").listings[0].passage.whole


@holds_up_to(44)
def test_terse_rejection_brings_its_next_sentence(n):
    return "Two" in opening(read(f"- **D-1** {'Z' * (n - 1)}. Two.\n").entries[0]).lines[0]


@holds_up_to(2)
def test_terse_rejection_brings_no_more(n):
    return f"Is {n} so" in opening(read("- **D-1** No cash. Is 2 so. Is 3 so.\n").entries[0]).lines[0]


@holds_up_to(3)
def test_few_words_in_a_status_are_no_remark(n):
    return "zork" not in quoted(read(f"## D-1 Cents\n\nStatus: Accepted {filler(n)}\n\nUse cents.\n"))


def costing(number, cost, *, titled=True):
    """An entry whose line, if it is quoted, takes exactly `cost` characters."""
    name = f"- **D-{number}** Cents are kept for all prices in the shop and in the till"
    rule = "Z" * (cost - len(f"{name} — \n" if titled else f"{name}. \n"))
    return f"- **D-{number}** **{name.partition('** ')[2]}** — {rule}\n" if titled else f"{name}. {rule}\n"


def decisions(cost, count=100, untitled=0):
    return "".join(costing(100 + n, cost, titled=n < count - untitled) for n in range(count))


def spent(summary, section):
    return sum(line.cost for line in summary.lines.values() if line.section is section)


@holds_up_to(900)
def test_decision_is_quoted_within_a_fair_share(n):
    return summarise(costing(1, n) + decisions(200)).shown("D-1") == "quoted"


@holds_up_to(1800)
def test_lone_quote_prefers_one_of_two_fair_shares(n):
    return summarise(costing(1, n) + decisions(1000)).shown("D-1") == "quoted"


@pytest.mark.parametrize(("untitled", "quotes"), [(0, 15), (50, 15), (51, 13)])
def test_log_without_titles_keeps_more_room_for_naming(untitled, quotes):
    assert spent(summarise(decisions(200, untitled=untitled)), Group.DECIDED) == quotes * 200


def test_titles_take_at_most_half_of_what_pins_have_left():
    summary = summarise(costing(1, 2900) + decisions(200), pins=["D-1"])
    assert spent(summary, Group.DECIDED) == 2900 + 3 * 200


@holds_up_to(26)
def test_short_rule_is_quoted_only_among_the_first_named(n):
    return (
        summarise(decisions(1000, n - 1) + costing(1, 200) + decisions(1000).replace("D-1", "D-2")).shown("D-1")
        == "quoted"
    )


def test_rejections_take_a_third_of_the_budget():
    rejected = "".join(f"- **X-{n}** No cash.\n" for n in range(500))
    summary = summarise(f"## Decided\n\n{decisions(200)}\n## Rejected\n\n{rejected}")
    assert 1400 < spent(summary, Group.REJECTED) <= 1500


def is_named(title_length, room):
    """Whether an entry whose line is over a fair share of 100 gets its bare id, with `room` to spare beside that."""
    id_ = "z" * 60
    charter = read(f"- id: {id_}\n  title: {'Z' * title_length}\n  decision: {filler(50)}\n", "decisions.yaml")
    packer = _Packer(charter, Choice([id_], 500))
    packer.page.put([Line("D-0", Group.NAMED)], 4500)
    return packer._name(packer.ways[id_], packer.page.size + len(id_) + room)


@holds_up_to(49)
def test_title_under_half_a_fair_share_needs_room_for_all_of_it(n):
    return not is_named(n, room=30)


@holds_up_to(19)
def test_longer_title_needs_a_little_room_beside_its_id(n):
    return not is_named(200, room=n)

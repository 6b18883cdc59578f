"""A long rule comes as the clauses that the request or the file concerns, and `show --clause` prints one."""

import pytest
from support.agent_events import ask, read, send, start
from support.repos import CHARTER, entry

FROZEN = "Frozen goods travel in the refrigerated van at minus eighteen degrees."
GLASS = "Glass is wrapped in straw and labelled fragile."
SWEPT = "Boxes are stacked by size, and the floor under them is swept every week. " * 5
LAYOUTS = {
    "list": "{n}. **{title}.** {text}",
    "headings": "### {n}. {title}\n\n{text}",
    "bold": "**{n}. {title}.** {text}",
    "words": "### Decision {n}: {title}\n\n{text}",
}


def handbook(repo, layout="list", after=""):
    points = {n: (f"Shelf {n}", SWEPT) for n in range(1, 15)} | {9: ("Bottles", GLASS), 11: ("Cold chain", FROZEN)}
    body = "\n\n".join(LAYOUTS[layout].format(n=n, title=title, text=text) for n, (title, text) in points.items())
    repo.write(".charter-hook.yaml", "budget: 400\ntitles: 0\n")
    rule = f"## D-1 Depot handbook\n\n**Decision:** We run the depots as follows.\n\n{body}\n\n{after}\n\n"
    repo.start(rule + "".join(entry(number, why="It was simplest. " * 60) for number in range(50, 60)))
    start(repo)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_request_gets_the_clause_that_its_words_concern(repo, layout):
    handbook(repo, layout)
    told = ask(repo, "Does the depot handbook let frozen goods go in a van that is not refrigerated?")
    assert FROZEN in told and GLASS not in told and "only a part" in told and "We run the depots" in told
    shown = repo.ok("show", "D-1", "--clause", "11").out
    assert FROZEN in shown and "Shelf" not in shown and "only one clause" in shown


@pytest.mark.parametrize(
    "citation",
    [
        *("D-1 point 9", "D-1 §9", "D-1: point 9", "**D-1** point 9", "`D-1` §9", f"[D-1]({'a' * 300}.md) point 9"),
        *("D-1's clauses 2 and 9", "D-1 points 8-10", "D-1 §2, §9"),
        *("point 9 of D-1", "Point 9 Of D-1", "§9 of [D-1](a.md)", "point 9 of D-1 (section 4 is next)"),
    ],
)
def test_a_citation_gets_its_clause(repo, citation):
    handbook(repo)
    repo.write("a.py", f"# See {citation}.\n")
    assert GLASS in (told := read(repo, "a.py")) and FROZEN not in told


def test_the_decision_counts_for_more_than_its_consequences(repo):
    handbook(repo, after="**Consequences:** Fragile glass, wrapped in straw, is costly.")
    ask(repo, "Implement D-1 point 11")
    assert GLASS in (told := ask(repo, "Under D-1, is fragile glass wrapped in straw?")) and "costly" not in told


def test_a_rule_whose_best_clause_does_not_fit_is_only_named(repo):
    handbook(repo, after="15. Ladders are padlocked. " + "Keys hang in the office. " * 400)
    told = ask(repo, "Under D-1, are ladders padlocked?")
    assert "- D-1: Depot handbook" in told and "We run the depots" not in told


def test_a_later_need_brings_its_own_clause_once(repo):
    handbook(repo)
    assert FROZEN in ask(repo, "Implement D-1 point 11")
    told = ask(repo, "Now D-1: how is fragile glass wrapped?")
    assert GLASS in told and "another part" in told and FROZEN not in told and "has changed" not in told
    assert ask(repo, "Now D-1: how is fragile glass wrapped?") == ask(repo, "Implement D-1 point 11") == ""


def test_a_part_that_came_with_a_request_is_completed_for_a_file_that_cites_the_rule(repo):
    points = "\n".join(f"{n}. Aisle {n} is mopped. {SWEPT}" for n in range(1, 7))
    repo.write(".charter-hook.yaml", "budget: 400\ntitles: 0\n")
    repo.write("a.py", "# See D-1.\n")
    repo.start(f"## D-1 Depots\n\n**Decision:** We run them so.\n\n{points}\n7. {GLASS}\n\n{entry(2, FROZEN + SWEPT)}")
    first = ask(repo, "Send frozen goods in the refrigerated van at minus eighteen degrees: see D-2, and D-1 point 7.")
    assert GLASS in first and "only a part" in first
    second = read(repo, "a.py")
    assert [(first + second).count(f"Aisle {n} ") for n in range(1, 7)] == [1] * 6
    assert "the parts that you lacked" in second and "We run them so" not in second and read(repo, "a.py") == ""


@pytest.mark.parametrize(
    "exception",
    [
        "Except on Sundays, when nothing moves.",
        "15. Point 11 holds unless it snows, when nothing moves.",
        "15. Points 9 and 11 hold unless it snows, when nothing moves.",
        "15. Points 10–12 hold unless it snows, when nothing moves.",
        "**Exceptions:** On Sundays nothing moves.",
        "**Scope:** Depots where nothing moves by rail.",
        "### Amendment (2024-05-01)\n\nPoint 11 now means that nothing moves at noon.",
    ],
)
def test_a_clause_comes_with_the_exceptions_that_apply_to_it(repo, exception):
    handbook(repo, after=exception)
    assert "nothing moves" in ask(repo, "Implement D-1 point 11")
    assert "nothing moves" in repo.ok("show", "D-1", "--clause", "11").out


def test_a_point_with_very_many_exceptions_keeps_them_all(repo):
    handbook(repo, after="\n\n".join(f"Point 9 holds, except in van {number}." for number in range(60)))
    shown = repo.ok("show", "D-1", "--clause", "9").out
    assert GLASS in shown and FROZEN not in shown and shown.count("except in van") == 60


def test_an_exception_in_another_point_is_left_out_and_the_label_says_so(repo):
    handbook(repo, after="15. Ladders are locked away unless a porter needs one.")
    assert "Ladders" not in (told := ask(repo, "Implement D-1 point 11")) and "more exceptions are in the rest" in told
    assert "more exceptions are in the rest" in repo.ok("show", "D-1", "--clause", "11").out


def test_an_item_comes_with_the_words_that_lead_into_its_list(repo):
    items = "\n".join(f"- Stack shelf {n}. {SWEPT}" for n in range(12))
    rule = f"**Decision:** {SWEPT * 3}\n\nPorters never do these:\n\n{items}\n- Thaw frozen goods in the yard.\n\n"
    repo.write(".charter-hook.yaml", "budget: 400\ntitles: 0\n")
    repo.start(f"## D-1 Depot handbook\n\n{rule}{entry(2)}")
    told = ask(repo, "Under D-1, may frozen goods thaw in the yard?")
    assert "Porters never do these:" in told and "Thaw frozen goods" in told and "shelf 7" not in told


@pytest.mark.parametrize("padding", [3, 6], ids=["completed", "too long to complete"])
def test_a_later_part_has_its_lead_in_and_exception_again(repo, padding):
    items = "\n".join(f"- Stack shelf {n}. {SWEPT}" for n in range(2 * padding))
    bans = f"Porters never do these:\n\n{items}\n- Thaw frozen goods in the yard.\n\nExcept on Sundays."
    repo.write(".charter-hook.yaml", "budget: 400\ntitles: 0\n")
    repo.start(f"## D-1 Depots\n\n**Decision:** {SWEPT}\n\n{bans}\n\n{entry(2, GLASS + SWEPT)}")
    assert "Thaw" not in (first := ask(repo, f"{GLASS} See D-2, and D-1 on how to stack a shelf."))
    assert "Porters never" in first and "Except on Sundays" in first
    told = ask(repo, "Under D-1, may frozen goods thaw in the yard?")
    assert "Thaw frozen goods" in told and "Porters never do these:" in told and "Except on Sundays" in told


def test_a_word_that_ends_in_point_cites_no_clause(repo):
    handbook(repo)
    assert FROZEN in ask(repo, "Do frozen goods travel in the refrigerated van at checkpoint 9 in D-1?")


def test_a_longer_id_cites_no_clause_of_a_shorter_one(repo):
    handbook(repo)
    repo.write("a.py", "# See D-1 point 11. Elsewhere: point 9 of D-10, RFD-1 point 9, https://example.org/D-1#9\n")
    assert FROZEN in (told := read(repo, "a.py")) and GLASS not in told


def test_a_request_gets_every_clause_that_it_concerns_while_there_is_room(repo):
    things = ["Ladders", "Trolleys", "Helmets", "Torches", "Gloves"]
    points = [f"{n}. {thing} are counted at dusk." for n, thing in enumerate(things, 15)]
    handbook(repo, after="\n".join(points))
    told = ask(repo, "Under D-1, what of ladders, trolleys, helmets, torches and gloves?")
    assert all(point in told for point in points) and GLASS not in told


def test_a_clause_that_new_text_cites_comes_before_those_that_the_file_cited(repo):
    handbook(repo, after="\n".join(f"{n}. {SWEPT * 4}" for n in range(15, 25)))
    repo.write("a.py", "# See D-1 points 15-24.\n# See D-1 point 11.\n")
    edit = {"file_path": "a.py", "new_string": "# See D-1 point 11."}
    assert FROZEN in send(repo, "PostToolUse", tool_name="Edit", tool_input=edit)


def test_a_rule_whose_every_clause_comes_is_not_called_a_part(repo):
    points = "\n".join(f"{n}. {SWEPT * 3}" for n in range(1, 5))
    repo.write(".charter-hook.yaml", "budget: 400\ntitles: 0\n")
    repo.start(f"## D-1 Depots\n\n**Decision:** We run them so.\n\n{points}\n\n{entry(2)}")
    told = ask(repo, "Implement D-1 points 1 to 4")
    assert told.count(SWEPT.strip()) == 12 and "part" not in told


@pytest.mark.parametrize(("rows", "fits"), [(120, True), (400, False)])
def test_a_rule_that_opens_with_a_long_table_is_never_given_as_its_title_alone(repo, rows, fits):
    table = "\n".join(f"|Van {n}|Serves the northern depots|" for n in range(rows))
    repo.write(".charter-hook.yaml", "budget: 400\ntitles: 0\n")
    rule = f"**Applies to:** `vans.py`\n\n### Decision\n\n|Van|Route|\n|-|-|\n{table}\n\n{GLASS}"
    repo.start(f"## D-1 Fleet\n\n{rule}\n\n{entry(2)}")
    told = read(repo, "vans.py")
    assert ("Van 7" in told, "did not fit" in told) == (fits, not fits)
    assert "Van 7" in repo.ok("search", "fleet").out


def test_search_prints_only_the_best_few_clauses(repo):
    handbook(repo)
    assert 3 <= repo.ok("search", "boxes stacked by size").out.count("**Shelf") <= 6


def test_a_list_right_under_the_heading_is_not_its_first_point(repo):
    repo.start(f"## D-1 Depots\n\n### Decision\n\n1. {GLASS}\n2. {FROZEN}\n3. {SWEPT}\n")
    first, second = (repo.ok("show", "D-1", "--clause", number).out for number in "12")
    assert (GLASS in first, FROZEN in first, GLASS in second, FROZEN in second) == (True, False, False, True)


def test_a_piece_of_a_long_point_comes_with_that_points_exception(repo):
    sweeping = f"{SWEPT}\n\n" * 7
    handbook(
        repo,
        "headings",
        f"### 15. Yard\n\nGates.\n\nLadders are padlocked.\n\n{sweeping}All that holds unless it snows.",
    )
    told = ask(repo, "Under D-1, are ladders padlocked?")
    assert "Ladders are padlocked" in told and "unless it snows" in told


def test_a_heading_with_no_text_of_its_own_is_quoted_and_leads_its_subsections(repo):
    sections = (
        f"### 1. At sea only\n\n**Packing:** {GLASS}\n\n### 2. Left empty\n\n### 3. In summer\n\n#### Vans\n\n{FROZEN}"
    )
    repo.start(f"# 1. Depots\n\n## Status\n\nAccepted\n\n## Decision\n\nWe ship.\n\n{sections}\n", "docs/adr/0001-a.md")
    assert "At sea only" in (summary := repo.read("docs/adr.summary.md")) and "Left empty" not in summary
    assert GLASS in repo.ok("show", "1", "--clause", "1").out
    assert "In summer" in repo.ok("show", "1", "--clause", "vans").out


def test_show_finds_a_clause_by_its_heading_and_explains_a_wrong_one(repo):
    handbook(repo, "headings")
    assert FROZEN in repo.ok("show", "D-1", "--clause", "cold chain", "--json").json["entries"][0]["text"]
    wrong = repo.tool("show", "D-1", "--clause", "40")
    assert wrong.code == 2 and "no clause '40'" in wrong.err and "1, 2, 3" in wrong.err and not wrong.out
    repo.append(CHARTER, entry(70, "Supersedes D-1."))
    assert "superseded" in (dead := repo.tool("show", "D-1", "--clause", "11")).err and not dead.out

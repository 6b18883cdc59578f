import pytest
from support.agent_events import read
from support.model_server import NOTHING_FOUND
from support.repos import CHARTER, LOCK, SUMMARY, entry, log

SETTINGS = ".charter-hook.yaml"


def will_find(models, *points):
    stale = [dict(zip(("id", "relation", "newer"), (*point.split(), ""), strict=False)) for point in points]
    models.will("review", {**NOTHING_FOUND, "stale": stale})


def marks(repo):
    """As the summary has them. An agent that asks for an entry must be told the same."""
    lines = {line.split("**")[1]: line for line in repo.read(SUMMARY).splitlines() if line.startswith("- **")}
    found = {id_: line.partition(" [")[2].rstrip("]") for id_, line in lines.items()}
    titles = {line[2:].partition(":")[0]: line for line in repo.ok("titles").out.splitlines()[1:]}
    assert {id_: line.partition(" [")[2].rstrip("]") for id_, line in titles.items()} == found
    return {id_: mark for id_, mark in found.items() if mark}


def short_log(count):
    return "# Decisions\n\n" + "".join(f"- **D-{n}** Queue {n} is drained at night.\n" for n in range(1, count + 1))


def test_a_mark_on_an_entry_that_the_summary_leaves_out_shows_wherever_it_is_given(repo, models):
    repo.write(SETTINGS, "budget: 800\n")
    repo.write("ferry.py", "# See D-40.\n")
    for step in ("rank", "rerank"):
        models.will(step, {"ranking": [f"D-{number}" for number in range(1, 42)]})
    will_find(models, "D-40 reversed D-41")
    repo.start(log(39) + entry(40, "Parcels go by ferry.") + entry(41, "Parcels go by air."))
    assert "D-40" not in repo.read(SUMMARY)
    for route in (["for", "ferry.py"], ["search", "ferry"], ["titles"], ["show", "D-40"], ["list"]):
        assert "reversed by D-41" in repo.ok(*route).out, route
    marked = repo.ok("show", "D-40", "--json").json["entries"][0]
    assert marked["newer"] == [{"id": "D-41", "how": "reversed by D-41 (says the reviewer)"}]
    assert "[reversed by D-41]" in read(repo, "ferry.py")
    repo.append(CHARTER, entry(42))
    repo.ok("run")
    assert "marked already: D-40 by D-41." in [call for call in models.calls if call.step == "review"][-1].prompt


def test_a_long_log_may_have_a_mark_on_every_entry(repo, models):
    will_find(models, *(f"D-{number} narrowed D-150" for number in range(1, 150)))
    assert repo.start(short_log(150)).read(LOCK).count("narrowed_by") == 149


@pytest.mark.parametrize("length", [2, 3, 5])
def test_entries_cannot_reverse_each_other_in_a_circle(repo, models, length):
    will_find(models, *(f"D-{n} reversed D-{n % length + 1}" for n in range(1, length + 1)), "D-6 reversed D-1")
    assert marks(repo.start(short_log(6))) == {"D-6": "reversed by D-1"}
    assert repo.read(LOCK).count("reversed_by") == 1


def test_nor_does_a_circle_count_that_a_merge_left_in_the_lock(repo):
    repo.start(short_log(3))
    for older, newer in (("D-1", "D-2"), ("D-2", "D-1"), ("D-3", "D-1")):
        repo.replace(LOCK, f'"id": "{older}",', f'"id": "{older}", "reversed_by": ["{newer}"],')
    repo.ok("run")
    assert marks(repo) == {"D-3": "reversed by D-1"}


@pytest.mark.parametrize(
    ("correction", "left"),
    [
        ("D-1: {status: accepted}", "amended by D-3"),
        ("D-1: {superseded_by: []}", "amended by D-3"),
        ("D-1: {amended_by: []}", "reversed by D-2"),
        ("D-1: {amended_by: [D-2]}", "amended by D-2"),
        ("D-2: {ignore: true}", "amended by D-3"),
    ],
)
def test_a_correction_overrules_the_marks_that_it_speaks_of(repo, models, correction, left):
    will_find(models, "D-1 reversed D-2", "D-1 narrowed D-3")
    repo.start(short_log(3)).write(SETTINGS, f"charters: [{{path: {CHARTER}, corrections: {{{correction}}}}}]")
    repo.ok("run", "--offline")
    assert marks(repo) == {"D-1": left}
    assert bool(repo.entries()["D-1"]["review"]["reversed_by"]) == ("reversed" in left)
    will_find(models, "D-1 reversed D-2", "D-1 narrowed D-3")
    repo.ok("run")
    assert marks(repo) == {"D-1": left}


def test_a_dead_entry_is_marked_if_another_ended_it_and_is_otherwise_only_reported(repo, models):
    will_find(models, "D-1 dead D-3", "D-2 dead")
    repo.write(CHARTER, short_log(3))
    assert "`D-2: {status: superseded}`" in repo.ok("run").err
    assert marks(repo) == {"D-1": "reversed by D-3"}
    assert "Queue 2 is drained" in repo.read(SUMMARY)

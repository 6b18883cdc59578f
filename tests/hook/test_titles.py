import re

import pytest
from support.agent_events import ask, printed_command, read, read_in_parallel, send, start
from support.repos import CHARTER, SUMMARY, Repo, entry

FILLER = "It holds for every region, and for every channel through which an order can arrive. " * 2
TITLE = "Queue {n} is drained by a worker of its own before midnight"


def titled(repo, count, title=TITLE, settings="", more=""):
    repo.write(".charter-hook.yaml", settings)
    repo.write("a.txt", "")
    entries = (f"## D-{n} {title.format(n=n)}\n\n**Decision:** {FILLER}\n\n" for n in range(1, count + 1))
    return repo.start("# Decisions\n\n" + "".join(entries) + more)


def ids(text):
    return re.findall(r"^- (?:\*\*)?(D-\d+)(?:\*\*|:) ", text, re.MULTILINE)


def everything(repo, first, **fields):
    return [first, *(read(repo, "a.txt", **fields) for _ in range(6))]


@pytest.mark.parametrize("title", [TITLE, "待ち行列{n}は専用の処理系が深夜までに必ず空にするものとする"])
def test_the_summary_and_the_answers_have_each_title_once(repo, title):
    titled(repo, 300, title)
    answers = [start(repo), *everything(repo, ask(repo, "hello"))]
    assert sorted(ids("\n".join([repo.read(SUMMARY), *answers]))) == sorted(f"D-{n}" for n in range(1, 301))
    assert "Before you write" in answers[0] and answers[1] and not answers[-1]


def test_titles_come_again_for_a_subagent_and_after_compaction_but_not_on_resuming(repo):
    titled(repo, 60)
    first = start(repo)
    assert ids(first) and start(repo, "resume") == ask(repo, "go on") == ""
    assert send(repo, "SubagentStart", agent_id="a") == start(repo, "compact") == first


def test_a_subagent_with_no_summary_gets_the_summarys_titles_too(repo):
    titled(repo, 60)
    start(repo)
    assert len(ids(send(repo, "SubagentStart", agent_id="a", agent_type="Explore"))) == 60


def test_wiring_with_no_prompt_event_gets_the_rest_with_any_tool(repo):
    titled(repo, 250)
    told = [start(repo), send(repo, "PostToolUse", tool_name="Bash", tool_input={"command": "ls"})]
    assert len(ids("\n".join([repo.read(SUMMARY), *told]))) == 250


def test_a_rule_that_was_named_is_not_among_the_later_titles(repo):
    titled(repo, 120)
    told = everything(repo, ask(repo, "Apply " + ", ".join(f"D-{n}" for n in range(1, 121))))
    assert "These may matter too" in told[0] and len(given := ids("\n".join(told))) == len(set(given))


def test_the_command_prints_the_projects_entry_from_a_clone_within_it(repo, monkeypatch):
    titled(repo, 60)
    inner = Repo.create(repo.path / "vendor")
    inner.write(CHARTER, entry(1) + entry(2, "Retry three times."))
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(repo.path))
    command = ["D-2" if word == "ID" else word for word in printed_command(start(repo, cwd=str(inner.path)))]
    assert "Queue 2 " in inner.ok(*command).out


def test_zero_turns_titles_off(repo):
    titled(repo, 60, settings="titles: 0\n")
    assert start(repo) == ask(repo, "thanks") == read(repo, "a.txt") == ""


def test_past_the_bound_come_the_most_critical_and_the_nearest_to_the_request(repo):
    about = "".join(f"## D-{n} Invoices of kind {n} are kept\n\n**Decision:** {FILLER}\n\n" for n in range(301, 321))
    titled(repo, 300, settings="titles: 3000\n", more=about)
    first = start(repo)
    assert ask(repo, "hello") == ""
    answers = [first, *everything(repo, ask(repo, "Delete old invoices"))]
    lines = [line for answer in answers for line in answer.splitlines() if line.startswith("- D-")]
    assert 2900 < sum(len(line) + 1 for line in lines) <= 3000
    assert {f"D-{n}" for n in range(301, 321)} <= set(ids("\n".join([repo.read(SUMMARY), *answers])))
    ranked = [id_ for id_ in ids(repo.ok("titles").out) if id_ not in ids(repo.read(SUMMARY))]
    assert ids(first) == ranked[: len(ids(first))] and "charter-hook titles" in first


def test_parallel_calls_give_a_title_once(repo, tmp_path):
    titled(repo, 300)
    start(repo)
    given = ids("\n".join(read_in_parallel(repo, "a.txt", 4, tmp_path)))
    assert given and len(given) == len(set(given))


def test_where_logs_share_ids_each_list_has_the_command_for_its_own(repo):
    for name in ("pay", "mail"):
        entries = (f"## D-{n} The {name} {TITLE.format(n=n)}\n\n{FILLER}\n\n" for n in range(1, 61))
        repo.write(f"{name}/{CHARTER}", "".join(entries))
    repo.ok("run")
    lists = start(repo).split("\nFrom ")[1:]
    assert len(lists) == 2
    for own in lists:
        shown = repo.ok(*(ids(own)[0] if word == "ID" else word for word in printed_command(own))).out
        assert shown.count("===") == 1 and f"The {own.partition('/')[0]} Queue" in shown


@pytest.mark.parametrize(("count", "are_listed"), [(2, False), (12, True)])
def test_proposals_get_titles_only_where_the_team_leaves_most_entries_proposed(repo, count, are_listed):
    proposals = "".join(f"{entry(n)}**Status:** Proposed\n\n" for n in range(10, 10 + count))
    titled(repo, 4, settings="budget: 400\n", more=f"{proposals}{entry(40)}**Status:** Draft\n")
    assert ("- D-11: [proposal]" in start(repo)) is are_listed
    assert ("- D-11: [proposal]" in (titles := repo.ok("titles").out)) is are_listed and "D-40" not in titles

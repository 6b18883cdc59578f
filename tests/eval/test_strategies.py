import pytest
from support.model_server import Answer
from support.repos import CHARTER, LOCK, SUMMARY, log


def test_with_no_key_the_offline_summary_is_counted(repo):
    repo.write(CHARTER, log(90))
    table = repo.ok("eval", CHARTER)
    assert "Decisions shown, of 90" in table.out
    assert "Score" not in table.out
    assert "Sending" not in table.err
    (offline,) = repo.ok("eval", CHARTER, "--json").json["strategies"]
    repo.ok("run")
    assert offline["runs"][0]["summary"] == repo.read(SUMMARY)


def test_reviewed_is_what_run_would_write(study):
    study.run(only="reviewed", judged=False)
    study.repo.ok("run")
    assert study.first("reviewed")["summary"] == study.repo.read(SUMMARY)


def test_the_summary_and_lock_are_neither_read_nor_written(study):
    study.run()
    before = study.first("offline")["summary"], study.prompts("rank")
    study.repo.ok("run")
    study.repo.commit_all()
    assert study.run("--fresh").code == 0
    assert (study.first("offline")["summary"], study.prompts("rank")) == before
    assert study.repo.status() == ""


def test_counted_figures_need_no_judge(study):
    study.replies["rank"] = {"ranking": ["D-5", "D-404", "D-404", "d-6", "D-91"]}
    result = study.run(judged=False)
    assert sorted(study.steps) == ["rank", "rerank", "review", "rewrite"]
    assert result.json["critical"] is None
    assert [study.first(name)["invented_ids"] for name in study.strategies] == [["D-777"], ["D-404"], ["D-404"], []]
    rewrite, reviewed = study.first("rewrite")["figures"], study.first("reviewed")["figures"]
    assert [rewrite[key] for key in ("decisions", "rejected", "proposed", "score")] == [2, 1, 0, None]
    assert [reviewed[key] for key in ("calls", "input_tokens", "output_tokens", "proposed")] == [3, 3000, 300, 1]
    assert not study.repo.exists(SUMMARY) and not study.repo.exists(LOCK)


def test_a_long_rewrite_is_measured_and_not_cut(study):
    study.replies["rewrite"] = {"summary": "x" * 3200}
    study.run("--budget", "1500", judged=False)
    assert study.first("rewrite")["figures"]["over_budget"] == 200
    assert 1300 < len(study.first("rank")["summary"]) <= 1500


def test_the_user_is_first_told_who_gets_the_charter(study):
    first = study.run(only="rank").err.splitlines()[0]
    assert first == f"Sending {CHARTER} to anthropic:claude-sonnet-5-6 as ranker, gemini:judge as judge: up to 3 calls."
    assert len(study.steps) == 3


@pytest.mark.parametrize(
    ("step", "failed"),
    [("rewrite", ["rewrite"]), ("rank", ["rank", "reviewed"]), ("review", ["reviewed"]), ("rerank", ["reviewed"])],
)
def test_a_failed_step_is_no_result_and_stops_nothing_else(study, step, failed):
    study.replies[step] = Answer("I would rather not.")
    result = study.run()
    assert result.code == 2
    assert f"could not {step}" in result.err
    for name, strategy in study.strategies.items():
        trial = study.first(name)
        assert (trial["summary"] is None, trial["verdict"] is None, bool(trial["failure"])) == (name in failed,) * 3
        assert (strategy["figures"]["size"] is None) == (name in failed)


def test_the_timeout_is_for_each_call(study):
    study.replies["rewrite"] = Answer(hang=True)
    study.run("--timeout", "4")
    assert study.first("rewrite")["failure"]
    assert study.first("rank")["verdict"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--offline --judge gemini", "forbids calling the judge"),
        ("--offline --strategy rank", "needs a model"),
        ("--reviewer none --strategy reviewed", "needs a reviewer"),
        ("--judge gemeni", "unknown judge 'gemeni'"),
        ("--runs 0", "out of range"),
        ("--budget 0", "is too small"),
        ("--budget 50", "Raise --budget"),
        (f"--html {SUMMARY}", "ends in .html"),
        ("--html index.html", "will not be overwritten"),
    ],
)
def test_a_bad_flag_is_refused_before_any_call(study, flags, message):
    study.repo.write("index.html", "<p>Ours</p>")
    result = study.run(*flags.split(), judged=False)
    assert (result.code, study.steps) == (2, [])
    assert message in result.err

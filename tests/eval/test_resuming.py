import sys

import pytest
from support.model_server import Answer
from support.repos import CHARTER, log
from support.shells import system_line


def test_a_second_study_asks_nothing_and_keeps_the_tokens_and_time(study):
    first = study.run().json
    assert study.run().json == first
    assert study.steps == []
    assert study.first("rank")["figures"]["input_tokens"] == 1000


def test_each_run_has_answers_of_its_own(study):
    study.run(only="rank")
    study.run("--runs", "3", only="rank")
    assert sorted(study.steps) == ["judge", "judge", "rank", "rank"]


@pytest.mark.parametrize("flags", [["--fresh"], ["--ranker", "anthropic:another"], ["--budget", "2000"]])
def test_fresh_or_another_model_or_prompt_asks_again(study, flags):
    study.run(only="rank", judged=False)
    study.run(*flags, only="rank", judged=False)
    assert study.steps == ["rank"]


@pytest.mark.parametrize("bad", [Answer("{"), Answer("no", status=400), {"ranking": ["D-404"]}])
def test_a_failed_or_unusable_answer_is_not_kept(study, bad):
    study.replies["rerank"] = bad
    assert study.run(judged=False).code == 2
    del study.replies["rerank"]
    assert study.run(judged=False).code == 0
    assert study.steps == ["rerank"]


def test_kept_answers_outlive_a_refused_key(study):
    study.run(only="rank", judged=False)
    study.replies["rewrite"] = Answer("no", status=401)
    study.run(judged=False)
    assert study.first("rank")["summary"]


def test_a_rate_limit_is_waited_out(study):
    study.server.will("rank", Answer("slow down", status=429))
    assert study.run(only="rank", judged=False).code == 0
    assert study.steps == ["rank", "rank"]


def test_prompts_are_the_same_in_another_process_after_the_code_changed(study, monkeypatch):
    for seed in ("1", "2"):
        study.server.calls.clear()
        monkeypatch.setenv("PYTHONHASHSEED", seed)
        result = study.repo.call("charter-hook", "eval", CHARTER, "--judge", "gemini")
        assert result.code == 0, result.text
        study.repo.write("pay.py", "".join(f"# D-{number}\n" for number in range(70, 91)))
        study.repo.git("add", "pay.py")
    assert study.steps == []


def test_another_command_is_another_model(repo, monkeypatch):
    repo.write(CHARTER, log())
    for text in ("One", "Two"):
        repo.write("model.py", f"import json; print(json.dumps(dict(summary='{text}')))")
        monkeypatch.setenv("CHARTER_HOOK_COMMAND", system_line([sys.executable, str(repo.path / "model.py"), text]))
        result = repo.ok("eval", CHARTER, "--ranker", "command", "--strategy", "rewrite", "--json")
        (trial,) = result.json["strategies"][0]["runs"]
        assert (trial["summary"], trial["figures"]["input_tokens"]) == (text, None)

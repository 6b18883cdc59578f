import json
import os
import shutil
import sys

import pytest
from support.agent_events import start
from support.repos import CHARTER, LOCK, SUMMARY, Repo, entry, log
from support.setups import follow, init, needs_shell, path_without_the_tool, snapshot

SETTINGS, CLAUDES = ".charter-hook.yaml", ".claude/settings.json"


@pytest.fixture
def wired(repo):
    repo.write(CHARTER, log())
    repo.write("AGENTS.md", "# Guide\n")
    init(repo, "claude", "codex")
    repo.commit_all()
    return repo


def problems(repo):
    result = repo.tool("doctor", "--json")
    assert result.code == (0 if result.json["healthy"] else 1) and result.err == ""
    return result.json["problems"]


def test_a_healthy_keyless_set_up_passes_on_one_screen(wired):
    out = wired.ok("doctor", cwd=".claude").out
    size = len(wired.read("AGENTS.md").encode())
    for words in ("3 entries", ".git/hooks/pre-commit", f"Codex loads AGENTS.md ({size:,} bytes)", "offline"):
        assert words in out
    assert len(out.splitlines()) <= 24 and wired.ok("doctor", "--quiet").text == ""


def test_init_points_to_it(wired):
    assert "charter-hook doctor" in init(wired).out


def test_it_tells_when_a_hook_last_answered(wired):
    assert "last answered" not in wired.ok("doctor").out
    start(wired, transcript_path="/home/me/.claude/projects/shop/one.jsonl")
    answered = {each["name"]: each["last_answered"] for each in wired.ok("doctor", "--json").json["agents"]["wired"]}
    assert answered["claude"] and not answered["codex"] and "last answered" in wired.ok("doctor").out


def test_it_names_the_models_but_calls_none_and_changes_nothing(wired, models):
    wired.append(CHARTER, entry(4))
    wired.write("AGENTS.md", "Overwritten.\n")
    before, result = snapshot(wired.path), wired.tool("doctor")
    assert result.code == 1 and "anthropic" in result.out and os.environ["ANTHROPIC_API_KEY"] not in result.text
    assert (snapshot(wired.path), models.calls) == (before, [])


def without_prompt_hook(repo):
    settings = json.loads(repo.read(CLAUDES))
    del settings["hooks"]["UserPromptSubmit"]
    repo.write(CLAUDES, json.dumps(settings))


def with_charter_gone(repo):
    repo.write("docs/more-decisions.md", log())
    repo.ok("run")
    (repo.path / "docs/more-decisions.md").unlink()


@needs_shell
@pytest.mark.parametrize(
    ("harm", "cause"),
    [
        (lambda repo: repo.append(CHARTER, entry(4)), "1 entry changed"),
        (lambda repo: (repo.path / LOCK).unlink(), "is missing"),
        (lambda repo: repo.replace("AGENTS.md", "Service 1", "Nothing"), "block is out of date"),
        (lambda repo: repo.write("AGENTS.md", "# New\n"), "no longer reaches Codex"),
        (lambda repo: repo.write(CLAUDES, "{}\n"), "does not call"),
        (without_prompt_hook, "only some"),
        (with_charter_gone, "its charter is gone"),
        (lambda repo: (repo.path / ".git/hooks/pre-commit").unlink(), "No git hook"),
        (lambda repo: repo.git("config", "--remove-section", "merge.charter-hook"), "a merge can stop"),
        (lambda repo: repo.ok("init", "--undo"), "No agent"),
    ],
)
def test_the_printed_command_clears_the_problem(wired, harm, cause):
    harm(wired)
    result = wired.tool("doctor")
    assert result.code == 1 and cause in result.out
    follow(wired, result)
    assert problems(wired) == []


@needs_shell
def test_a_hook_that_lost_its_mode_is_mended_from_any_folder(wired):
    (wired.path / ".git/hooks/pre-commit").chmod(0o644)
    last_line = wired.tool("doctor", cwd=".claude").out.splitlines()[-1]
    assert wired.call("sh", "-c", last_line, cwd=".claude").code == 0 and problems(wired) == []


@needs_shell
def test_before_init_one_command_mends_everything(repo):
    repo.write(CHARTER, log())
    repo.write("tests/fixtures/DECISIONS.md", log())
    result = repo.tool("doctor")
    assert result.code == 1 and "Passed over: tests/fixtures/DECISIONS.md" in result.out and not repo.exists(SUMMARY)
    assert follow(repo, result) == "charter-hook init" and problems(repo) == []


@needs_shell
def test_outside_git_and_without_a_charter_it_says_so(tmp_path):
    folder = Repo(tmp_path)
    result = folder.tool("doctor")
    assert result.code == 1 and "No charter" in result.out and "no git repository" in result.out
    assert "`charter-hook init --yes`" in result.out
    folder.ok("init", "--yes")
    follow(folder, folder.tool("doctor"))
    assert problems(folder) == []


def test_broken_settings_are_a_problem_and_the_rest_is_still_examined(wired):
    wired.write(SETTINGS, "budgte: 3000\n")
    answer = wired.tool("doctor", "--json").json
    (problem,) = answer["problems"]
    assert f"{SETTINGS}:1" in problem["cause"] and "'budget'" in problem["remedy"]
    assert answer["charters"] is None and answer["git_hook"]["runs_from"] and answer["agents"]["wired"]
    wired.write(SETTINGS, "budget: 4500\n")
    assert problems(wired) == []


@pytest.mark.parametrize(("path", "text"), [(CLAUDES, "}"), ("AGENTS.md", "<!-- charter-hook:end -->\n")])
def test_a_broken_file_is_named_once_with_its_line(wired, path, text):
    wired.append(path, text)
    assert sum(each["cause"].startswith(f"{path}:") for each in problems(wired)) == 1


def test_a_log_that_the_settings_dropped_is_a_problem_until_discover_is_set(wired):
    wired.write("docs/more-decisions.md", log())
    wired.write(SETTINGS, "charters: [docs/more-decisions.md]\n")
    wired.ok("run")
    (problem,) = problems(wired)
    assert "`discover: true`" in problem["remedy"]
    wired.append(SETTINGS, "discover: true\n")
    wired.ok("run")
    assert problems(wired) == []


def test_a_guide_that_an_agent_cuts_is_a_problem_until_it_is_shortened(wired):
    wired.append("AGENTS.md", padding := "Be kind.\n" * 4000)
    (problem,) = problems(wired)
    assert "Shorten" in problem["remedy"]
    wired.replace("AGENTS.md", padding, "")
    assert problems(wired) == []


@needs_shell
def test_the_folder_that_is_missing_from_path_is_named(wired, tmp_path):
    environment, program = path_without_the_tool(tmp_path / "bin"), shutil.which("charter-hook")
    (problem,) = wired.call(sys.executable, program, "doctor", "--json", env=environment).json["problems"]
    assert os.path.dirname(program) in problem["remedy"]
    environment["PATH"] += os.pathsep + os.path.dirname(program)
    assert wired.call(program, "doctor", env=environment).code == 0


def test_doubts_and_new_logs_are_told_but_are_no_problem(wired):
    wired.append(CHARTER, "**Status:** Simmering\n")
    wired.ok("run")
    wired.write("docs/more-decisions.md", log())
    out = wired.ok("doctor").out
    assert "1 doubt" in out and "docs/more-decisions.md" in out


def test_many_stale_charters_still_fit_a_screen(repo):
    for number in range(30):
        repo.write(f"part{number}/DECISIONS.md", log(1))
    assert len(repo.tool("doctor").out.splitlines()) <= 24 and len(problems(repo)) > 30


def test_it_shows_each_models_route_and_kind_of_credential_and_what_would_stop_one(wired, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "a-key-for-tests")
    monkeypatch.setenv("ANTHROPIC_BASE_URL", "https://me:a-password@gateway.example/v1")
    out = wired.ok("doctor").out
    assert "would rank, through gateway.example" in out and "the API key in ANTHROPIC_API_KEY" in out
    assert "a-key-for-tests" not in out and "a-password" not in out
    monkeypatch.setenv("CHARTER_HOOK_REVIEWER", "gemini")
    (problem,) = problems(wired)
    assert problem["topic"] == "models" and "can't review: GEMINI_API_KEY is not set" in problem["cause"]


@pytest.mark.parametrize(
    ("topic", "flags", "others"),
    [("agents", "--agent none", ""), ("git_hook", "--no-git-hook", "--agent codex")],
)
def test_a_part_left_out_on_purpose_is_off_and_one_that_was_lost_is_a_problem(repo, topic, flags, others):
    repo.write(CHARTER, log())
    repo.ok("init", *flags.split(), *others.split())
    (row,) = (line for line in repo.ok("doctor").out.splitlines() if line.startswith("off") and "Review" not in line)
    assert f"`init {flags}`" in row and repo.ok("doctor", "--json").json[topic]["left_out"]
    init(repo, "codex")
    assert "Left out" not in repo.ok("doctor").out
    for path in ("AGENTS.md", ".codex/hooks.json", ".git/hooks/pre-commit"):
        (repo.path / path).unlink()
    assert topic in [problem["topic"] for problem in problems(repo)]


def test_a_git_hook_that_its_user_took_out_is_off(wired):
    wired.ok("init", "--undo", "--git-hook")
    assert "Left out by `init --undo --git-hook`" in wired.ok("doctor").out

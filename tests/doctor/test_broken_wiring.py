"""`doctor` and `check` are not content with a set-up that looks right and does nothing."""

import os
import shutil

import pytest
from support.repos import CHARTER, SUMMARY, Repo, log
from support.setups import init

HOOK, SETTINGS = ".git/hooks/pre-commit", ".claude/settings.json"


@pytest.fixture
def wired(repo):
    repo.write(CHARTER, log())
    init(repo, "claude", "codex", "gemini")
    return repo


def causes(repo):
    return " ".join(problem["cause"] for problem in repo.tool("doctor", "--json").json["problems"])


@pytest.mark.parametrize(
    ("opening", "is_dead"),
    [
        *((line, True) for line in ("exit 0", "exec npm test", 'echo "nothing to do here"; exit', 'exec "$0.old"')),
        *((line, False) for line in ("exec 1>&2", "exit=0", "test -t 1 ||\n  exit", "cat <<END\nexit codes\nEND")),
        ('if [ -n "${CI}" ]; then\necho done\nexit 0\nfi', False),
        ("die() {\n  exit 1\n}\ntrue && (\n  exit\n)", False),
    ],
)
def test_a_git_hook_that_leaves_before_our_lines_is_dead(wired, opening, is_dead):
    wired.replace(HOOK, "# charter-hook:begin", f"{opening}\n# charter-hook:begin")
    assert ("never runs charter-hook" in causes(wired)) == is_dead


def test_a_git_hook_that_is_commented_out_is_dead(wired):
    wired.write(HOOK, wired.read(HOOK).replace("\n", "\n# "))
    assert "never runs charter-hook" in causes(wired)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (".claude/settings.local.json", '{"disableAllHooks": true}'),
        (".codex/config.toml", "[features]\nhooks = false\n"),
        ("~/.gemini/settings.json", '// mine\n{"hooksConfig": {"enabled": false}}'),
    ],
)
def test_hooks_that_an_agents_settings_switch_off_are_a_problem(wired, path, text):
    assert causes(wired) == ""
    wired.write(os.path.expanduser(path), text)
    assert f"in {path} switches" in causes(wired)


@pytest.mark.parametrize(("pattern", "check"), [(".claude/", 0), (SUMMARY, 1)])
def test_what_git_ignores_is_a_problem_unless_only_this_clone_asks_for_that(wired, pattern, check):
    wired.write(".gitignore", f"{pattern}\n")
    assert "git ignores" in causes(wired) and wired.tool("check").code == check
    wired.write(".gitignore", "")
    wired.write(".git/info/exclude", f"{pattern}\n")
    assert causes(wired) == ""


def test_a_choice_outlasts_the_caches_and_holds_in_another_worktree(repo, tmp_path):
    repo.write(CHARTER, log())
    repo.ok("init", "--agent", "none", "--no-git-hook")
    repo.commit_all()
    shutil.rmtree(repo.path / ".git/charter-hook")
    repo.git("worktree", "add", "-q", str(tmp_path / "other"))
    assert causes(repo) == causes(Repo(tmp_path / "other")) == ""


@pytest.mark.parametrize(
    ("path", "ours", "added"),
    [(SETTINGS, '"type": "command"', ', "statusMessage": "Patience"'), (HOOK, "fi\n", "Patience\n")],
)
def test_undo_keeps_a_copy_of_what_a_person_added_inside_our_part(wired, path, ours, added):
    wired.write(path, wired.read(path).replace(ours, ours + added, 1))
    wired.ok("init", "--undo")
    (copy,) = (wired.path / ".git/charter-hook-backups").iterdir()
    assert "Patience" in copy.read_text()

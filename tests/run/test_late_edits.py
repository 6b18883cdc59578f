"""What happens in the repository while a model is ranking wins over what the run had read."""

import pytest
from support.repos import CHARTER, LOCK, SUMMARY, log
from support.setups import commit, init, needs_shell, script

pytestmark = needs_shell
NEWER = f"sed 's/within 20 seconds/within 7 seconds/' {CHARTER} > draft; mv draft {CHARTER}"


@pytest.fixture
def meanwhile(repo, monkeypatch):
    """An edited charter, and a model that runs the given shell lines in the repository before it answers."""
    repo.write(CHARTER, log())
    repo.write("web/DECISIONS.md", log())
    init(repo, "codex")
    repo.commit_all()
    repo.replace(CHARTER, "within 2 seconds", "within 20 seconds")

    def arrange(lines):
        answer = """echo '{"ranking": ["D-3", "D-2", "D-1"]}'"""
        script(repo, ".git/model", f"#!/bin/sh\ncat >/dev/null; cd '{repo.path}'\n({lines}) >&2\n{answer}\n")
        monkeypatch.setenv("CHARTER_HOOK_RANKER", "command:slow")
        monkeypatch.setenv("CHARTER_HOOK_COMMAND", str(repo.path / ".git/model"))

    return arrange


def test_an_edit_reaches_the_summary_and_the_other_entries_keep_the_models_ranking(repo, meanwhile):
    meanwhile(NEWER)
    assert "changed while the model was ranking" in repo.ok("run", CHARTER).err
    assert "within 7 seconds" in repo.read(SUMMARY)
    assert "within 20 seconds" not in repo.read("AGENTS.md")
    assert ['"D-1"' in line for line in repo.read(LOCK).splitlines() if "pending" in line] == [True]
    repo.ok("check")


def test_a_commit_made_meanwhile_stands(repo, meanwhile):
    meanwhile(f"{NEWER}; CHARTER_HOOK_OFFLINE=1 git commit -qam Newer")
    repo.ok("run", CHARTER)
    assert "within 7 seconds" in repo.committed(SUMMARY)
    assert repo.status() == ""


def test_the_hook_commits_the_summary_of_what_was_staged_last(repo, meanwhile):
    meanwhile(f"{NEWER}; git add {CHARTER}")
    repo.git("add", CHARTER)
    assert commit(repo).code == 0
    assert all("within 7 seconds" in repo.committed(path) for path in (CHARTER, SUMMARY, "AGENTS.md"))


def test_another_charter_staged_meanwhile_stops_the_commit(repo, meanwhile):
    meanwhile("printf '## D-9 Nine\\n\\nNever on Friday.\\n' >> web/DECISIONS.md; git add web")
    repo.git("add", CHARTER)
    stopped = commit(repo)
    assert stopped.code == 1
    assert "web/DECISIONS.md: this charter was staged while" in stopped.err


@pytest.mark.parametrize(
    ("lines", "cause"),
    [(f"rm {CHARTER}", "moved or removed"), ("echo 'budget: 3000' > .charter-hook.yaml", "settings")],
)
def test_nothing_is_written_for_a_charter_or_settings_that_are_gone(repo, meanwhile, lines, cause):
    meanwhile(lines)
    result = repo.tool("run", CHARTER)
    assert (result.code, repo.read(SUMMARY)) == (2, repo.committed(SUMMARY))
    assert cause in result.err

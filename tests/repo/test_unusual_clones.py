"""Clones whose files are not where, or not all that, a plain one has."""

import pytest
from support.agent_events import read
from support.repos import CHARTER, SUMMARY, Repo, log, record


@pytest.fixture
def partial(repo, tmp_path):
    """A clone that has fetched no record, and whose checkout hides them."""
    for number in range(2, 9):
        repo.write(f"docs/adr/000{number}-part.md", record(number))
    repo.write("src/pay.py", "# See ADR-0003.\n")
    repo.start(record(1), "docs/adr/0001-part.md").git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "-q", "--filter=blob:none", "--sparse", repo.path.as_uri(), str(tmp_path / "clone"))
    (clone := Repo(tmp_path / "clone")).git("sparse-checkout", "set", "src")
    return clone


def fetches(repo):
    return len(list((repo.path / ".git/objects/pack").glob("*.promisor")))


def test_hidden_records_are_fetched_together(partial):
    before = fetches(partial)
    assert "Part 3 is built" in partial.ok("for", "src/pay.py").out
    assert fetches(partial) - before <= 3  # the records, the summary and the lock


def test_the_agents_hook_fetches_nothing(partial):
    before = fetches(partial)
    read(partial)
    assert fetches(partial) == before


def test_offline_it_says_how_to_add_the_log_to_the_checkout(partial):
    partial.git("remote", "set-url", "origin", str(partial.path / "gone"))
    assert "git sparse-checkout add docs/adr" in partial.tool("list").err


def test_the_root_is_where_gits_config_puts_it(repo):
    repo.write(f"site/{CHARTER}", log())
    repo.git("config", "core.worktree", str(repo.path / "site"))
    repo.ok("run", cwd="site")
    assert repo.exists(f"site/{SUMMARY}")


def test_a_folder_that_another_tool_names_under_paths_is_found(repo):
    repo.write("adr.config.json", '{"paths": {"adrDir": "notes/why"}}')
    repo.write("notes/why/0001-part.md", record(1))
    assert [each["path"] for each in repo.ok("list", "--json").json["charters"]] == ["notes/why"]

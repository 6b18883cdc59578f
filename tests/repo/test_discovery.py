import sys

import pytest
from support.repos import CHARTER, SUMMARY, log, record

GOVERNANCE = "# Project charter\n\n## Mission\n\nWe keep the project open.\n\n## Voting\n\nEach member has one vote.\n"


def found(repo, *paths, cwd="."):
    return [charter["path"] for charter in repo.ok("list", *paths, "--json", cwd=cwd).json["charters"]]


@pytest.mark.parametrize(
    "name",
    ["CHARTER.md", "docs/Decision-Log.MD", "docs/api_decisions.md", "cartas/tienda.md", "mi carpeta/CARTA técnica.md"],
)
def test_finds_a_charter_by_its_name(repo, name):
    repo.write(name, log())
    repo.ok("run")
    assert found(repo) == [name]


@pytest.mark.parametrize(
    "name", ["chartered.md", "docs/indecisions.md", "src/decisions.py", "ignored/DECISIONS.md", "charter-hook.md"]
)
def test_passes_over_other_files(repo, name):
    repo.write(".gitignore", "ignored/\n")
    repo.write(name, log())
    assert found(repo) == []


@pytest.mark.parametrize("folder", ["docs/adr", "ADRs", "architecture/decisions", "docs/02_adr"])
def test_a_folder_of_records_is_one_charter_with_its_summary_beside_it(repo, folder):
    repo.write(f"{folder}/0001-record-architecture-decisions.md", record(1))
    repo.write(f"{folder}/0002-part.md", record(2))
    repo.ok("run")
    assert found(repo) == found(repo, f"{folder}/0002-part.md") == [folder]
    assert "Part 2 is built" in repo.read(f"{folder}.summary.md")


def test_a_governance_charter_is_skipped_when_found_and_an_error_when_named(repo):
    repo.write("CHARTER.md", GOVERNANCE)
    assert "CHARTER.md: skipped" in repo.ok("run").err
    assert repo.tool("run", "CHARTER.md").code == 2
    assert not repo.exists("CHARTER.summary.md")


def test_a_log_of_any_name_stays_a_charter_once_summarised(repo):
    repo.write("docs/rules.md", log())
    repo.ok("run", "docs/rules.md")
    assert found(repo) == ["docs/rules.md"]


def test_paths_are_relative_to_where_the_user_is(repo):
    repo.write("a/DECISIONS.md", log())
    repo.write("b/DECISIONS.md", log())
    assert found(repo, CHARTER, cwd="a") == found(repo, "a") == ["a/DECISIONS.md"]
    assert found(repo, cwd="a") == ["a/DECISIONS.md", "b/DECISIONS.md"]


@pytest.mark.parametrize("paths", [[], ["decisions.md"]])
def test_two_charters_that_would_share_a_summary_are_an_error(repo, paths):
    repo.write("decisions.md", log())
    repo.write("decisions.yaml", "- id: A-1\n  decision: Use queues.\n")
    result = repo.tool("run", *paths)
    assert result.code == 2
    assert "would share the summary decisions.summary.md" in result.err


def test_settings_replace_discovery_and_exclude_narrows_it(repo):
    for name in (CHARTER, "tests/data/DECISIONS.md", "services/a/log.md", "services/b/log.md"):
        repo.write(name, log())
    repo.write(".charter-hook.yaml", 'exclude: ["tests/**"]\n')
    assert found(repo) == [CHARTER]
    repo.write(".charter-hook.yaml", 'charters: ["services/*/log.md"]\n')
    assert found(repo) == ["services/a/log.md", "services/b/log.md"]


@pytest.mark.parametrize("path", ["../outside.md", ".git/config"])
def test_settings_cannot_lead_outside_the_work_tree(repo, path):
    repo.write("../outside.md", log())
    repo.write(".charter-hook.yaml", f"charters: [{path}]\n")
    result = repo.tool("run")
    assert result.code == 2
    assert "leads outside the repository, or into .git" in result.err


@pytest.mark.skipif(sys.platform == "win32", reason="making a symbolic link needs a privilege")
def test_symbolic_links_lead_no_read_or_write_outside(repo):
    repo.write("../outside.md", log())
    (repo.path / "CHARTER.md").symlink_to("../outside.md")
    assert found(repo) == []
    assert repo.tool("run", "CHARTER.md").code == 2
    repo.write(CHARTER, log())
    (repo.path / SUMMARY).symlink_to("../planted.md")
    assert repo.tool("run").code == 2
    assert not repo.exists("../planted.md")


@pytest.mark.parametrize(
    ("old", "new", "summary"), [(CHARTER, "RULES.md", "RULES"), ("adr", "design/notes", "design/notes")]
)
@pytest.mark.parametrize("mode", [[], ["--staged"]])
def test_a_charter_renamed_to_any_name_keeps_its_summary(repo, old, new, summary, mode):
    repo.write("adr/0001-part.md", record(1))
    (repo.start().path / "design").mkdir()
    repo.git("mv", old, new)
    repo.ok("run", *mode)
    assert repo.exists(f"{summary}.summary.md")
    assert len(repo.ok("check").out.splitlines()) == 2


def test_an_ending_in_mixed_case_keeps_its_summary(repo):
    repo.start(name="Decisions.Md").ok("run")
    assert repo.status() == ""


def test_the_hook_keeps_the_files_of_a_charter_that_is_not_added_yet(repo):
    repo.write(CHARTER, log())
    repo.ok("run")
    repo.git("add", SUMMARY)
    repo.ok("run", "--staged")
    assert repo.exists(SUMMARY)


def test_init_never_writes_its_block_into_a_charter(repo):
    repo.write("AGENTS.md", log())
    result = repo.tool("init", "AGENTS.md", "--agent", "codex")
    assert (result.code, repo.read("AGENTS.md")) == (2, log())


def test_a_failure_before_any_charter_is_read_is_still_json(repo):
    assert repo.tool("list", "nope.md", "--json").json["errors"][0]["path"] == "nope.md"

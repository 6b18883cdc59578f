"""What a glob under `charters` takes in, and folders of proposals."""

import pytest
from support.repos import log, record

from charter_hook.charter.filenames import proposal_folders

GLOB = '  - path: "logs/*.md"\n    budget: 2000\n'
OWN = "  - path: logs/pay.md\n    corrections:\n      D-1: {status: superseded}\n"


@pytest.mark.parametrize("items", [GLOB + OWN, OWN + GLOB])
def test_a_log_gets_the_settings_of_its_own_item_and_of_a_glob(repo, items):
    repo.write("logs/pay.md", log())
    repo.write(".charter-hook.yaml", f"charters:\n{items}")
    assert repo.entries()["D-1"]["status"] == "superseded"
    assert [each["budget"] for each in repo.ok("run", "--dry-run", "--json").json["charters"]] == [2000]


def test_a_glob_takes_in_no_file_that_holds_our_block(repo):
    repo.write("rules.md", log())
    repo.write(".charter-hook.yaml", 'charters: ["*.md"]\n')
    repo.ok("init", "--agent", "all")
    assert [each["path"] for each in repo.ok("run", "--json").json["charters"]] == ["rules.md"]


@pytest.mark.parametrize(
    ("pattern", "folders"),
    [
        ("oeps/practices/oep-000{}-rule.rst", ["oeps"]),
        ("EIPS/eip-{}.md", ["EIPS"]),
        ("keps/sig-node/12{}-limits/README.md", ["keps"]),
        ("docs/rfcs/000{}-queues.md", ["docs/rfcs"]),
        ("docs/steps/step-{}.md", []),
        ("recipes/00{}-soup.md", []),
        ("proposals/page{}.py", []),
        ("vendor/rfcs/rfc{}.txt", []),
    ],
)
def test_a_folder_of_proposals_is_known_by_its_names(pattern, folders):
    assert proposal_folders(pattern.format(number) for number in range(1, 4)) == folders


def test_proposals_are_offered_and_bind_only_once_named(repo):
    repo.write("DECISIONS.md", log())
    for number in range(1, 4):
        repo.write(f"seps/practices/sep-000{number}.md", record(number))
    assert "Passed over seps: it holds numbered proposals" in repo.ok("init", "--agent", "codex").err
    assert not repo.exists("seps.summary.md")
    assert "Passed over" not in repo.ok("init", "seps").err
    assert "seps" in repo.read("AGENTS.md") and "DECISIONS.md" in repo.read("AGENTS.md")

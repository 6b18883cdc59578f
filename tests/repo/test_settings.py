import pytest
from support.repos import CHARTER, SUMMARY, log

SETTINGS = ".charter-hook.yaml"


@pytest.mark.parametrize(
    ("settings", "problem", "remedy"),
    [
        ("ranker: offline\nreveiwer: none\n", ":2: unknown key 'reveiwer'", "Did you mean 'reviewer'?"),
        (f"charters:\n  - path: {CHARTER}\n    budgte: 9\n", ":3: unknown key 'budgte'", "Did you mean 'budget'?"),
        ("pin: [D-1]\n", ":1: unknown key 'pin'", "put it under `charters`"),
        ("budget: plenty\n", ":1: `budget` must be a whole number", "budget: 4500"),
        ("budget: -5\n", ":1: `budget` must be a whole number", "budget: 4500"),
        ("budget: 1\nbudget: 2\n", ":2: `budget` is given twice", "Keep one"),
        ("exclude: tests\n", ":1: `exclude` must be a list", "tests/**"),
        (f"charters: {CHARTER}\n", ":1: `charters` must be a list", "charters: ["),
        ("charters:\n  - budget: 900\n", ":2: this charter has no `path`", "path:"),
        ("charters: [missing.md]\n", ":1: there is no charter at 'missing.md'", "Correct the path"),
        ("statuses: {parked: acepted}\n", ":1: 'acepted' is no value for `parked`", "Did you mean 'accepted'?"),
        ("ranker: antropic\n", ":1: unknown ranker 'antropic'", "Did you mean 'anthropic'?"),
        ("ranker: gemini:https://example.com/x\n", ":1: 'https://example.com/x' is not a model's name", "PROVIDER"),
        ("command: ./rank.sh\n", ":1: unknown key 'command'", "The keys are"),
        ("- budget\n", ":1: the settings must be a mapping", "The keys are"),
        ("budget: [\n", ":2: not valid YAML", "Check the indentation"),
    ],
)
def test_a_mistake_is_named_with_its_line_and_a_remedy(repo, settings, problem, remedy):
    repo.write(CHARTER, log())
    repo.write(SETTINGS, settings)
    result = repo.tool("run")
    assert result.code == 2
    assert result.err.startswith(SETTINGS + problem)
    assert remedy in result.err
    assert not repo.exists(SUMMARY)


@pytest.mark.parametrize("settings", [b"", b"# Nothing yet.\n", b"---\n", b"\xef\xbb\xbfexclude:\r\nbudget: 4500\r\n"])
def test_empty_settings_mean_the_defaults(repo, settings):
    repo.start().write(SETTINGS, settings)
    repo.ok("check")


def test_a_charters_own_budget_beats_the_shared_one(repo):
    repo.write("a.md", log(40))
    repo.write("b.md", log(40))
    repo.write(SETTINGS, "budget: 1000\ncharters:\n  - a.md\n  - path: b.md\n    budget: 2000\n")
    repo.ok("run")
    assert len(repo.read("a.summary.md")) <= 1000 < len(repo.read("b.summary.md")) <= 2000


def test_a_zero_padded_pin_stays_text(repo):
    items = "".join(f"- id: {n:03}\n  decision: {'Rule text goes here. ' * 9}\n" for n in range(1, 30))
    repo.write("decisions.yaml", items)
    repo.write(SETTINGS, "charters:\n  - path: decisions.yaml\n    pin: [010]\n")
    assert repo.entries()["010"]["why"] == "pinned"


def test_the_other_yaml_ending_is_not_ignored_in_silence(repo):
    repo.start().write(".charter-hook.yml", "budget: 900\n")
    assert f"Rename it to {SETTINGS}" in repo.tool("run").err

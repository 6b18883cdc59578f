"""No cache changes an answer: after any edits, `check` and `for` say what they say in a fresh clone."""

import random

import pytest
from support.repos import CHARTER, SUMMARY, Repo, entry, log

EDITS = [
    lambda repo, n: repo.append(CHARTER, entry(100 + n, "Code in `src/**` must be signed.")),
    lambda repo, n: repo.append(CHARTER, entry(100 + n, "Supersedes D-1.")),
    lambda repo, n: repo.append(SUMMARY, f"A note, number {n}.\n"),
    lambda repo, n: repo.write("src/pay.py", f"# See D-{n % 3 + 1}.\n"),
    lambda repo, n: repo.write(".charter-hook.yaml", f"budget: {600 + 300 * n}\n"),
    lambda repo, n: repo.write("docs/DECISIONS.md", log(2)),
    lambda repo, n: repo.ok("run"),
]


def answers(repo):
    results = repo.tool("check"), repo.tool("for", "src/pay.py", "--json")
    return [(result.code, result.out) for result in results]


@pytest.mark.parametrize("seed", range(4))
def test_check_and_for_agree_with_a_fresh_clone(repo, tmp_path_factory, seed):
    repo.start(log(6))
    for number, edit in enumerate(random.Random(seed).choices(EDITS, k=5)):
        edit(repo, number)
        repo.git("add", "-A")
        repo.git("commit", "--quiet", "--allow-empty", "--no-verify", "-m", "Edit")
        clone = tmp_path_factory.mktemp("clone")
        repo.git("clone", "--quiet", ".", str(clone))
        assert answers(repo) == answers(Repo(clone))

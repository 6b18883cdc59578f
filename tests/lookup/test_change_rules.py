import pytest
from support.governed import SHOP
from support.repos import CHARTER, Repo, entry

STOCK = "A reservation expires after ten minutes."


@pytest.fixture
def shop(repo):
    repo.write(".charter-hook.yaml", f"charters:\n  - path: {CHARTER}\n    governs: {{D-2: ['stock/**']}}\n")
    repo.write("stock/count.py", "total = 0\n")
    return repo.start(SHOP)


def ids(repo, *options, cwd="."):
    files = repo.ok("for", "--json", *options, cwd=cwd).json["files"]
    return {file["path"]: [decision["id"] for decision in file["decisions"]] for file in files}


def test_each_rule_is_printed_once_and_json_lists_it_for_each_file(shop):
    for name in ("stock/a.py", "stock/b.py", "cart.py"):
        shop.write(name, "# See D-2.\n")
    shop.git("add", "-A")
    shop.write("unstaged.py", "# See D-4.\n")
    out = shop.ok("for", "--staged").out
    assert out.startswith("=== stock/a.py, stock/b.py\n\n[declared") and "[also for cart.py]" in out
    assert out.count(STOCK) == 1
    named = shop.ok("for", "cart.py", "stock/a.py", "stock/b.py", "--json").json
    assert shop.ok("for", "--staged", "--json", cwd="stock").json == named


def test_base_covers_the_branch_and_the_rule_that_a_moved_file_leaves(shop):
    shop.git("checkout", "-q", "-b", "topic")
    shop.git("mv", "stock/count.py", "zz.py")
    shop.commit_all()
    assert ids(shop, "--base", "main") == {"zz.py": [], "stock/count.py": ["D-2"]}


def test_the_added_lines_bring_a_rule_that_the_rest_of_the_file_drowns(shop):
    filler = "".join(f"value_{number} = {number}\n" for number in range(20_000))
    shop.write("big.py", filler)
    shop.commit_all()
    shop.append("big.py", "island_surcharge = ferry_fare\n")
    shop.git("add", "-A")
    assert "D-6" in ids(shop, "--staged")["big.py"] and "D-6" not in ids(shop, "big.py")["big.py"]


def test_charters_and_generated_files_are_not_looked_up(repo):
    repo.write("old/CHARTER.md", entry(30))
    repo.write("pay/DECISIONS.md", entry(20))
    repo.start(SHOP).git("rm", "-rq", "old")
    repo.append(CHARTER, entry(9))
    repo.append("pay/DECISIONS.md", entry(21, "As D-2 says."))
    repo.ok("init", "--agent", "copilot,opencode", "--no-git-hook")
    repo.git("add", "-A")
    assert ids(repo, "--staged") == ids(repo, "--staged", "--charter", CHARTER) == {}
    assert "no file to look up" in repo.ok("for", "--staged").err


@pytest.mark.parametrize("words", [(), ("a.py", "--staged"), ("--staged", "--base", "main")])
def test_files_staged_and_base_exclude_each_other(shop, words):
    result = shop.tool("for", *words)
    assert result.code == 2 and "one of the three" in result.err


def test_a_change_needs_a_repository(tmp_path):
    result = Repo(tmp_path).tool("for", "--staged")
    assert result.code == 2 and "no git repository" in result.err

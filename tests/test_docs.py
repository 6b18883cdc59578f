"""The examples in the README and docs are run, so that they stay true."""

import json
import re
import shlex

import pytest
import yaml
from pre_commit.clientlib import load_config, load_manifest
from support.repos import CHARTER, PROJECT, Repo, entry, log, record

from charter_hook.arguments import parse
from charter_hook.ranking.lock import parse_lock
from charter_hook.repo.settings_file import parse_settings

PAGES = {page.relative_to(PROJECT).as_posix(): page.read_text("utf-8") for page in PROJECT.glob("docs/*.md")}
PAGES |= {page.name: page.read_text("utf-8") for page in PROJECT.glob("*.md")}
README = PAGES["README.md"]


def blocks(language, *pages):
    texts = (PAGES[page] for page in pages or sorted(PAGES))
    return [block for text in texts for block in re.findall(rf"(?ms)^```{language}\n(.*?)^```$", text)]


def test_the_readmes_command_prints_a_summary_of_the_example():
    words = shlex.split(blocks("sh", "README.md")[0].rpartition("charter-hook ")[2])
    out = Repo(PROJECT).ok(*words).out
    assert all(f"\n## {title}" in out for title in ("Decided", "Rejected", "Proposed"))


def test_the_readmes_summary_is_from_the_example():
    example = (PROJECT / "examples/DECISIONS.summary.md").read_text("utf-8")
    assert set(blocks("markdown", "README.md")[0].splitlines()) <= set(example.splitlines())


def test_ci_runs_the_readmes_test_command():
    assert blocks("sh", "README.md")[1].strip() in (PROJECT / ".ci/run").read_text("utf-8")


def test_every_command_shown_is_one_that_parses():
    shown = [
        match
        for text in PAGES.values()
        for match in re.findall(
            r"(?m)(?:^(?:\$ )?|`)charter-hook ((?:init|run|check|list|why|show|for|search|audit|eval) [^`#\n]*)", text
        )
    ]
    assert len(shown) > 10
    assert [parse(shlex.split(line)).command for line in shown] == [line.split()[0] for line in shown]


def test_every_settings_example_is_valid():
    examples = [block for block in blocks("yaml") if re.match("discover|charters|statuses|entries|fields", block)]
    assert len(examples) >= 2
    assert all(parse_settings(example.encode()) for example in examples)


def test_the_settings_example_works_in_a_repository(repo):
    repo.write("docs/DECISIONS.md", log())
    for number in (7, 12):
        repo.write(f"docs/adr/{number:04}-part.md", record(number, status="Provisional"))
    repo.write(".charter-hook.yaml", blocks("yaml", "docs/reference.md")[0])
    assert "2 quoted" in repo.ok("run", "--offline").out
    assert repo.entries("docs/adr")["0007"]["why"] == "pinned"
    first = repo.ok("for", "billing/tax.py", "--json").json["files"][0]["decisions"][0]
    assert (first["id"], first["reason"]) == ("0012", "declared")


def test_the_pre_commit_examples_name_real_hooks(tmp_path):
    offered = {hook["id"] for hook in load_manifest(PROJECT / ".pre-commit-hooks.yaml")}
    examples = [block for block in blocks("yaml") if "repos" in yaml.safe_load(block)]
    assert examples
    for example in examples:
        (tmp_path / "config.yaml").write_text(example, "utf-8")
        assert {hook["id"] for hook in load_config(tmp_path / "config.yaml")["repos"][0]["hooks"]} <= offered


def test_the_json_and_lock_examples_have_the_real_shapes(repo):
    shown = json.loads(blocks("json", "docs/reference.md")[0])["charters"][0]
    repo.write(CHARTER, entry(1))
    real = repo.ok("list", "--json").json["charters"][0]
    assert shown.keys() <= real.keys()
    assert shown["entries"][0].keys() <= real["entries"][0].keys()
    lock, broken = parse_lock(blocks("text", "docs/summary.md")[0], "lock", {})
    assert (lock.order, lock.pending, broken) == (["D-5", "D-12"], ["D-5"], [])


@pytest.mark.parametrize("page", sorted(PAGES))
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?ms)^```.*?^```$|`[^`\n]*`", "", PAGES[page])
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)(?:#([^)]+))?\)", prose):
        target = (PROJECT / page).parent / path if path else PROJECT / page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_readme_lists_every_page():
    assert [page for page in PAGES if page != "README.md" and f"]({page})" not in README] == []


def test_why_prints_what_the_manual_shows(repo):
    repo.write("DECISIONS.md", blocks("markdown", "docs/formats.md")[0])
    repo.ok("run", "--offline")
    typed, _, shown = blocks("console", "docs/logs.md")[0].partition("\n")
    assert repo.ok(*typed.split()[2:]).out.startswith(shown)

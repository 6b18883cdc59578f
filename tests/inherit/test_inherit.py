import json
import os
import shutil

import pytest
from support.audits import finding, found, reply
from support.repos import CHARTER, Repo, entry, log
from support.setups import init

from charter_hook.audit.rules import Rulebook
from charter_hook.lookup.finder import Lookup
from charter_hook.repo.git import find_git
from charter_hook.repo.trees import CommitTree
from charter_hook.repo.workspace import Workspace

COPY, PIN, SUMMARY = ".charter-hook/org", ".charter-hook/org.pin", ".charter-hook/org.summary.md"
SETTINGS = ".charter-hook.yaml"


def rule(number, decision, tags="all", status="accepted"):
    return f"---\nstatus: {status}\ntags: [{tags}]\n---\n# {number}. Subject {number}\n\n## Decision\n\n{decision}\n"


@pytest.fixture
def org(tmp_path):
    source = Repo.create(tmp_path / "org")
    source.write("adr/0001-clocks.md", rule(1, "Clocks run on UTC.", '"*"'))
    source.write("adr/0002-retries.md", rule(2, "A call is retried twice.", "api, jobs"))
    source.write("adr/web/0003-fonts.md", rule(3, "Fonts are self-hosted.", "web"))
    source.commit_all()
    return source


def inherit(repo, org, *flags, path="adr"):
    return repo.tool("inherit", str(org.path), path, "--name", "org", *flags)


@pytest.fixture
def heir(repo, org):
    repo.write(CHARTER, log())
    assert inherit(repo, org).code == 0
    init(repo, "codex")
    repo.commit_all()
    return repo


def shown(repo, id_):
    return [(each["id"], each["status"]) for each in repo.ok("show", id_, "--json").json["entries"]]


def governing(repo, text):
    repo.write("app.py", text)
    decisions = repo.ok("for", "app.py", "--json").json["files"][0]["decisions"]
    return [each["id"] for each in decisions if each["reason"] == "cited"]


def test_a_clone_needs_no_source_and_own_rules_come_first(heir, org, tmp_path):
    org.path.rename(tmp_path / "gone")
    heir.git("clone", "-q", "-c", "core.autocrlf=true", ".", str(tmp_path / "clone"))
    clone = Repo(tmp_path / "clone")
    clone.ok("check", "--fail-on-notices")
    assert 0 < clone.read("AGENTS.md").index("**D-1**") < clone.read("AGENTS.md").index("**org:ADR-0001**")
    assert "org:ADR-0003" in clone.ok("titles").out


@pytest.mark.parametrize("typed", ["org:ADR-0002", "org:adr-2", "org:0002", "ADR-0002", "ADR-2"])
def test_an_id_may_be_spelled_in_any_plain_way(heir, typed):
    assert shown(heir, typed) == [("org:ADR-0002", "accepted")]


@pytest.mark.parametrize(
    ("only", "numbers"),
    [(["tags=jobs"], "24"), (["tag=*"], "1"), (["folder=web", "tags=*"], "13"), (["tags=ops"], "4")],
)
def test_only_selects_by_metadata_or_folder_and_brings_amendments(repo, org, only, numbers):
    org.write("adr/0004-backoff.md", rule(4, "Retries back off. Amends ADR-0002.", "ops"))
    org.commit_all()
    assert inherit(repo, org, *(f"--only={each}" for each in only)).code == 0
    assert list(repo.entries(COPY)) == [f"org:ADR-000{number}" for number in numbers]
    assert len(list((repo.path / COPY).rglob("*.md"))) == len(numbers)
    repo.ok("check", "--fail-on-notices")
    repo.write("app.py", "# See ADR-0003 and org:ADR-0003.\n")
    repo.git("add", "-A")
    assert repo.tool("doctor", "--json").json["drift"]["advice"] == []


def test_a_log_in_one_file_is_selected_from_too(repo, org):
    org.write("LOG.md", "# Log\n\n" + entry(1) + "**Service:** pay\n\n" + entry(2) + "**Service:** web\n")
    org.commit_all()
    assert inherit(repo, org, "--only", "service=pay", path="LOG.md").code == 0
    assert list(repo.entries(f"{COPY}.md")) == ["org:D-1"]
    assert "No decision changed" in repo.ok("inherit", "--update").out


@pytest.mark.parametrize(
    "words", ["Supersedes org:ADR-0002.", "Supersedes `org:ADR-2`.", "Supersedes [org:ADR-0002](../0002-own.md)."]
)
def test_a_local_decision_ends_an_inherited_one_and_not_its_own_namesake(repo, org, words):
    repo.write("docs/adr/0002-own.md", rule(2, "Builds are signed."))
    inherit(repo, org)
    init(repo, "codex")
    repo.commit_all()
    assert governing(repo, "# See org:ADR-0002.") == ["org:ADR-0002"]
    assert governing(repo, "# See ADR-0002.") == ["0002"]
    repo.write("docs/adr/0005-once.md", rule(5, f"A payment is never retried. {words}"))
    assert shown(repo, "org:ADR-0002") == [("org:ADR-0002", "superseded"), ("0005", "accepted")]
    assert shown(repo, "0002") == [("0002", "accepted")]
    assert governing(repo, "# See org:ADR-0002.") == ["0005"]
    repo.git("add", "docs")
    repo.git("commit", "-m", "Opt out")
    assert "retried twice" not in repo.committed("AGENTS.md") + repo.committed(SUMMARY)
    assert "0005" in repo.ok("why", "org:ADR-0002").out
    repo.ok("check", "--fail-on-notices")
    repo.git("rm", "-q", "docs/adr/0005-once.md")
    git = find_git(str(repo.path))
    book = Rulebook([Lookup(Workspace(git=git, commit=CommitTree(git, "HEAD")))])
    assert (COPY, "org:ADR-0002") not in book.rules and book.named("org:ADR-1") == [(COPY, "org:ADR-0001")]
    assert book.named("ADR-2") == [("docs/adr", "0002")]
    repo.git("commit", "-m", "Opt in")
    assert "retried twice" in repo.committed("AGENTS.md")


def test_an_amendment_is_shown_with_the_rule_and_a_proposal_changes_nothing(heir):
    heir.append(CHARTER, entry(4, "Reports show local time. Amends org:ADR-0001."))
    heir.append(CHARTER, entry(5, "Supersedes org:ADR-0002.") + "**Status:** Proposed\n")
    heir.ok("run", CHARTER)
    assert "UTC. [amended by D-4]" in heir.read("AGENTS.md") and "retried twice" in heir.read("AGENTS.md")
    assert governing(heir, "# org:ADR-0001") == ["org:ADR-0001", "D-4"]
    assert [id_ for id_, _ in shown(heir, "org:ADR-0001")] == ["org:ADR-0001", "D-4"]
    assert "D-4" in heir.ok("why", "org:ADR-0001").out


def test_an_inherited_decision_can_replace_a_local_one(heir):
    heir.append(CHARTER, entry(4) + "**Status:** Superseded by org:ADR-0001\n")
    heir.ok("run")
    assert shown(heir, "D-4") == [("D-4", "superseded"), ("org:ADR-0001", "accepted")]
    heir.ok("why", "D-4")


@pytest.mark.parametrize("id_", ["org:ADR-0009", "ogr:ADR-0001"])
def test_a_link_that_leads_nowhere_gets_a_notice(heir, id_):
    heir.append(CHARTER, entry(4, f"Supersedes {id_}."))
    heir.ok("run")
    assert f"D-4 links to '{id_}'" in heir.tool("check", "--fail-on-notices").out


def test_an_audit_knows_the_inherited_ids(heir, models, tmp_path):
    heir.write("app.py", "now()\nretry(9)  # charter-hook: allow org:ADR-0002 the queue is flaky\n")
    heir.git("add", "-A")
    models.will("audit", reply(finding("org:ADR-0001", "app.py", 1), finding("ADR-0002", "app.py", 2)))
    result = heir.tool("audit", "--strict", "--json", "--sarif", str(tmp_path / "out.sarif"))
    assert (result.code, found(result)) == (1, [("org:ADR-0001", "app.py", 1)])
    assert result.json["waived"][0]["decision"]["id"] == "org:ADR-0002"
    assert "org:ADR-0001" in json.loads((tmp_path / "out.sarif").read_bytes())["runs"][0]["results"][0]["ruleId"]


def test_settings_take_the_inherited_ids(heir):
    item = "pin: [org:ADR-3], governs: {'org:ADR-0001': [app.py]}, corrections: {'org:ADR-0002': {status: rejected}}"
    heir.write(SETTINGS, f"discover: true\ncharters:\n  - {{path: {COPY}, {item}}}\n")
    entries = heir.entries(COPY)
    assert (entries["org:ADR-0003"]["why"], entries["org:ADR-0002"]["status"]) == ("pinned", "rejected")
    assert "org:ADR-0001" in heir.ok("for", "app.py").out


def test_an_update_asks_for_a_commit_only_if_it_changed_a_file(heir, org):
    assert "Commit" not in heir.ok("inherit", "--update").out
    org.replace("adr/0001-clocks.md", "UTC", "TAI")
    org.commit_all()
    assert "Commit" in heir.ok("inherit", "--update").out


def test_an_update_lists_what_came_changed_and_ended(heir, org):
    org.replace("adr/0001-clocks.md", "UTC", "TAI")
    org.write("adr/0004-once.md", rule(4, "No call is retried. Supersedes ADR-0002."))
    org.git("rm", "-q", "adr/web/0003-fonts.md")
    org.commit_all()
    heir.ok("run")
    assert heir.status() == ""
    result = heir.ok("inherit", "--update", "--json", cwd=COPY).json["inherited"][0]
    assert (result["came"], result["changed"]) == (["org:ADR-0004"], ["org:ADR-0001"])
    assert result["ended"] == ["org:ADR-0002", "org:ADR-0003"]
    assert result["commit"] == org.git("rev-parse", "HEAD").strip() and "TAI" in heir.read("AGENTS.md")
    heir.ok("check")


@pytest.mark.parametrize("fault", ["gone", "no decisions", "no summary"])
def test_a_failed_update_leaves_the_old_copy_whole(heir, org, fault):
    if fault == "no summary":
        heir.write(SETTINGS, f"charters: [{{path: {COPY}, corrections: {{ADR-1: {{status: rejected}}}}}}]")
        heir.commit_all()
    org.git("rm", "-qr", "adr")
    if fault != "gone":
        org.write(*(("adr/README.md", "Moved.") if fault == "no decisions" else ("adr/0009-new.md", rule(9, "New."))))
    org.commit_all()
    assert heir.tool("inherit", "--update").code == 2
    assert heir.status() == ""


@pytest.mark.parametrize("file", ["0001-clocks.md", "0007-added.md"])
def test_an_edited_copy_fails_check_and_an_update_keeps_the_edit_aside(heir, org, file):
    heir.write(f"{COPY}/{file}", rule(int(file[:4]), "Mine."))
    heir.ok("run")
    result = heir.tool("check")
    assert result.code == 1 and file in result.out and str(org.path) in result.out
    backup = heir.ok("inherit", "--update").err.partition("is kept at ")[2].partition(".\n")[0]
    assert "Mine." in heir.read(backup)
    heir.ok("check")


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links")
def test_only_records_come_and_only_their_blobs_are_fetched(repo, org, monkeypatch, tmp_path):
    for name in ("AGENTS.md", "web/claude.md", ".cursor/rules/a.md", "x/SKILL.md", "run.sh", "../large.md"):
        org.write(f"adr/{name}", rule(8, name))
    (org.path / "adr/0009-link.md").symlink_to("../large.md")
    org.commit_all()
    org.git("config", "uploadpack.allowFilter", "true")
    blob = org.git("rev-parse", "HEAD:large.md").strip()
    (org.path / ".git/objects" / blob[:2] / blob[2:]).unlink()  # a fetch that asked for it would fail
    repo.git("config", f"url.{org.path.as_uri()}.insteadOf", "short:org")
    repo.ok("inherit", "short:org", "adr/", "--name", "org")
    assert len(json.loads(repo.read(PIN))["files"]) == len(list((repo.path / COPY).rglob("*.*"))) == 3


@pytest.mark.parametrize("url", ["ext::sh -c touch% ran", "--upload-pack=touch ran", "vendored.git"])
def test_a_pin_cannot_run_a_command(heir, org, url):
    heir.git("config", "protocol.ext.allow", "always")
    heir.git("clone", "-q", "--bare", str(org.path), "vendored.git")
    heir.write(PIN, json.dumps(json.loads(heir.read(PIN)) | {"url": url}))
    assert heir.tool("inherit", "--update").code == 2 and not heir.exists("ran")


@pytest.mark.parametrize(
    "flags", [["--name", "../x"], ["--name", "supersedes"], ["--only", "tags"], ["--only", "tags=none"], ["--update"]]
)
def test_a_mistake_writes_nothing(repo, org, flags):
    assert inherit(repo, org, *flags).code == 2 and repo.status() == ""


def test_a_full_block_keeps_the_repositorys_own_rules(heir):
    heir.write(SETTINGS, "block_budget: 740\n")
    heir.ok("run")
    assert all(f"**D-{number}**" in heir.read("AGENTS.md") for number in (1, 2, 3))
    assert heir.read("AGENTS.md").count("**org:") < 3


def test_a_log_in_a_submodule_is_summarised_outside_it_and_survives_its_absence(repo, org):
    repo.git("-c", "protocol.file.allow=always", "submodule", "-q", "add", str(org.path), "org")
    repo.write(CHARTER, log())
    repo.write(SETTINGS, f"charters: [org/adr, {CHARTER}]\n")
    init(repo, "codex")
    repo.commit_all()
    inner = Repo(repo.path / "org")
    assert inner.status() == "" and "UTC" in repo.committed("AGENTS.md")
    index = Lookup(Workspace(start=str(repo.path))).index
    assert index.depth_above("org/adr", "src/app.py") == index.depth_above(CHARTER, "src/app.py")
    inner.replace("adr/0001-clocks.md", "UTC", "TAI")
    inner.commit_all()
    repo.git("commit", "-am", "Move the submodule")
    assert "TAI" in repo.committed("AGENTS.md")
    repo.ok("check")
    shutil.rmtree(inner.path)
    inner.path.mkdir()
    result = repo.tool("run")
    assert result.code == 2 and "git submodule update --init" in result.err and repo.status() == ""
    repo.append(CHARTER, entry(4))
    repo.git("commit", "-am", "Decide")
    assert "TAI" in repo.committed("AGENTS.md") and "**D-4**" in repo.committed("AGENTS.md")

"""Only a log that the user chose binds an agent or stops a commit, and they hear of each that comes or goes."""

import pytest
from support.repos import CHARTER, LOCK, SUMMARY, entry, log, record

SETTINGS = ".charter-hook.yaml"
OTHER, OTHER_LOG = "pay/DECISIONS.md", "# Decisions\n\n" + entry(7, "Invoices are due within a fortnight.")
ROWS = '{"id": "A-1", "decision": "Refuse every claim."}\n{"id": "A-2", "decision": "Pay every claim."}\n'
INIT = ("init", "--agent", "codex", "--no-git-hook")


def found(repo):
    return [charter["path"] for charter in repo.ok("list", "--json").json["charters"]]


def wired(repo, *paths):
    repo.write(CHARTER, log())
    result = repo.ok(*INIT, *paths)
    repo.commit_all()
    return result


@pytest.mark.parametrize(
    ("path", "kind"),
    [
        ("lib/__fixtures__/DECISIONS.md", "test data"),
        ("cmd/testdata/decisions.md", "test data"),
        ("examples/shop/DECISIONS.md", "an example"),
        ("{{cookiecutter.name}}/DECISIONS.md", "a template"),
        ("docs/DECISIONS-old.md", "an archived copy"),
        ("docs/_archive/2023/decisions.md", "an archived copy"),
        ("docs/history/decisions.md", "history"),
        ("meetings/2024-03-01/decisions.md", "one day's notes"),
        ("notes/rfcs-vs-adrs.md", "a file that only mentions decisions"),
        ("plans/add-decisions-page.md", "a file that only mentions decisions"),
    ],
)
def test_init_says_why_it_passes_over_a_lookalike_and_takes_it_once_named(repo, path, kind):
    repo.write(path, OTHER_LOG)
    told = wired(repo).err
    assert f"Found {CHARTER}." in told
    assert f"Passed over {path}: its path marks it as {kind}." in told
    assert "fortnight" not in repo.read("AGENTS.md") + repo.ok("search", "invoices").out
    repo.ok(*INIT, path)
    repo.ok("run")
    assert "fortnight" in repo.read("AGENTS.md")


@pytest.mark.parametrize("path", ["docs/history/decisions.md", "legacy-api/DECISIONS.md", "charters/backup.md"])
def test_a_weak_sign_does_not_hide_the_only_log(repo, path):
    repo.write(path, log())
    assert found(repo) == [path]


@pytest.mark.parametrize("path", ["api-decisions-log.md", "01-decisiones-de-pago.md", "ui_decisions_v2.en.md"])
def test_a_log_with_a_longer_name_is_found_beside_another(repo, path):
    repo.write(CHARTER, log())
    repo.write(path, log())
    assert path in found(repo)


def test_init_gets_past_a_namesake_that_it_cannot_read(repo):
    repo.write(CHARTER, log())
    repo.write("chart/decisions.yaml", "- [")
    assert [each["path"] for each in repo.ok(*INIT, "--json").json["passed_over"]] == ["chart/decisions.yaml"]


def test_an_unreadable_namesake_stops_no_commit_even_before_any_summary(repo):
    repo.write("app/decisions/tsconfig.json", "{ // strict\n")
    repo.git("add", ".")
    assert [repo.tool(name, "--staged").code for name in ("check", "run")] == [0, 0]


def test_a_late_log_is_announced_and_binds_only_after_a_run_by_hand(repo, monkeypatch):
    wired(repo)
    repo.write(OTHER, OTHER_LOG)
    repo.git("add", ".")
    with monkeypatch.context() as unattended:
        unattended.setenv("GITHUB_ACTIONS", "true")
        for line in (["run", "--staged"], ["check", "--staged"], ["check"], ["check"], ["run"]):
            told = repo.ok(*line).err
            assert all(words in told for words in (f"{OTHER}: a new log", "`exclude`", f"charter-hook run {OTHER}"))
    assert "fortnight" not in repo.read("AGENTS.md") + repo.ok("search", "invoices").out
    assert f"{OTHER}: a new log" in repo.ok("run").err
    assert "fortnight" in repo.read("AGENTS.md")
    assert "fortnight" in repo.ok("search", "invoices").out


def test_late_data_binds_only_once_named(repo):
    wired(repo)
    repo.write("claims/decisions.jsonl", ROWS)
    assert "claims/decisions.jsonl: a new log" in repo.ok("run").err
    repo.ok(*INIT)
    assert "every claim" not in repo.read("AGENTS.md")
    repo.ok("run", "claims/decisions.jsonl")
    assert "every claim" in repo.read("AGENTS.md")


def test_a_charter_that_moves_is_no_newcomer(repo):
    repo.write(OTHER, OTHER_LOG)
    wired(repo)
    repo.git("mv", OTHER, "pay/CHARTER.md")
    assert "a new log" not in repo.ok("run", "--staged").err
    assert "fortnight" in repo.read("pay/CHARTER.summary.md")
    assert "fortnight" in repo.read("AGENTS.md")


@pytest.mark.parametrize("is_summarised", [False, True])
def test_a_contents_page_leaves_the_summary_to_its_folder(repo, is_summarised):
    repo.write("docs/adr/0001-parts.md", record(1))
    if is_summarised:
        repo.ok("run")
    repo.write("docs/adr.md", log())
    assert found(repo) == ["docs/adr"]


@pytest.mark.parametrize(
    ("file", "text"),
    [
        (".adr-dir", "./svc/choices/\r\n"),
        ("svc/.adr-dir", "choices\n"),
        (".log4brains.yml", "project:\n  packages:\n    - name: svc\n      adrFolder: './svc/choices' # ours\n"),
        ("adr.config.json", '\ufeff{"Path": ".\\\\svc\\\\choices"}'),
        (".adr.json", '{\n  "language": "en",\n  "path": "svc/choices/"\n}'),
        ("adrs.toml", 'adr_dir = "svc/choices"\n'),
    ],
)
def test_the_folder_that_another_tool_records_is_a_charter(repo, file, text):
    repo.write(file, text)
    repo.write("svc/choices/0001-parts.md", record(1))
    repo.git("add", ".")
    repo.ok("run", "--staged")
    assert "Part 1 is built" in repo.read("svc/choices.summary.md")


@pytest.mark.parametrize("folder", ["../outside", ".", ".git", "missing", ""])
def test_another_tools_setting_leads_nowhere_else(repo, folder):
    repo.write("../outside/0001-parts.md", record(1))
    repo.write("notes.md", log())
    repo.write(".adr-dir", folder)
    assert found(repo) == []


def test_a_list_drops_a_log_by_name_and_discover_keeps_it(repo):
    repo.write(OTHER, OTHER_LOG)
    wired(repo)
    repo.write(SETTINGS, f"charters:\n  - {{path: {CHARTER}, pin: [D-2]}}\n")
    assert f"{OTHER} is not under `charters`" in repo.ok("run").err
    assert "`discover: true`" in repo.ok("check").err
    assert "fortnight" not in repo.read("AGENTS.md")
    repo.append(SETTINGS, "discover: true\n")
    assert OTHER not in repo.ok("run").err
    assert "fortnight" in repo.read("AGENTS.md")


def test_a_summarised_log_stays_a_charter_anywhere_until_it_is_excluded(repo):
    repo.write("examples/DECISIONS.md", OTHER_LOG)
    wired(repo, "examples/DECISIONS.md")
    assert found(repo) == [CHARTER, "examples/DECISIONS.md"]
    repo.write(SETTINGS, "exclude: [examples/DECISIONS.md]\n")
    assert "examples/DECISIONS.md is under `exclude`" in repo.ok("run").err
    assert "fortnight" not in repo.read("AGENTS.md")


@pytest.mark.parametrize("glob", ["docs/adr", "docs/adr/**"])
def test_an_excluded_folder_is_named_and_keeps_its_lock(repo, glob):
    repo.write("docs/adr/0001-part.md", record(1))
    wired(repo)
    lock = repo.read("docs/adr.summary.lock")
    repo.write(SETTINGS, f"exclude: [{glob}]\n")
    assert "docs/adr is under `exclude`" in repo.ok("run").err
    assert repo.read("docs/adr.summary.lock") == lock
    assert "docs/adr" not in repo.read("AGENTS.md")


@pytest.mark.parametrize("lost", [LOCK, SUMMARY])
def test_a_charter_of_any_name_is_stale_without_its_lock_or_summary(repo, lost):
    repo.write("rules.md", OTHER_LOG)
    wired(repo, "rules.md")
    repo.ok("check")
    (repo.path / (lost := lost.replace("DECISIONS", "rules"))).unlink()
    result = repo.tool("check")
    assert (result.code, f"{lost} is missing" in result.out) == (1, True)


def test_a_summary_that_a_person_wrote_makes_no_charter(repo):
    repo.write("talk.md", log())
    repo.write("talk.summary.md", "It went well.\n")
    assert found(repo) == []

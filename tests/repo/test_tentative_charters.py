"""A sheet or an AsciiDoc page that only has a charter's name stops nothing, and takes no charter's files."""

import pytest
from support.repos import CHARTER, LOCK, log, record

REGISTER = "id,decision\nD-1,Use cents.\nD-2,Use UTC.\n"
PAGE = "= Decisions\n\n== D-1 Cents\n\nUse cents.\n"


def found(repo):
    result = repo.tool("list", "--json")
    assert result.code == 0
    return [charter["path"] for charter in result.json["charters"]]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("data/decisions.csv", REGISTER),
        ("decisions/2024.csv", REGISTER),
        ("loans/decisions.csv", "id,decision\n1,approve\n2,deny\n"),
        ("loans/decisions.tsv", b"\0\0\1"),
        ("loans/decisions.csv", 'id,decision\n1,"open\n'),
        ("DECISIONS.csv", REGISTER),
        ("DECISIONS.adoc", PAGE),
        ("DECISIONS/0001-cents.adoc", PAGE),
    ],
)
def test_namesake_stops_no_commit(repo, name, content):
    repo.write(CHARTER, log())
    repo.tool("run", "--offline")
    lock = repo.read(LOCK)
    repo.write(name, content)
    repo.git("add", ".")
    assert [repo.tool(*line).code for line in (["check", "--staged"], ["check"], ["check", CHARTER])] == [0, 0, 0]
    assert (found(repo), repo.read(LOCK)) == ([CHARTER], lock)


def test_sheet_among_records_is_an_attachment(repo):
    repo.write("docs/adr/0001-parts.md", record(1))
    repo.write("docs/adr/decision-log.csv", REGISTER)
    assert found(repo) == ["docs/adr"]


def test_folder_of_records_comes_before_its_contents_page(repo):
    repo.write("docs/adr/0001-cents.adoc", "= Cents\n\nUse cents.\n")
    repo.write("docs/adr.adoc", "include::adr/0001-cents.adoc[]\n")
    repo.tool("run", "--offline")
    assert found(repo) == ["docs/adr"]


@pytest.mark.parametrize("name", ["docs/adr/log.adoc", "docs/adr.adoc", "RULES.asciidoc", "data/rules.csv"])
def test_summarised_file_stays_the_charter(repo, name):
    repo.write(".charter-hook.yaml", f"charters: [{name}]\n")
    repo.write(name, REGISTER if name.endswith("csv") else PAGE)
    repo.tool("run", "--offline")
    repo.write(".charter-hook.yaml", "")
    if name == "docs/adr.adoc":
        repo.write("docs/adr/0001-cents.adoc", PAGE)
    assert (found(repo), repo.tool("check").code) == ([name], 0)


def test_sheet_binds_once_it_has_been_summarised(repo):
    repo.write("docs/decisions.csv", REGISTER)
    repo.git("add", ".")
    assert [repo.tool(*line).code for line in (["check", "--staged"], ["check"])] == [0, 0]
    repo.ok("run", "--offline")
    repo.append("docs/decisions.csv", "D-3,Use tabs.\n")
    repo.git("add", ".")
    assert [repo.tool(*line).code for line in (["check", "--staged"], ["check"])] == [1, 1]

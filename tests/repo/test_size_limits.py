import pytest
from support.repos import CHARTER, log

from charter_hook.charter.filenames import MAX_BYTES, MAX_ENTRIES

BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 30))
TOO_MUCH = {
    "bytes": (CHARTER, lambda: log() + "word " * (MAX_BYTES // 5), "the limit is 20 MB"),
    "entries": (CHARTER, lambda: "".join(f"- **D-{n}** Do it.\n" for n in range(MAX_ENTRIES + 1)), "limit is 50,000"),
    "lists": (CHARTER, lambda: "".join("  " * depth + "- a\n" for depth in range(1000)), "more than 100 deep"),
    "quotes": (CHARTER, lambda: ">" * 100_000, "more than 100 deep"),
    "json": ("decisions.json", lambda: "[" * 100_000, "more than 100 deep"),
    "yaml": ("decisions.yaml", lambda: "[" * 150 + "]" * 150, "more than 100 deep"),
    "aliases": ("decisions.yaml", lambda: BOMB, "aliases expand"),
    "aliases in the settings": (".charter-hook.yaml", lambda: BOMB, "aliases expand"),
}


@pytest.mark.parametrize("limit", TOO_MUCH)
def test_past_a_limit_the_refusal_names_it(repo, limit):
    name, content, message = TOO_MUCH[limit]
    repo.write(name, content())
    result = repo.tool("run")
    assert result.code == 2
    assert result.err.startswith(name)
    assert message in result.err


@pytest.mark.parametrize(
    "shape", ["- Keep shelf number {} tidy.\n", "## Keep shelf number {} tidy\n\nIt is easier.\n\n"]
)
def test_too_many_entries_without_ids_are_refused_before_they_are_parsed(repo, monkeypatch, shape):
    monkeypatch.delattr("charter_hook.charter.read.read_file")
    repo.write(CHARTER, "# Decisions\n\n" + "".join(map(shape.format, range(MAX_ENTRIES + 1))))
    assert "50,001 entries, and the limit is 50,000" in repo.tool("run").err

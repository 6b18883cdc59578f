"""YAML, JSON and JSON Lines give the entries that Markdown would."""

import json

import pytest
from support.charter_samples import notices, overview, quoted, read, statuses, titles

from charter_hook.errors import CharterError, NoEntries

ONE = {"id": "D-1", "title": "Cents", "status": "accepted", "decision": "Keep cents.", "rationale": "Rounding."}
TWO = {"id": "D-2", "title": "Decimals", "decision": "Keep decimals.", "supersedes": ["D-1"]}
LAYOUTS = {
    "list.json": json.dumps([ONE, TWO], indent=2),
    "wrapped.json": json.dumps({"version": 1, "decisions": [ONE, TWO]}),
    "deep.json": json.dumps({"project": {"name": "Shop", "log": {"entries": [ONE, TWO]}}}),
    "keyed.json": json.dumps({e["id"]: {k: v for k, v in e.items() if k != "id"} for e in (ONE, TWO)}),
    "grouped.json": json.dumps({"areas": [{"name": "Money", "decisions": [ONE, TWO]}]}),
    "lines.jsonl": f"{json.dumps(ONE)}\n\n{json.dumps(TWO)}",
    "header.jsonl": f'{{"schema": 1}}\n{json.dumps(ONE)}\n{json.dumps(TWO)}\n',
    "envelope.jsonl": "".join(json.dumps({"type": "decision", "data": entry}) + "\n" for entry in (ONE, TWO)),
    "camel.json": json.dumps([{**ONE, "supersededBy": "D-2"}, {**TWO, "supersedes": None}]),
    "links.json": json.dumps([ONE, {**TWO, "supersedes": None, "links": {"supersedes": ["D-1"]}}]),
    "typed.json": json.dumps([ONE, {**TWO, "supersedes": None, "links": [{"type": "supersedes", "id": "D-1"}]}]),
    "meta.json": json.dumps([ONE, {"title": "Decimals", "decision": "Yes.", "meta": {"id": "D-2", "replaces": "D-1"}}]),
    "list.yaml": "- id: D-1\n  title: Cents\n  decision: Keep cents.\n- id: D-2\n  title: Decimals\n  replaces: D-1\n",
    "map.yaml": "decisions:\n  D-1:\n    title: Cents\n    rule: Keep cents.\n    superseded_by: D-2\n"
    "  D-2:\n    title: Decimals\n",
    "documents.yaml": f"---\n{json.dumps(ONE)}\n---\n{json.dumps(TWO)}\n",
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_layout_does_not_change_the_entries(name):
    charter = read(LAYOUTS[name], f"decisions-{name}")
    assert (overview(charter), titles(charter)) == ("D-1 superseded by D-2, D-2", ["Cents", "Decimals"])
    assert quoted(charter) == "Cents Keep cents."


@pytest.mark.parametrize("path", ["charter.json", "charter.jsonl", "charter.yaml"])
@pytest.mark.parametrize("entry", [ONE, [ONE], [{"id": "D-1", "text": "Keep cents."}]])
def test_log_of_one_entry_is_read(path, entry):
    assert overview(read(json.dumps(entry), path)) == "D-1"


@pytest.mark.parametrize(
    "text",
    [
        "decisions:\n  - Keep prices in cents.\nrejected:\n  - Cash on delivery.\n",
        "decisions:\n  D-1: Keep prices in cents.\nrejected:\n  X-1: Cash on delivery.\n",
        "decisions:\n  - D-1: Keep prices in cents.\nrejected_options:\n  - X-1: Cash on delivery.\n",
        "decisiones:\n  - {id: D-1, texto: Precios en centavos.}\ndescartadas:\n  - {id: X-1, texto: Efectivo.}\n",
        "decisions:\n  - {id: 1, rule: Keep cents., rejected: false}\n  - {id: 2, rule: Take cash., rejected: true}\n",
        "decisions:\n  - {id: 1, rule: Keep cents., type: decision}\n  - {id: 2, rule: Take cash., type: rejected}\n",
    ],
)
def test_key_gives_a_status(text):
    assert statuses(read(text, "charter.yaml")) == ["accepted", "rejected"]


@pytest.mark.parametrize("flag", ["active: false", "deprecated: true", "superseded: yes"])
def test_flag_ends_a_rule(flag):
    assert overview(read(f"- id: D-1\n  rule: Keep cents.\n  {flag}\n", "decisions.yaml")) == "D-1 superseded"


@pytest.mark.parametrize("flag", ["active: true", "deprecated: false", "reversed: true", "type: architecture"])
def test_other_flags_leave_a_rule_in_force(flag):
    assert overview(read(f"- id: D-1\n  rule: Keep cents.\n  {flag}\n", "decisions.yaml")) == "D-1"


def test_entry_with_only_an_id_and_a_status_is_not_lost():
    assert (
        overview(read("- {id: D-1, status: rejected}\n- {id: D-2, rule: Cents.}\n", "decisions.yaml"))
        == "D-1 rejected, D-2"
    )


def test_scalars_stay_text():
    charter = read("- id: 010\n  decision: no\n- id: 1.10\n  decision: 1e3\n", "decisions.yaml")
    assert (overview(charter), titles(charter)) == ("010, 1.10", ["no", "1e3"])


def test_bare_numbers_link_entries():
    text = '{"id": 1, "decision": "Cents."}\n{"id": 2, "decision": "Decimals.", "supersedes": 1}\n'
    charter = read(text, "decisions.jsonl")
    assert (overview(charter), [entry.line for entry in charter.entries]) == ("1 superseded by 2, 2", [1, 2])


def test_value_cut_by_a_comment_is_reported():
    assert notices(read("- id: D-1\n  decision: Fix #12 first\n", "decisions.yaml")) == [("unread text", 2)]


@pytest.mark.parametrize(
    ("path", "text", "message"),
    [
        ("decisions.yaml", "- id: D-1\n\tdecision: Cents\n", "decisions.yaml:2: not valid YAML"),
        ("decisions.json", '[\n{"id": "D-1",}\n]', "decisions.json:2: not valid JSON"),
        ("decisions.jsonl", '{"id": "D-1"}\n{"id": }\n', "decisions.jsonl:2: not valid JSON"),
        ("decisions.yaml", "a: &a [*a]\n", "decisions.yaml:1: the alias"),
        ("decisions.json", "[" * 200 + "]" * 200, "nested more than"),
    ],
)
def test_broken_file_is_refused_with_its_line(path, text, message):
    with pytest.raises(CharterError, match=message):
        read(text, path)


def test_settings_file_has_no_entries():
    with pytest.raises(NoEntries):
        read("name: Steering group\nmembers:\n  - {name: chair, seats: 1}\nquorum: 3\n", "charter.yaml")


def test_other_lists_beside_the_decisions_are_not_decisions():
    text = """{"decisions": [{"id": "D-1", "decision": "Use queues.", "status": "accepted"}],
    "roadmap": [{"name": "Build the queue", "status": "pending"}], "decisions_summary": {"broker": "A hosted one"}}"""
    assert [entry.id for entry in read(text, "decisions.json").entries] == ["D-1"]

"""Every entry keeps the rule that made it one."""

import pytest
from support.charter_samples import read, read_folder

from charter_hook.charter.filenames import FORMATS, SHEETS
from charter_hook.charter.model import Aspect

MAPPINGS = '[{"id": "D-1", "decision": "Use cents."}, {"id": "D-2", "decision": "Use UTC."}]'
SAMPLES = {
    "md": "## D-1 Cents\n\nUse cents.\n\n## D-2 UTC\n\nUse UTC.\n",
    "rst": "D-1 Cents\n=========\n\nUse cents.\n\nD-2 UTC\n=======\n\nUse UTC.\n",
    "mdx": "## D-1 Cents\n\nUse cents.\n\n## D-2 UTC\n\nUse UTC.\n",
    "adoc": "== D-1 Cents\n\nUse cents.\n\n== D-2 UTC\n\nUse UTC.\n",
    "csv": "id,decision\nD-1,Use cents.\nD-2,Use UTC.\n",
    "json": MAPPINGS,
    "yaml": MAPPINGS,
}


def bounds(charter):
    for entry in charter.entries:
        (reason,) = (reason for reason in entry.reasons if reason.aspect is Aspect.BOUNDS)
        assert (reason.source, reason.line) == (entry.source, entry.line)
        yield reason.rule


@pytest.mark.parametrize("ending", FORMATS)
def test_every_format_gives_each_entry_a_reason(ending):
    text = SAMPLES[FORMATS[ending]]
    assert [bool(rule) for rule in bounds(read(text, f"decisions{ending}"))] == [True, True]
    assert ending in SHEETS or all(bounds(read_folder({f"0001-cents{ending}": text})))


@pytest.mark.parametrize(
    ("ending", "text", "rule"),
    [
        ("md", "## D-1 Cents\n\nYes.", "its heading has an id"),
        ("md", "## 2025-01-01 Cents\n\nYes.\n\n## 2025-01-02 UTC\n\nYes.", "its heading has a date"),
        ("md", "## Cents\n\nStatus: accepted\n\n## UTC\n\nStatus: accepted", "labelled fields under it"),
        ("md", "## Cents\n\nYes.\n\n## UTC\n\nYes.", "a heading in a file or section that lists decisions"),
        ("md", "- **D-1** Use cents.", "it opens with an id"),
        ("md", "- 2025-01-01 Use cents.", "it opens with a date"),
        ("md", "- Use cents.\n- Use UTC.", "a list item in a file or section that lists decisions"),
        ("md", "**Use cents.** Yes.\n\n**Use UTC.** Yes.", "it opens in bold"),
        ("md", "Use cents.\n\nUse UTC.\n\nUse tabs.", "it is a paragraph"),
        ("md", "| Id | Decision |\n|-|-|\n| D-1 | Use cents. |", "a table with ids"),
        ("md", "| Decision | Why |\n|-|-|\n| Use cents. | Exact. |", "a column of decisions"),
        ("yaml", "- Use cents.\n- Use UTC.", "a line of text"),
        ("yaml", "- title: Cents", "gives a decision or a title"),
    ],
)
def test_reason_names_the_sign(ending, text, rule):
    (found,) = set(bounds(read(text, f"decisions.{ending}")))
    assert rule in found


def test_reason_names_the_setting():
    assert ["`entries`" in rule for rule in bounds(read("## Cents\n\nYes.", entries=("h2",)))] == [True]


@pytest.mark.parametrize(
    ("name", "text", "rule"),
    [
        ("0001-cents.md", "# Cents\n\nYes.", "a number or a date in its name"),
        ("cents.md", "# Cents\n\nStatus: accepted", "a file with a status"),
        ("cents.md", "# Cents\n\nYes.", "a file with a title"),
    ],
)
def test_reason_says_why_a_file_is_a_record(name, text, rule):
    (found,) = bounds(read_folder({name: text}))
    assert rule in found

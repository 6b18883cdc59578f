"""Settings say what detection cannot tell."""

import pytest
from support.charter_samples import notices, overview, quoted, read, titles

TEXT = "# Shop\n\n## Money\n\n### Cents\n\n- Round down\n\n| Case | Rule |\n|-|-|\n| Cash | Refuse it |\n"


@pytest.mark.parametrize(
    ("shapes", "expected"),
    [
        (("h2",), ["Money"]),
        (("h3",), ["Cents"]),
        (("bullet",), ["Round down"]),
        (("bullet", "row"), ["Round down", "Refuse it"]),
    ],
)
def test_entries_setting_names_the_shape(shapes, expected):
    assert titles(read(TEXT, "CHARTER.md", entries=shapes)) == expected


def test_sections_still_give_statuses_under_the_entries_setting():
    charter = read("## Money\n\n- Cents\n\n## Rejected\n\n- Cash\n", "CHARTER.md", entries=("bullet",))
    assert overview(charter) == "cents, cash rejected"


@pytest.mark.parametrize("word", ["parked", "Proposed", "🦄", "på vent"])
def test_statuses_setting_comes_before_the_vocabulary(word):
    charter = read(f"## D-1 Cents\n\nStatus: {word.upper()}\n", statuses={word: "accepted"})
    assert (overview(charter), notices(charter)) == ("D-1", [])


def test_statuses_setting_names_sections():
    assert overview(read("## Hylätyt\n\n- **D-1** Cash\n", statuses={"hylätyt": "rejected"})) == "D-1 rejected"


@pytest.mark.parametrize(
    ("label", "kind", "expected"), [("Taust", "context", "Cents Do."), ("Why", "exception", "Cents Do. Why So.")]
)
def test_fields_setting_decides_what_is_quoted(label, kind, expected):
    assert quoted(read(f"## D-1 Cents\n\nDo.\n\n**{label}:** So.\n", fields={label: kind})) == expected


def test_fields_setting_names_the_status_field():
    charter = read(
        "## D-1 Cash\n\nOlek: tagasi lükatud\n", fields={"olek": "status"}, statuses={"tagasi lükatud": "rejected"}
    )
    assert overview(charter) == "D-1 rejected"

"""The example in docs/formats.md reads as the page says."""

from pathlib import Path

from support.charter_samples import overview, quoted, read

PAGE = (Path(__file__).parents[2] / "docs" / "formats.md").read_text("utf-8")
EXAMPLE = PAGE.split("```markdown\n")[1].split("```")[0]


def test_recommended_shape_gives_its_statuses_and_link():
    charter = read(EXAMPLE)
    assert (overview(charter), charter.notices) == ("D-1 amended by D-2, D-2, D-3 rejected", [])


def test_recommended_shape_is_quoted_without_its_date_or_reason():
    text = quoted(read(EXAMPLE))
    assert [word for word in ("billing/**", "that paid", "by transfer", "2025", "fraud") if word in text] == [
        "billing/**",
        "that paid",
        "by transfer",
    ]

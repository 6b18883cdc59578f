"""Nothing is dropped in silence."""

import pytest
from support.charter_samples import notices, read

PROSE = "Every order is checked by hand before it ships. " * 30


@pytest.mark.parametrize(
    ("rest", "line"),
    [
        (f"## Shipping\n\n{PROSE}\n", 9),
        ("```\n\n## D-3 Cash\n", 7),
        ("<!--\n\n## D-3 Cash\n", 7),
        ("```\n## D-3 A\n## D-4 B\n## D-5 C\n```\n", 7),
    ],
)
def test_text_in_no_entry_is_reported(rest, line):
    assert notices(read(f"# Decisions\n\n## D-1 Cents\n\n## D-2 Mail\n\n{rest}")) == [("unread text", line)]


def test_entry_with_no_text_is_reported():
    assert notices(read("## D-1 Cents\n\n## D-2\n")) == [("unread text", 3)]


def test_notice_names_its_file_and_line():
    assert str(read("## D-1 Cents\n\nStatus: simmering\n").notices[0]).startswith(
        "DECISIONS.md:3: unknown status 'simmering'"
    )

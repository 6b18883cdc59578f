"""A sentence is never cut: a doubtful stop is no end."""

import pytest

from charter_hook.charter.text.sentences import sentences


@pytest.mark.parametrize(
    "text",
    [
        "Use a queue, e.g. Redis, for mail.",
        "Pin version 3.11 of Python.",
        "Call `a. B` first.",
        "Retry (twice. No more) on failure.",
        "Lo exige el art. 27 de la ley.",
        "Wir nutzen z. B. Redis.",
        "Wait... Then retry.",
        "Follow the steps: 1. Build it.",
        "Das gilt ab dem 1. Januar.",
        'Show "Sold out. Try later" on the page.',
    ],
)
def test_doubtful_stop_is_no_end(text):
    assert list(sentences(text)) == [text]


@pytest.mark.parametrize(
    "parts",
    [
        ("Keep cents.", "Round down."),
        ("**Keep cents.**", "Round down."),
        ("Why cents?", "They add up."),
        ("It replaces D-1.", "Round down."),
        ("Se paga antes.", "¿Y después?"),
        ("价格用分。", "向下取整。"),
    ],
)
def test_clear_stop_is_an_end(parts):
    assert tuple(sentences(" ".join(parts))) == parts

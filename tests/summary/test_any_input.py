"""Seeded runs of the fuzzing targets, on text made of the signs that readers care about."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.fuzzing import TARGETS

PIECES = [
    *(
        "\n",
        "\n\n",
        "\n## ",
        "\n### ",
        "\n- ",
        "\n  - ",
        "\n1. ",
        "\n> ",
        "\n```\n",
        "\n| ",
        " | ",
        "\n|-|-|\n",
        "\n---\n",
    ),
    *("D-1", "D-2", "ADR-007", "2025-01-02", "Status: ", "rejected", "Why: ", "Decision: ", "Supersedes ", "Rejected"),
    *(
        "**",
        "~~",
        "`",
        "[",
        "](",
        ")",
        "<!--",
        "-->",
        "<br>",
        "\\",
        "@a",
        ": ",
        " — ",
        ". ",
        " ",
        "Use it",
        "é",
        "決定",
    ),
    *(
        "\n- id: ",
        "\n  decision: ",
        '{"id": "',
        '", "decision": "',
        '"}',
        '", "hash": "a", "rank": 1}',
        "\\ud800",
        "&a ",
        "*a",
    ),
    *("budget: ", "charters:", "format 1", "\n=======\n", "\x00", "\r"),
]
texts = st.lists(st.sampled_from(PIECES), max_size=60).map(lambda pieces: "".join(pieces).encode())
STARTS = {"markdown": b"## D-3 ", "record": b"# A\n\n", "yaml": b"- id: A-1\n  decision: ", "json": b'{"id": "'}


@pytest.mark.parametrize("target", TARGETS)
@settings(max_examples=200)
@given(content=texts | st.binary(max_size=200), started=st.booleans())
def test_any_input_is_read_or_refused_with_a_remedy(target, content, started):
    TARGETS[target](STARTS.get(target, b"") * started + content)

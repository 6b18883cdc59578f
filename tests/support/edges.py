"""A threshold is pinned by the last size at which something holds, and the first at which it doesn't."""

import pytest


def holds_up_to(last):
    """Turns a question about a size into a test: it is true at `last`, and false one further."""

    def as_test(question):
        @pytest.mark.parametrize(("n", "expected"), [(last, True), (last + 1, False)])
        def test(n, expected):
            assert bool(question(n)) is expected

        return test

    return as_test

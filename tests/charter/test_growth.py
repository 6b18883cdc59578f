"""Text that makes a careless pattern backtrack is read like any other."""

import time

import pytest
from support.charter_samples import read

RUNS = {
    "full stops": "." * 60_000 + "x",
    "link definitions": "[a]: https://example.org/page\n" * 2000 + "x",
    "open marks": '** [a ( " ~~ `x ' * 4000,
    "verbs": "supersedes D-2 durch and " * 3000,
}


@pytest.mark.parametrize("run", RUNS.values(), ids=RUNS)
def test_long_run_is_read_promptly(run):
    start = time.process_time()
    assert len(read(f"## D-1 Cents\n\nSee D-2 {run}\n\n{run}\n\n## D-2 Mail\n").entries) == 2
    assert time.process_time() - start < 10

"""A doubtful status is never stated as certain."""

import pytest
from support.repos import CHARTER, log

from charter_hook.charter.read import read_charter
from charter_hook.errors import CharterError
from charter_hook.summary.entry_lines import Choice
from charter_hook.summary.frame import frame_for, items_in
from charter_hook.summary.pack import pack
from charter_hook.summary.verify import verify


@pytest.mark.parametrize("language", ["en", "es", "pt", "fr", "de"])
def test_every_line_has_the_mark_within_the_budget(language):
    charter = read_charter(CHARTER, {CHARTER: log(60).encode()})
    charter.language = language
    for entry in charter.entries:
        entry.doubtful = True
    summary = pack(charter, Choice([], 2000))
    verify(summary, charter)
    assert summary.text.count(f"[{frame_for(language).doubtful}]") == len(items_in(summary.text)) > 3


def test_summary_without_the_mark_is_refused():
    charter = read_charter(CHARTER, {CHARTER: log().encode()})
    summary = pack(charter, Choice([], 2000))
    charter.entries[0].doubtful = True
    with pytest.raises(CharterError, match="doubtful status as certain"):
        verify(summary, charter)

"""A summary from a charter's text, with no repository around it."""

from charter_hook.charter.read import read_charter
from charter_hook.summary.entry_lines import Choice
from charter_hook.summary.pack import pack
from charter_hook.summary.verify import verify


def summarise(text, *, budget=4500, pins=(), path="DECISIONS.md"):
    """Entries are ranked in the order in which they are written."""
    charter = read_charter(path, {path: text.encode()})
    summary = pack(charter, Choice(list(charter.by_id), budget, pins=pins))
    verify(summary, charter)
    return summary

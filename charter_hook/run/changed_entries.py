"""Say what happened to a charter's rules since the last commit. The git hook and the agents' hook both print this."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from charter_hook.charter.model import Aspect, Entry, Status
from charter_hook.charter.parts.ids import key_of
from charter_hook.files import as_text
from charter_hook.job import Job
from charter_hook.lookup.nearest import nearest
from charter_hook.ranking.lock import entry_hash
from charter_hook.run.earlier_log import EarlierLog
from charter_hook.summary.pack import Summary
from charter_hook.terminal import one_line, some

ADDED, ACCEPTED, REWORDED, ENDED, REMOVED = "Added", "Accepted", "Reworded", "Ended", "Removed"
_MOST_NAMED = 10  # entries; more would push the rest of a commit's output off the screen
_LONGEST_TITLE = 50  # characters
_LONGEST_EXAMPLE = 100  # characters of a line that shows how a link is written
_FATES = {"quoted": "quoted", "listed": "named", None: "reached only by lookup"}
_BINDING = (Status.ACCEPTED, Status.REJECTED)


class ChangedEntries:
    def __init__(self, job: Job, before: EarlierLog) -> None:
        self._job = job
        old = {entry.id: entry for entry in before.entries}
        gone = [entry for entry in before.entries if entry.id not in job.charter.by_id]
        renamed = {sign: entry for entry in gone for sign in self._signs(entry)}
        self.changes: list[tuple[str, Entry]] = []
        for entry in job.charter.entries:
            earlier = old.pop(entry.id, None) or next(filter(None, map(renamed.get, self._signs(entry))), None)
            if earlier:
                old.pop(earlier.id, None)
            if verb := _verb(earlier, entry):
                self.changes.append((verb, entry))
        self.removed = [(REMOVED, entry) for entry in old.values() if entry.status in _BINDING]
        self._is_first = not before.entries

    def _signs(self, entry: Entry) -> list[str]:
        """Give what identifies an entry whose id has changed: its title, and in a folder its file."""
        return [entry.title, *([entry.source] if entry.source != self._job.target.path else [])]

    def lines(self, changes: list[tuple[str, Entry]], summary: Summary | None = None) -> Iterator[str]:
        """Word these changes, the ends of rules first. Given the summary, say how it shows each entry."""
        changes = sorted(changes, key=lambda change: change[0] not in (ENDED, REMOVED))
        named = [] if self._is_first else changes[:_MOST_NAMED]
        new = [e for verb, e in named if verb in (ADDED, ACCEPTED) and e.status in (Status.ACCEPTED, Status.PROPOSED)]
        near = nearest(self._job.charter, new) if new else {}
        taken = self._taken_ids([entry for verb, entry in named if verb == ADDED and entry.written_id])
        hint = f" If it replaces or amends one, {self._how_to_link()}"
        for verb, entry in changes[:_MOST_NAMED]:
            yield one_line(f"  {verb} {_named(entry)}{_fate(verb, entry, summary)}.")
            if entry in taken:
                yield one_line(f"    {taken[entry]}")
            if others := near.get(entry.id) if entry in new else None:
                yield one_line(f"    On the same subject: {', '.join(map(_named, others))}.{hint}")
                hint = ""
        if rest := Counter(verb.lower() for verb, _ in changes[_MOST_NAMED:]):
            yield f"  And {rest.total():,} more: {', '.join(f'{number:,} {verb}' for verb, number in rest.items())}."

    def _taken_ids(self, added: list[Entry]) -> dict[Entry, str]:
        """Word each clash of a new entry's id with another's, here or on the default branch as last fetched."""
        job, git = self._job, self._job.workspace.git
        branch = git.default_branch() if git and added else None
        is_ahead = git and branch and git.maybe("merge-base", "--is-ancestor", branch, "HEAD") is None
        theirs = EarlierLog(job, branch).entries if branch and is_ahead else []
        everyone, taken = [*job.charter.entries, *theirs], {}
        used = [entry.written_id for entry in everyone]
        for entry in added:
            key = key_of(entry.written_id) or entry.written_id
            namesakes = [other for other in everyone if (key_of(other.written_id) or other.written_id) == key]
            # The same title or file is the same record, which came by a squashed merge or a cherry-pick.
            if rival := next((e for e in namesakes if not set(self._signs(e)) & set(self._signs(entry))), None):
                where = f" on {branch}" if rival in theirs else ""
                used.append(free := _next_id(entry.written_id, used))
                taken[entry] = f"Its id is taken{where} by {_named(rival)}.{free and f' The next free one is {free}.'}"
        return taken

    def _how_to_link(self) -> str:
        """Show the log's last link, so that a new one is written in the same way."""
        reasons = (
            reason for entry in reversed(self._job.charter.entries) if entry.superseded_by for reason in entry.reasons
        )
        for _, _, source, number in (reason for reason in reasons if reason.aspect is Aspect.LINK):
            text = "".join((as_text(self._job.files.get(source)) or "").split("\n")[number - 1 : number]).strip()
            if len(text) <= _LONGEST_EXAMPLE and re.search(r"\d", text):
                return f"link them as {source}:{number} does: {text}"
        return "say so in it: `Supersedes ID` or `Amends ID`."


def _verb(old: Entry | None, new: Entry) -> str:
    if not old:
        return ADDED
    if old.status is Status.ACCEPTED != new.status or (old.status in _BINDING and new.status not in _BINDING):
        return ENDED
    if old.status != new.status:
        return {Status.ACCEPTED: ACCEPTED, Status.REJECTED: "Rejected"}.get(new.status, "Changed")
    if set(new.amended_by) - set(old.amended_by):
        return "Amended"
    return REWORDED if old.text != new.text and entry_hash(old) != entry_hash(new) else ""


def _named(entry: Entry) -> str:
    title = entry.title if len(entry.title) <= _LONGEST_TITLE else f"{entry.title[: _LONGEST_TITLE - 3]}..."
    return f"{entry.id} ({title})"


def _fate(verb: str, entry: Entry, summary: Summary | None) -> str:
    if verb == REMOVED:
        return ""
    if entry.status is Status.SUPERSEDED:
        return f": no longer in force{f', replaced by {some(entry.superseded_by)}' if entry.superseded_by else ''}"
    facts = [_FATES[summary.shown(entry.id)]] if summary else []
    facts += [f"as {entry.status}"] if entry.status is not Status.ACCEPTED else []
    facts += [f"by {some(entry.amended_by)}"] if verb == "Amended" else []
    return f": {', '.join(facts)}" if facts else ""


def _next_id(id_: str, used: list[str]) -> str:
    """Return the id after the highest of its series, or nothing if the series is not simply counted."""
    if not ((key := key_of(id_)) and key.number.isdigit() and (digits := re.search(r"\d+$", id_))):
        return ""
    numbers = (other.number for other in map(key_of, used) if other and other.prefix == key.prefix)
    return f"{id_[: digits.start()]}{max(int(each) for each in numbers if each.isdigit()) + 1:0{len(digits[0])}}"

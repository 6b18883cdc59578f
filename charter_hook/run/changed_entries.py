"""Say what happened to a charter's rules since the last commit. The git hook and the agents' hook both print this."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator

from charter_hook.charter.model import Aspect, Entry, Status
from charter_hook.charter.parts.ids import key_of
from charter_hook.files import as_text
from charter_hook.job import Job
from charter_hook.lookup.nearest import nearest
from charter_hook.ranking.lock import entry_hash
from charter_hook.run.committed_log import CommittedLog
from charter_hook.summary.pack import Summary
from charter_hook.terminal import one_line, some

ADDED, ACCEPTED, REWORDED, ENDED, REMOVED = "Added", "Accepted", "Reworded", "Ended", "Removed"
_MOST_NAMED = 10  # entries; more would push the rest of a commit's output off the screen
_LONGEST_TITLE = 50  # characters
_LONGEST_EXAMPLE = 100  # characters of a line that shows how a link is written
_SAME_RULE = 0.5  # the share of their words above which two entries with no id are one rule, reworded
_FATES = {"quoted": "quoted", "listed": "named", None: "reached only by lookup"}
_BINDING = (Status.ACCEPTED, Status.REJECTED)


class ChangedEntries:
    def __init__(self, job: Job, before: CommittedLog, elsewhere: Collection[tuple[str, str]] = ()) -> None:
        """`elsewhere` has the id and title of each entry in any charter: one that moved there was not removed."""
        self._job = job
        self._earlier = earlier = _paired(before.entries, job.charter.entries, job.target.path)
        self.changes = [(verb, entry) for entry in job.charter.entries if (verb := _verb(earlier.get(entry), entry))]
        kept = set(earlier.values())
        self.changes += [(REMOVED, e) for e in binding(before.entries, elsewhere) if e not in kept]
        self._is_first = not before.entries

    def lines(self, changes: list[tuple[str, Entry]], summary: Summary | None = None) -> Iterator[str]:
        """Word these changes, the ends of rules first. Given the summary, say how it shows each entry."""
        changes = sorted(changes, key=lambda change: change[0] not in (ENDED, REMOVED))
        named = [] if self._is_first else changes[:_MOST_NAMED]
        new = [e for verb, e in named if verb in (ADDED, ACCEPTED) and e.status in (Status.ACCEPTED, Status.PROPOSED)]
        near = nearest(self._job.charter, new) if new else {}
        taken = self._taken_ids(
            [entry for verb, entry in named if (verb == ADDED or self._was(entry)) and entry.written_id]
        )
        hint = f" If it replaces or amends one, {self._how_to_link()}" if any(near.values()) else ""
        for verb, entry in changes[:_MOST_NAMED]:
            yield one_line(f"  {verb} {_named(entry)}{_fate(verb, entry, summary)}.{self._was(entry)}")
            if entry in taken:
                yield one_line(f"    {taken[entry]}")
            if others := near.get(entry.id) if entry in new else None:
                yield one_line(f"    On the same subject: {', '.join(map(_named, others))}.{hint}")
                hint = ""
        if removed := [entry.id for verb, entry in changes[_MOST_NAMED:] if verb == REMOVED]:
            yield f"  {REMOVED} {some(removed, len(removed))}."
        if rest := Counter(verb.lower() for verb, _ in changes[_MOST_NAMED:] if verb != REMOVED):
            yield f"  And {rest.total():,} more: {', '.join(f'{number:,} {verb}' for verb, number in rest.items())}."

    def _was(self, entry: Entry) -> str:
        return f" It was {old.id}." if (old := self._earlier.get(entry)) and old.id != entry.id else ""

    def _taken_ids(self, added: list[Entry]) -> dict[Entry, str]:
        """Word each clash of a new entry's id with another's, here or on the default branch as last fetched."""
        job, git = self._job, self._job.workspace.git
        branch = git.default_branch() if git and added else None
        is_ahead = git and branch and git.maybe("merge-base", "--is-ancestor", branch, "HEAD") is None
        theirs = CommittedLog(job, branch).entries if branch and is_ahead else []
        taken, used = {}, [entry.written_id for entry in (*job.charter.entries, *theirs)]
        twins = _paired(theirs, job.charter.entries, job.target.path, by_id=False)
        for entry in added:
            key = key_of(entry.written_id) or entry.written_id
            others = [*(e for e in job.charter.entries if e.written_id != entry.id), *theirs]  # not one that gave way
            namesakes = [other for other in others if (key_of(other.written_id) or other.written_id) == key]
            # Its twin on the default branch is the same record, which came by a squashed merge or a cherry-pick.
            if rival := next((e for e in namesakes if e not in (entry, twins.get(entry))), None):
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


def _paired(before: list[Entry], now: list[Entry], path: str, *, by_id: bool = True) -> dict[Entry, Entry]:
    """Find the earlier version of each entry, by the surest sign first."""
    crowded = {path} | {name for side in (before, now) for name, n in Counter(e.source for e in side).items() if n > 1}
    signs: list[Callable[[Entry], object]] = [
        lambda entry: (entry.id, entry.title),
        lambda entry: entry.source not in crowded and entry.source,
        lambda entry: entry.title,
        lambda entry: by_id and entry.id,
    ]
    pairs: dict[Entry, Entry] = {}
    for sign in signs:
        used = set(pairs.values())
        left = {key: old for old in before if old not in used and (key := sign(old))}
        pairs |= {new: left.pop(key) for new in now if new not in pairs and (key := sign(new)) in left}
    used = set(pairs.values())
    for old in [old for old in before if not (old.written_id or old in used)][:_MOST_NAMED]:
        alike = {new: _overlap(old, new) for new in now if not (new.written_id or new in pairs)}
        if alike and alike[best := max(alike, key=alike.__getitem__)] > _SAME_RULE:
            pairs[best] = old
    return pairs


def _overlap(old: Entry, new: Entry) -> float:
    ours, theirs = (set(re.findall(r"\w+", entry.text.casefold())) for entry in (old, new))
    return len(ours & theirs) / (len(ours | theirs) or 1)


def binding(entries: list[Entry], elsewhere: Collection[tuple[str, str]]) -> list[Entry]:
    return [entry for entry in entries if entry.status in _BINDING and (entry.id, entry.title) not in elsewhere]


def _verb(old: Entry | None, new: Entry) -> str:
    if not old:
        return ADDED
    if old.status is Status.ACCEPTED != new.status or (old.status in _BINDING and new.status not in _BINDING):
        return ENDED
    if old.status != new.status:
        return {Status.ACCEPTED: ACCEPTED, Status.REJECTED: "Rejected"}.get(new.status, "Changed")
    if set(new.amended_by) - set(old.amended_by):
        return "Amended"
    if old.text != new.text and entry_hash(old) != entry_hash(new):
        return REWORDED
    return "Renumbered" if new.written_id and old.id != new.id else ""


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

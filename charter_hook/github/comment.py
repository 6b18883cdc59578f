"""Keep one comment on a pull request, with the summary's changes and the rules that govern its files."""

from __future__ import annotations

import os
import shutil
import zlib
from collections.abc import Iterator, Sequence
from tempfile import TemporaryDirectory

from charter_hook.charter import filenames
from charter_hook.files import as_text
from charter_hook.github.api import Api
from charter_hook.github.check_report import Outcome
from charter_hook.github.checkout import merged_into
from charter_hook.github.clone import Clone
from charter_hook.github.inputs import Secrets, Trigger
from charter_hook.github.markdown import block, code, document
from charter_hook.lookup.finder import Lookup
from charter_hook.lookup.for_change import files_by_rule, rules_by_file
from charter_hook.lookup.match import CITED, DECLARED, MENTIONED, Match
from charter_hook.repo.changes import MODIFIED, ChangedFile
from charter_hook.repo.discovery import named_charters
from charter_hook.repo.workspace import Workspace
from charter_hook.summary.frame import ids_in, is_generated_summary, items_in
from charter_hook.terminal import counted, some

_MOST_SUMMARIES, _MOST_FILES, _MOST_DECISIONS = 50, 10_000, 30
_REASONS = {DECLARED: "Declared for", CITED: "Cited in", MENTIONED: "Mentions"}
_LARGEST = 60_000  # GitHub takes 65,536 characters
_MOST_LISTED = 3000
_LIST_IS_CUT = (
    f"GitHub lists only {_MOST_LISTED:,} files, and any more went unexamined. A runner with git sees past that."
)
_NOTHING = "This pull request changes no summary, and no decision is known to govern its files."


def briefing(api: Api, event: Trigger, secrets: Secrets, outcome: Outcome, paths: Sequence[str]) -> list[str]:
    merge_base = api.merge_base(event.base, event.head)
    has_git = shutil.which("git")  # actions/checkout works without it
    files = _changed_files(event, secrets, merge_base) if has_git else _listed_files(api, event)
    workspace, typed = Workspace(start=outcome.root), [os.path.join(outcome.root, path) for path in paths]
    # Our own commit came after the event.
    touched = {path: path for path in outcome.files} | {file.path: file.old_path or file.path for file in files}
    ours = {target.summary for target in named_charters(workspace, typed)}
    removed = {path for path in touched if path.endswith(filenames.SUMMARY) and not (paths or workspace.tree.has(path))}
    summaries = sorted((ours | removed).intersection(touched))[:_MOST_SUMMARIES]
    base = merged_into(workspace, event) or merge_base
    parts = [part for path in summaries for part in _moves(workspace, path, api.file(touched[path], base))]
    if not has_git and len(files) >= _MOST_LISTED:
        parts.insert(0, _LIST_IS_CUT)
    return [*parts, *_governing(workspace, Lookup(workspace, typed), files)]


def _listed_files(api: Api, event: Trigger) -> list[ChangedFile]:
    listed = api.pages(f"pulls/{event.number}/files")
    return [ChangedFile(file["filename"], MODIFIED, file.get("previous_filename")) for file in listed]


def _changed_files(event: Trigger, secrets: Secrets, merge_base: str) -> list[ChangedFile]:
    """Read the pull request's changes.

    The checkout is usually too shallow for that, so fetch both ends into a clone.
    """
    with TemporaryDirectory(dir=os.environ.get("RUNNER_TEMP"), ignore_cleanup_errors=True) as scratch:
        return Clone(scratch, event, secrets).changed_files(merge_base, event.head)


def _rules(summary: str) -> dict[str, str]:
    """Return the text of each item of a summary, by its id."""
    items = items_in(summary) if is_generated_summary(summary) else []
    return {id_: item.removeprefix("- ") for item in items for id_ in ids_in(item)[:1]}


def _moves(workspace: Workspace, path: str, old: str) -> Iterator[str]:
    before, after = _rules(old), _rules(as_text(workspace.tree.read(path)) or "")
    groups = {
        "Entered": [("+", text) for id_, text in after.items() if id_ not in before],
        "Left": [("-", text) for id_, text in before.items() if id_ not in after],
        "Changed": [
            side
            for id_, text in after.items()
            if before.get(id_, text) != text
            for side in (("-", before[id_]), ("+", text))
        ],
    }
    if any(groups.values()):
        yield f"### Rules in {code(path)}"
    for title, rules in groups.items():
        if lines := [f"{sign} {line}" for sign, text in rules for line in text.split("\n")]:
            yield f"{title}:\n\n" + block("\n".join(lines), "diff", 6000)


def _governing(workspace: Workspace, lookup: Lookup, files: Sequence[ChangedFile]) -> Iterator[str]:
    if ordered := files_by_rule(rules_by_file(workspace, lookup, files[:_MOST_FILES])):
        yield "### Decisions that govern the changed files"
    for hits in ordered[:_MOST_DECISIONS]:
        yield _decision(hits)
    if rest := ordered[_MOST_DECISIONS:]:
        yield f"And {code(some([hits[0][0].id for hits in rest], 50), 1000)}: `charter-hook for --base REF` has them."
    if skipped := files[_MOST_FILES:]:
        yield f"The last {counted(len(skipped), 'file')} went unexamined."


def _decision(hits: Sequence[tuple[Match, str]]) -> str:
    match, files = hits[0][0], dict[str, list[str]]()
    for each, path in hits:
        reason = _REASONS.get(each.reason, "May bear on")
        if older := each.replaces or each.amends:
            reason = f"{'Replaces' if each.replaces else 'Amends'} {code(older)}: {reason.lower()}"
        files.setdefault(reason, []).append(code(path))
    status = "" if match.status == "accepted" else f" ({match.status})"
    reasons = " ".join(f"{reason} {some(paths, 5)}." for reason, paths in files.items())
    lead = f"{code(match.id)}{status}, at {code(f'{match.source}:{match.line}')}. {reasons}"
    return f"{lead}\n\n{block(match.text.removeprefix('- '), most=3000)}"


def marker_for(paths: Sequence[str]) -> str:
    """Build the hidden marker by which we find our comment. Two jobs for different charters each get their own."""
    return f"<!-- charter-hook {zlib.crc32(ascii(sorted(paths)).encode()):08x} -->"


def keep_comment(api: Api, number: int, paths: Sequence[str], parts: Sequence[str], *, is_news: bool = True) -> str:
    """Write or update the comment, and return its URL. Unless `is_news`, only an existing one is updated."""
    marker = marker_for(paths)
    body = document([marker, "## charter-hook", *(parts or [_NOTHING])], _LARGEST).strip()
    login = api.login()
    for comment in api.pages(f"issues/{number}/comments"):
        author = (comment.get("user") or {}).get("login")
        # Anybody can paste the marker, and the token could edit their comment.
        if author in (login, f"{login}[bot]") and (comment.get("body") or "").startswith(marker):
            if comment["body"] != body:
                api.call("PATCH", f"issues/comments/{int(comment['id'])}", {"body": body})
            return str(comment["html_url"])
    return str(api.call("POST", f"issues/{number}/comments", {"body": body})["html_url"]) if is_news else ""

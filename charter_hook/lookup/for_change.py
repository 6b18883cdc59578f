"""Find the decisions that govern the files of a git change, such as the staged files or a branch."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from charter_hook.agents.instruction_files import FilesOnDisk
from charter_hook.agents.known import all_block_files, known_agents
from charter_hook.charter.filenames import is_generated
from charter_hook.lookup.finder import Lookup
from charter_hook.lookup.match import CITED, DECLARED, MENTIONED, SIMILAR, Match
from charter_hook.lookup.query import Query, file_query
from charter_hook.repo.changed_or_moved import touched_stems
from charter_hook.repo.changes import DELETED, ChangedFile
from charter_hook.repo.source import MOST_BYTES
from charter_hook.repo.workspace import Workspace

_STRONGEST_FIRST = (DECLARED, CITED, MENTIONED, SIMILAR)


def rules_by_file(
    workspace: Workspace, lookup: Lookup, files: Sequence[ChangedFile], limit: int | None = None
) -> dict[str, list[Match]]:
    """Return the rules for each changed file. A file moved away from a declared rule is also listed by its old path."""
    found = {}
    for file in governed(workspace, lookup, files):
        found[file.path] = lookup.find(change_query(workspace.root, file), limit=limit)
        if file.old_path:
            kept = set(map(_key, found[file.path]))
            before = lookup.find(file_query(workspace.root, file.old_path), limit=limit)
            if left := [match for match in before if match.reason == DECLARED and _key(match) not in kept]:
                found[file.old_path] = left
    return found


def change_query(root: str, file: ChangedFile) -> Query:
    """Build the query for a changed file from its added lines or, if there are none, its removed lines."""
    text = "\n".join(line.text for line in file.added or file.removed)
    return file_query(root, file.path, added=text[:MOST_BYTES])


def governed(workspace: Workspace, lookup: Lookup, files: Sequence[ChangedFile]) -> Iterator[ChangedFile]:
    """Yield the changed files that rules can apply to.

    Skip charters, summaries and agents' files, which name every rule.
    """
    # `lookup` may have been asked about only some of the charters.
    charters = (path for each in (lookup, Lookup(workspace)) for path, _ in each.index.charters)
    hooks = (agent.settings for agent in known_agents().values() if "charter-hook" in agent.settings)  # ours alone
    own = tuple(f"{path}/" for path in (*charters, *hooks, *all_block_files(FilesOnDisk(workspace))))
    for file in files:
        was_charter = file.status == DELETED and touched_stems(workspace, [file.path])
        if not (was_charter or is_generated(file.path) or f"{file.path}/".startswith(own)):
            yield file


def files_by_rule(found: Mapping[str, Sequence[Match]]) -> list[list[tuple[Match, str]]]:
    """Regroup matches from by-file to by-rule.

    The rules, and the files of each, come with the strongest reason first.
    """
    hits = [(rank, match, path) for path, matches in found.items() for rank, match in enumerate(matches)]
    rules: dict[tuple[str, str], list[tuple[Match, str]]] = {}
    for _, match, path in sorted(hits, key=lambda hit: (_STRONGEST_FIRST.index(hit[1].reason), hit[0])):
        rules.setdefault(_key(match), []).append((match, path))
    return list(rules.values())


def _key(match: Match) -> tuple[str, str]:
    return match.charter, match.id

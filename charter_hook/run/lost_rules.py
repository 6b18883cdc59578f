"""Warn a committer of rules that will stop reaching agents: charters that are deleted, and globs left with no file."""

from __future__ import annotations

import os

from charter_hook.cache import BUILD
from charter_hook.errors import CharterError
from charter_hook.repo.discovery import all_charters, binding_charters
from charter_hook.repo.globs import matching
from charter_hook.repo.targets import Target
from charter_hook.repo.trees import CommitTree, StagedTree
from charter_hook.repo.workspace import Workspace
from charter_hook.terminal import one_line, some

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterator, Sequence

    from charter_hook.lookup.declared import Declared


def deleted_charters(
    workspace: Workspace, told: Collection[tuple[str, str]], covers: Callable[[str], bool]
) -> Iterator[str]:
    """Name the binding entries of each charter that the commit deletes, but for the ids and titles in `told`."""
    from charter_hook.job import read_target
    from charter_hook.run.changed_entries import binding

    try:
        head = Workspace(git=workspace.git, commit=CommitTree(workspace.git, "HEAD")) if workspace.git else workspace
        staged = {target.path for target in all_charters(workspace)}
        for target in (target for target in all_charters(head) if covers(target.stem) and target.path not in staged):
            if ids := [entry.id for entry in binding(read_target(head, target).entries, told)]:
                yield f"Removed {some(ids, len(ids))}, with {one_line(target.path)}."
    except CharterError:  # the last commit's settings or charter can't be read, which this one may be mending
        return


def emptied_globs(workspace: Workspace, changed: Sequence[str]) -> Iterator[str]:
    """Name each declared glob whose last file this commit moves or deletes."""
    gone = [path for path in changed if not os.path.lexists(os.path.join(workspace.root, path))]
    if not (gone and isinstance(tree := workspace.tree, StagedTree)):
        return
    try:
        declared = [each for target in binding_charters(workspace) for each in _declared(workspace, tree, target)]
    except CharterError:  # a commit that touches no charter is not the place to report it
        return
    for glob, needle, pattern, id_, source, line in declared:
        if (last := next(matching(needle, pattern, gone), None)) and not any(matching(needle, pattern, tree.objects)):
            new = dict(tree.git.renamed()).get(last)
            fate = f"moves {last} to {new}" if new else f"deletes {last}"
            yield one_line(
                f"{source}:{line}: {id_} applies to `{glob}`, which now matches no file: this commit {fate}."
            )


def _declared(workspace: Workspace, tree: StagedTree, target: Target) -> list[Declared]:
    """Return a charter's globs from the cache, so that only the first such commit waits for it to be read."""
    blobs = [tree.objects.get(path) for path in (target.path, *tree.under(target.path))]
    key = BUILD, workspace.settings.values, blobs
    declared: list[Declared] | None = workspace.cache.get("declared", target.path, key)
    if declared is None:
        from contextlib import suppress

        from charter_hook.job import read_target
        from charter_hook.lookup.declared import declared_globs

        declared = []
        with suppress(CharterError):
            declared += declared_globs(workspace, target, read_target(workspace, target))
        workspace.cache.put("declared", target.path, declared, key)
    return declared

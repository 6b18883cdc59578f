"""Write generated files to the work tree, and back up anything that a person wrote in them."""

from __future__ import annotations

import os
import zlib

from charter_hook.agents.block_contents import StaleBlock
from charter_hook.agents.marked_block import block_on_disk, untangled, with_block
from charter_hook.charter import filenames
from charter_hook.errors import CharterError
from charter_hook.files import as_text, patiently, read_bytes, unlinked_path, write_atomically
from charter_hook.job import refuse_foreign
from charter_hook.ranking.lock import CONFLICT_MARKERS
from charter_hook.repo.git import Git
from charter_hook.repo.trees import CommitTree
from charter_hook.repo.workspace import Workspace
from charter_hook.terminal import one_line, warn


def back_up(workspace: Workspace, path: str, content: bytes) -> str:
    """Keep a copy of a person's text that is about to be replaced, and return where."""
    mark = f"{zlib.crc32(content):08x}"
    copy = os.path.join(workspace.root, f"{path}.{mark}.bak")
    if workspace.git:
        copy = os.path.join(workspace.git.directory, "charter-hook-backups", f"{mark}-{os.path.basename(path)}")
    write_atomically(copy, content)
    return copy


class Saver:
    """Save the files of a run by hand. The git hook's savers are in `save_to_commit`."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace

    def on_disk(self, path: str) -> str | None:
        full = unlinked_path(self.workspace.root, path)
        if os.path.isdir(full):
            raise CharterError("a folder is in the way", "Move it, then run `charter-hook run`.", path=path)
        return as_text(read_bytes(full))

    def check(self, path: str) -> None:
        """Raise now, before a model is paid, whatever would keep us from writing the file."""
        refuse_foreign(path, self.on_disk(path))

    def save(self, path: str, text: str | None, charter: str | None = None) -> None:
        """Write the file or, given no text, remove it."""
        if (old := self.on_disk(path)) == text:
            return
        refuse_foreign(path, old)
        if old is not None and path.endswith(filenames.SUMMARY):
            self.keep_hand_edits(path, old, text or "")
        full, git = os.path.join(self.workspace.root, path), self.workspace.git
        if text is None:
            patiently(os.unlink, full)
        else:
            write_atomically(full, text.encode(), git.directory if git else None)
            self.workspace.records.put("written", path, text)
            self.workspace.cache.put("written by name", os.path.basename(path), text)

    def save_copy(self, stale: StaleBlock) -> None:
        """Renew the block in an agent's file, and leave the rest of that file as it is on disk."""
        path, git = stale.path, self.workspace.git
        content = untangled(read_bytes(full := unlinked_path(self.workspace.root, path)), path)
        if not (block := block_on_disk(content, path)) or block.kind != stale.new.kind:
            return
        if (renewed := with_block(content, path, block._replace(body=stale.new.body))) != content:
            self.keep_hand_edits(path, block.body, stale.new.body)
            write_atomically(full, renewed, git.directory if git else None)
            self.workspace.records.put("written", path, stale.new.body)

    def finish(self) -> bool:
        """Say what the user must still do, such as stage a file, and return False if their commit has to stop."""
        return True

    def keep_hand_edits(self, path: str, old: str, new: str) -> None:
        """Back up generated text that a person has edited, before it is replaced."""
        git, written = self.workspace.git, self.workspace.records.get("written", path)
        if old == written:
            return
        strange = {line for line in old.split("\n") if not line.startswith(CONFLICT_MARKERS)}
        strange -= {*new.split("\n"), *(written or "").split("\n")}
        for revision in ("HEAD", "MERGE_HEAD", "REBASE_HEAD", "CHERRY_PICK_HEAD"):
            strange -= set((as_text(git.committed(revision, path)) or "").split("\n")) if git and strange else set()
        if git and strange and path.endswith(filenames.SUMMARY):
            strange -= self._lines_before_move(git, path)
        if strange:
            copy = back_up(self.workspace, path, old.encode())
            warn(one_line(f"{path} had edits that are in no commit. Rules belong in the charter; a copy is at {copy}."))

    def _lines_before_move(self, git: Git, path: str) -> set[str]:
        """Return the lines of summaries that were generated under another path.

        They moved with a charter, and are no hand edit.
        """
        head, on_disk = CommitTree(git, "HEAD"), self.workspace.work_tree
        gone = (old for old in head.paths() if old.endswith(filenames.SUMMARY) and not on_disk.has(old))
        texts = [as_text(head.read(old)) for old in gone]
        texts.append(self.workspace.cache.get("written by name", os.path.basename(path)))
        return {line for text in texts if text for line in text.split("\n")}

"""Account for each changed file: it is read whole, or is one of ours, or is left out with a reason.

A file may be left out of a whole audit only for a reason that held before the change. Otherwise a change could hide a
breach by marking its file as generated.
"""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import chardet

from charter_hook.audit.change import Change, in_empty_folder
from charter_hook.charter.filenames import is_generated, may_hold_copy
from charter_hook.files import as_text, read_bytes, unlinked_path
from charter_hook.job import is_ours
from charter_hook.repo.changes import ADDED, DELETED, RENAMED, ChangedFile, hunks_between
from charter_hook.repo.snapshot import LARGEST_TEXT
from charter_hook.repo.trees import CommitTree

BINARY, IGNORED, SECRET, GENERATED = "binary or very large", "ignored by git", "may hold secrets", "generated"
PRIVATE, MOVED = "marked -diff", "only renamed"

_DATA = r"(?:\.(?:json|ya?ml|toml|ini|cfg|conf|xml|properties|txt|csv|enc|plist))"
_SECRET_PATH = re.compile(
    rf"""(?ix) (?:.*/)? (?:
        \.env(?:rc)? (?:[._-].*)? | .*\.env(?:\.(?:local|dev\w*|test|staging|prod\w*))? | \.dev\.vars
      | env\.(?:local|dev|development|staging|prod|production) | \.flaskenv | local_settings\.py
      | .*\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|keytab|kdbx|gpg|asc|ovpn|secrets?|tfvars(?:\.json)?|tfstate(?:\..*)?)
      | id_(?:rsa|dsa|ecdsa|ed25519)[^/.]* | [._]netrc
      | \.(?:npmrc|pypirc|pgpass|htpasswd|git-credentials|dockercfg|s3cfg|boto|my\.cnf|vault-token|terraformrc)
      | [^/]*(?:secrets?|credentials?|passwords?|service[-_]?account|api[-_]?keys?|kubeconfig)(?:[._-][^/]*)?{_DATA}
      | \.?(?:secrets?|credentials|kubeconfig) | (?:auth|token)\.json | wp-config\.php | local\.settings\.json
      | \.(?:ssh|aws|gnupg|kube|docker|secrets?)/.* | secrets/(?:.*/)?[^/.]*{_DATA}?
    )""",
    re.DOTALL,
)
_BACKUP_ENDING = re.compile(r"(?i)(?:~|\.(?:bak|backup|old|orig|save))+$")
# What they record shows in the manifest beside them, in a thousandth of the lines.
_LOCK_FILE = re.compile(
    r"(?:.*/)?(?:.+\.lock(?:file)?|(?:package|pnpm|flake|uv|deno|packages|\.terraform)[.-]lock\.(?:json|yaml|hcl)"
    r"|npm-shrinkwrap\.json|go\.(?:work\.)?sum|Package\.resolved)"
)
_MINIFIED_NAME = re.compile(r".*\.(?:min\.(?:js|css)|(?:js|css)\.map)")
_MINIFIED_LINE = 500  # characters; a file with no line this long was not minified, whatever its name
_CODE = re.compile(r".*\.(?:py|rb|php|pl|lua|go|rs|java|kt|scala|swift|cs|c|cc|cpp|h|[cm]?[jt]sx?|sh|bash|ps1|sql)")
_OUR_BLOCK = re.compile(rb"(?ms)^<!-- charter-hook:begin .*?^<!-- charter-hook:end -->")
_SNIFFED = 200_000  # bytes by which text is told from binary


@dataclass
class Files:
    to_read: list[ChangedFile] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)  # the reason, by path
    hidden: list[str] = field(default_factory=list)  # those of `left_out` that make the audit not whole

    def leave_out(self, path: str, why: str, *, held_before: bool) -> None:
        self.left_out[path] = why
        self.hidden += [] if held_before else [path]


def sort_files(change: Change, records: Collection[str]) -> Files:
    """Choose the files to send. `records` are the charters' own files, which are rules and not code."""
    changed = [file for file in change.files if file.path not in records and not _is_ours(change, file)]
    names = [*(name for file in changed for name in (file.path, file.old_path) if name), *change.too_large]
    before, after = _marks(change, change.old, names), _marks(change, change.new, names)
    files = Files()
    for file in changed:
        former = file.old_path or file.path
        if why := before.get(former):
            files.leave_out(file.path, why, held_before=True)
        elif why := before.get(file.path) or after.get(file.path) or after.get(former):
            files.leave_out(file.path, why, held_before=False)
        elif _is_secret(former) or _is_secret(file.path):
            is_new_code = file.status == ADDED and bool(_CODE.fullmatch(file.path))
            files.leave_out(file.path, SECRET, held_before=_is_secret(former) and not is_new_code)
        elif _is_generated(file):
            files.leave_out(file.path, GENERATED, held_before=True)
        elif file.binary:
            _add_if_text(change, file, files)
        elif file.hunks:
            files.to_read += _without_our_block(change, file)
        elif file.status == RENAMED:
            files.leave_out(file.path, MOVED, held_before=True)
    for path in change.too_large:
        is_text = _encoding(read_bytes(os.path.join(change.git.root, path), _SNIFFED) or b"")
        files.leave_out(path, before.get(path, BINARY), held_before=path in before or not is_text)
    return files


def _is_ours(change: Change, file: ChangedFile) -> bool:
    """Recognise a summary or a lock by its header. Its name alone is no proof."""
    tree = change.old if file.status == DELETED else change.new
    return is_generated(file.path) and is_ours(file.path, as_text(change.content(tree, file.path)) or "")


def _marks(change: Change, tree: CommitTree, paths: Sequence[str]) -> dict[str, str]:
    """Return the reason for each path that the tree's own `.gitattributes` or `.gitignore` files keep private."""
    folders = {path[: at + 1] for path in paths for at, sign in enumerate(path) if sign == "/"} | {""}
    settings = [
        own for folder in folders for name in (".gitattributes", ".gitignore") if tree.has(own := folder + name)
    ]
    with in_empty_folder(change.git) as git:
        for path in settings:
            (copy := Path(unlinked_path(os.path.realpath(git.root), path))).parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(change.content(tree, path))
        generated, diffs, filters = (git.attribute(name, paths) for name in ("linguist-generated", "diff", "filter"))
        return {
            **{path: GENERATED for path, value in generated.items() if value in ("set", "true")},
            **{path: PRIVATE for path, value in diffs.items() if value == "unset"},
            **dict.fromkeys(git.ignored(paths), IGNORED),
            **{path: SECRET for path, value in filters.items() if "crypt" in value},
            **{path: BINARY for path, value in filters.items() if value == "lfs"},
        }


def _is_secret(name: str) -> bool:
    return bool(_SECRET_PATH.fullmatch(name) or _SECRET_PATH.fullmatch(_BACKUP_ENDING.sub("", name)))


def _is_generated(file: ChangedFile) -> bool:
    """Recognise a lock file or a minified one. A script named `deploy.lock` is neither."""
    lines = [line for hunk in file.hunks for line in hunk]
    if _MINIFIED_NAME.fullmatch(file.old_path or file.path):
        return file.binary or any(len(line.text) > _MINIFIED_LINE for line in lines)
    is_script = any(line.new == 1 and line.text.startswith("#!") for line in lines)
    return bool(_LOCK_FILE.fullmatch(file.old_path or file.path)) and not is_script


def _add_if_text(change: Change, file: ChangedFile, files: Files) -> None:
    """Compare a file that git takes for binary, if it is text after all: UTF-16, or with a stray zero byte."""
    contents = change.content(change.old, file.old_path or file.path), change.content(change.new, file.path)
    old, new = encodings = [_encoding(content) for content in contents]
    if new and max(map(len, contents)) <= LARGEST_TEXT and (old or file.status != DELETED):
        texts = (
            content.decode(name, "replace") if name else "" for content, name in zip(contents, encodings, strict=True)
        )
        if hunks := hunks_between(*texts):
            files.to_read.append(replace(file, binary=False, hunks=hunks))
        return
    was_text = old and contents[0] and len(contents[0]) <= LARGEST_TEXT
    is_new_text = file.status == ADDED and (new or _CODE.fullmatch(file.path))
    files.leave_out(file.path, BINARY, held_before=not (was_text or is_new_text))


def _encoding(content: bytes) -> str | None:
    """Return the encoding of a text, or None for a binary file."""
    return chardet.detect(content[:_SNIFFED])["encoding"] if content else "utf-8"


def _without_our_block(change: Change, file: ChangedFile) -> Iterator[ChangedFile]:
    """Leave out the copy of the summaries in a file such as AGENTS.md, which would resemble every rule."""
    if may_hold_copy(file.path):
        old, new = (_block_lines(change.content(*side)) for side in ((change.old, file.path), (change.new, file.path)))
        file = file.keeping(lambda line: line.old not in old and line.new not in new)
    if file.hunks:
        yield file


def _block_lines(content: bytes) -> range:
    if not (block := _OUR_BLOCK.search(content)):
        return range(0)
    return range(content.count(b"\n", 0, block.start()) + 1, content.count(b"\n", 0, block.end()) + 2)

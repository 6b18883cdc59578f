"""The files of a change that no model is shown, and why."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence

from charter_hook.repo.changes import ADDED, DELETED, RENAMED, ChangedFile
from charter_hook.repo.git import Git

BINARY, IGNORED, SECRET, GENERATED = "binary or very large", "ignored by git", "may hold secrets", "generated"
MOVED = "only renamed"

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
_PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z ]*PRIVATE KEY")
# What they record shows in the manifest beside them, in a thousandth of the lines.
_GENERATED_NAME = re.compile(
    r"(?:.*/)?(?:.*[.-]lock(?:file|\.json|\.yaml|\.hcl)?|go\.sum|.*\.min\.(?:js|css)|.*\.(?:js|css)\.map)"
)


def withheld(git: Git, files: Sequence[ChangedFile]) -> dict[str, str]:
    """The reason for each such path. A file that was renamed is judged by both its names."""
    names = [name for file in files for name in (file.path, file.old_path) if name]
    asked = {name: _up_to_link(git.root, name) for name in names}
    ignored = git.ignored(list(asked.values()))
    filters, diffs, marked = (git.attribute(name, names) for name in ("filter", "diff", "linguist-generated"))
    reasons = {}
    for file in files:
        own = [name for name in (file.path, file.old_path) if name]
        is_secret = any(_is_secret(name) or "crypt" in filters.get(name, "") for name in own)
        if is_secret or any(_PRIVATE_KEY.search(line.text) for hunk in file.hunks for line in hunk):
            reasons[file.path] = SECRET
        elif any(asked[name] in ignored for name in own):
            reasons[file.path] = IGNORED
        elif file.binary or any(diffs.get(name) == "unset" for name in own):  # git compares no untracked file
            reasons[file.path] = BINARY
        elif _GENERATED_NAME.fullmatch(file.path) or marked.get(file.path) in ("set", "true"):
            reasons[file.path] = GENERATED
        elif file.status == RENAMED and not file.hunks:
            reasons[file.path] = MOVED
    # Until it is staged, a file that was moved is one that is gone and one that is new.
    gone = {_text(file): reasons[file.path] for file in files if file.status == DELETED and file.path in reasons}
    moved = (file for file in files if gone and file.status == ADDED and file.hunks)
    return {file.path: why for file in moved if (why := gone.get(_text(file)))} | reasons


def _is_secret(name: str) -> bool:
    return bool(_SECRET_PATH.fullmatch(name) or _SECRET_PATH.fullmatch(_BACKUP_ENDING.sub("", name)))


def _up_to_link(root: str, name: str) -> str:
    """Git refuses to say whether a path is ignored once its folder has become a link."""
    folders = (name[:at] for at, sign in enumerate(name) if sign == "/")
    return next((folder for folder in folders if os.path.islink(os.path.join(root, folder))), name)


def _text(file: ChangedFile) -> str:
    return "\n".join(line.text for hunk in file.hunks for line in hunk)

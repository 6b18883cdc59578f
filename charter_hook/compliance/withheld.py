"""The files of a change that no model is shown, and why."""

from __future__ import annotations

import re
from collections.abc import Sequence

from charter_hook.repo.changes import ChangedFile
from charter_hook.repo.git import Git

BINARY, IGNORED, SECRET, GENERATED = "binary or very large", "ignored by git", "may hold secrets", "generated"

_DATA = r"(?:\.(?:json|ya?ml|toml|ini|cfg|conf|xml|properties|txt|csv|enc|plist))"
_SECRET_PATH = re.compile(
    rf"""(?ix) (?:.*/)? (?:
        \.env(?:rc)? (?:[._-].*)? | .*\.env(?:\.(?:local|dev\w*|test|staging|prod\w*))? | \.dev\.vars
      | .*\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|keytab|kdbx|gpg|asc|ovpn|secrets?|tfvars(?:\.json)?|tfstate(?:\..*)?)
      | id_(?:rsa|dsa|ecdsa|ed25519)[^/.]* | [._]netrc
      | \.(?:npmrc|pypirc|pgpass|htpasswd|git-credentials|dockercfg|s3cfg)
      | [^/]*(?:secrets?|credentials?|passwords?|service[-_]?account|api[-_]?keys?)(?:[._-][^/]*)?{_DATA}
      | \.?(?:secrets?|credentials|kubeconfig) | auth\.json | wp-config\.php | local\.settings\.json
      | \.(?:ssh|aws|gnupg|kube|docker|secrets?)/.* | secrets/(?:.*/)?[^/.]*{_DATA}?
    )""",
    re.DOTALL,
)
_PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z ]*PRIVATE KEY")
# What they record shows in the manifest beside them, in a thousandth of the lines.
_GENERATED_NAME = re.compile(
    r"(?:.*/)?(?:.*[.-]lock(?:file|\.json|\.yaml|\.hcl)?|go\.sum|.*\.min\.(?:js|css)|.*\.(?:js|css)\.map)"
)


def withheld(git: Git, files: Sequence[ChangedFile]) -> dict[str, str]:
    """The reason for each such path. A file that was renamed is judged by both its names."""
    names = [name for file in files for name in (file.path, file.old_path) if name]
    ignored, filters = git.ignored(names), git.attribute("filter", names)
    marked = git.attribute("linguist-generated", names)
    reasons = {}
    for file in files:
        own = [name for name in (file.path, file.old_path) if name]
        is_secret = any(_SECRET_PATH.fullmatch(name) or "crypt" in filters.get(name, "") for name in own)
        if is_secret or any(_PRIVATE_KEY.search(line.text) for hunk in file.hunks for line in hunk):
            reasons[file.path] = SECRET
        elif ignored.intersection(own):
            reasons[file.path] = IGNORED
        elif file.binary:
            reasons[file.path] = BINARY
        elif _GENERATED_NAME.fullmatch(file.path) or marked.get(file.path) in ("set", "true"):
            reasons[file.path] = GENERATED
    return reasons

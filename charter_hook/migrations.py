"""Recognise what earlier releases wrote into users' files, so that `init` can renew it and `init --undo` remove it."""

import re

# The hook commands that 0.1.0 and 0.2.0 wired for every agent.
RELEASED_HOOK_COMMAND = re.compile(
    r"if command -v charter-hook >/dev/null 2>&1; then charter-hook hook; "
    r"else cat >/dev/null 2>&1(; echo '[^']*')?; fi; exit 0"
    r"|charter-hook hook ; exit 0"
)
# The first line of the git hooks that earlier releases created.
RELEASED_SHEBANG = b"#!/bin/sh\n"

"""Where this copy of charter-hook is, for callers whose PATH lacks it."""

from __future__ import annotations

import os
import shutil
import sys
import sysconfig


def own_program() -> str | None:
    if os.path.basename(sys.argv[0]).startswith("charter-hook") and os.path.isfile(sys.argv[0]):
        return os.path.abspath(sys.argv[0])
    return shutil.which("charter-hook", path=sysconfig.get_path("scripts")) or shutil.which("charter-hook")


def program_to_type() -> str:
    """pre-commit and prek keep their copy in an environment that is on PATH only while the hook runs."""
    is_private = os.path.basename(sys.prefix).startswith(("py_env", "python-"))
    return (is_private and own_program()) or "charter-hook"

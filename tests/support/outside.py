"""Outside programs: the copies that a script in .ci/ installed into .tools, and a way to run them sealed."""

import functools
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

TOOLS = Path(__file__).parents[2] / ".tools"
# Read on import, while pytest collects: by the time a test runs, its environment has been cleared.
REQUIRED = os.environ.get("CHARTER_HOOK_TEST_ALL") == "1"

# Sets the UP flag on `lo` through SIOCSIFFLAGS, which needs no iproute2, and becomes the command.
_LOOPBACK_UP = (
    "import fcntl, os, socket, struct, sys;"
    "fcntl.ioctl(socket.socket(), 0x8914, struct.pack('16sH14x', b'lo', 0x41));"
    "os.execvp(sys.argv[1], sys.argv[1:])"
)


def missing(reason):
    """Skip the test, or fail it where everything must run."""
    if REQUIRED:
        pytest.fail(f"{reason} (CHARTER_HOOK_TEST_ALL=1 forbids skipping)", pytrace=False)
    pytest.skip(reason)


def program(name):
    """The path of a program in .tools/bin. A copy on PATH is never used: it may hold somebody's login."""
    found = shutil.which(str(TOOLS / "bin" / name))
    if found is None:
        missing(f"{name} is not in .tools/bin; run its install script in .ci/")
    return Path(found)


def sealed(*command):
    """The command, in a network namespace with only a loopback where the system allows one.

    That loopback is its own, so the command must start its servers itself.
    """
    return [*_namespace(), *map(str, command)]


@functools.cache
def _namespace():
    unshare = shutil.which("unshare")
    if unshare is None:
        return ()
    prefix = (unshare, "-n" if os.getuid() == 0 else "-rn", sys.executable, "-c", _LOOPBACK_UP)
    trial = subprocess.run([*prefix, sys.executable, "-c", ""], capture_output=True, timeout=30)
    return prefix if trial.returncode == 0 else ()

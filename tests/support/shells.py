"""The real shells, run sealed."""

import os
import shlex
import shutil
import subprocess

from support.outside import program, sealed

_OFFLINE = {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}


def in_shell(repo, name, script):
    # PowerShell's launcher looks for the program beside itself.
    shell = shutil.which(name) if name in ("sh", "bash") else program(name).resolve()
    return repo.call(*sealed(shell, "-c", script), env=os.environ | _OFFLINE)


def system_line(words):
    """For the shell that runs a model's command: cmd.exe on Windows. What we print there is for PowerShell."""
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)

"""The real shells, run sealed."""

import os
import shutil

from support.outside import program, sealed

_OFFLINE = {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}


def in_shell(repo, name, script):
    # PowerShell's launcher looks for the program beside itself.
    shell = shutil.which(name) if name in ("sh", "bash") else program(name).resolve()
    return repo.call(*sealed(shell, "-c", script), env=os.environ | _OFFLINE)

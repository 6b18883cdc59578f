"""Install charter-hook for the Action.

This runs as a script before anything is installed, so it imports nothing of ours.
"""

import os
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path

_SOURCE = Path(__file__).resolve().parents[2]


def _has(python: str, version: str) -> bool:
    done = subprocess.run([python, "-I", "-m", "charter_hook", "--version"], capture_output=True, check=False)
    return done.stdout.decode(errors="replace").split()[-1:] == [version]


def _install() -> str:
    folder = tempfile.mkdtemp(prefix="charter-hook-", dir=os.environ.get("RUNNER_TEMP"))
    python = os.path.join(folder, "Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    # The runner's own pip settings hold, so that a mirror works. A relative path in them starts from `folder`.
    pip = ["pip", "install", "--quiet", "--no-input", "--no-compile", "--disable-pip-version-check", str(_SOURCE)]
    for program, words in ((sys.executable, ["venv", folder]), (python, pip)):
        if subprocess.run([program, "-I", "-m", *words], cwd=folder, check=False).returncode:
            sys.exit(f"::error::`{words[0]}` could not install charter-hook. Give `python` a Python that has it.")
    return python


def main() -> None:
    version = runpy.run_path(str(_SOURCE / "charter_hook" / "__init__.py"))["__version__"]
    python = sys.executable if _has(sys.executable, version) else _install()
    print(f"Using charter-hook {version} with {python}.")
    with open(os.environ["GITHUB_OUTPUT"], "a", encoding="utf-8") as outputs:
        outputs.write(f"python={Path(python).as_posix()}\n")


if __name__ == "__main__":
    main()

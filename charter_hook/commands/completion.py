"""`charter-hook completion`: the script that makes a shell ask us what Tab should offer."""

from __future__ import annotations

from argparse import Namespace

from argcomplete.shell_integration import shellcode

from charter_hook.errors import Exit
from charter_hook.terminal import say, say_json


def main(arguments: Namespace) -> Exit:
    script = shellcode(["charter-hook"], shell=arguments.shell)
    if arguments.json:
        say_json({"script": script, "errors": []})
    else:
        say(script)
    return Exit.OK

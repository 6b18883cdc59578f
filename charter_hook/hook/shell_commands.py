"""Find the files that a shell command or a patch reads or writes, such as `a.py` in `sed -n 1,20p a.py`."""

from __future__ import annotations

import os
import re

from charter_hook.hook.event import local

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_MOST_TOKENS = 5000
_TOKEN = re.compile(
    r"""\\\n|\#[^\n]*|(?P<redirect>[0-9]?(?:<<<|<<-?|>>|>\||[<>]&?))|(?P<end>[;&|()`\n])"""
    r"""|(?P<word>(?:[^\s;&|()<>`'"\\]++|'[^']*+'|"(?:[^"\\]++|\\.)*+"|\\.)++)""",
    re.DOTALL,
)
_VIEWERS = {"cat", "bat", "nl", "tac", "head", "tail", "less", "more", "diff", "cut", "sort", "get-content", "gc"}
_WRITERS = {"tee", "touch", "set-content", "add-content"}
_SEARCHERS = {"grep", "egrep", "fgrep", "rg", "ag", "ack", "select-string"}
_SCRIPTED = {"sed", "gsed", "awk", "gawk", "perl", "jq", "yq"}
_SHELLS = {"sh", "bash", "zsh", "dash", "pwsh", "powershell"}
_PREFIXES = {"sudo", "env", "time", "timeout", "nice", "command", "exec", "if", "then", "else", "do", "while", "!", "{"}
_NAMES_ONLY = {"-l", "-L", "-q", "--files", "--files-with-matches", "--stat", "--name-only", "--name-status"}
_MOST_FILES = 50


class Command:
    def __init__(self) -> None:
        self.words: list[str] = []  # as typed, with their quotes
        self.redirected: list[str] = []
        self.written = ""  # the one of them that gets its output
        self.here_document = ""
        self.end = ""  # the sign that follows it


def commands(script: str) -> list[Command]:
    command, redirect, at = Command(), "", 0
    here_documents: list[tuple[str, Command]] = []
    found: list[Command] = []
    for _ in range(_MOST_TOKENS):
        if not (token := _TOKEN.search(script, at)):
            break
        at = token.end()
        if token["word"]:
            if redirect in ("<<", "<<-"):
                here_documents.append((unquoted(token[0]), command))
            elif redirect in ("<", ">", ">>", ">|"):
                command.redirected.append(token[0])
                command.written = command.written if redirect == "<" else token[0]
            elif not redirect:
                command.words.append(token[0])
        elif token["end"]:
            command.end = token[0]
            found.append(command)
            command = Command()
            while token[0] == "\n" and here_documents:
                mark, reader = here_documents.pop(0)
                closing = re.compile(rf"^\t*{re.escape(mark)}\r?$", re.MULTILINE).search(script, at)
                reader.here_document = script[at : closing.start() if closing else None]
                at = closing.end() if closing else len(script)
        redirect = (token["redirect"] or "").lstrip("0123456789")
    return [*found, command]


def unquoted(word: str) -> str:
    if not {"'", '"', "\\"}.intersection(word):
        return word
    escaped = r"[ ()\"']" if os.sep == "\\" else "."  # on Windows, other backslashes part folders

    def plain(part: re.Match[str]) -> str:
        return part[1] or part[3] or re.sub(r'\\(["\\$`])', r"\1", part[2] or "")

    return re.sub(rf"""'([^']*+)'|"((?:[^"\\]++|\\.)*+)"|\\({escaped})""", plain, word, flags=re.DOTALL)


def patched(patch: str, folder: str) -> dict[str, str]:
    """Return each file that an `apply_patch` text changes, with the lines that it adds there."""
    parts = re.split(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)", patch, flags=re.MULTILINE)
    gained: dict[str, list[str]] = {}
    for name, body in zip(parts[1::2], parts[2::2], strict=True):
        lines = gained.setdefault(os.path.join(folder, local(name.strip())), [])
        lines += (line[1:] for line in body.splitlines() if line.startswith("+"))
    return {path: "\n".join(lines) for path, lines in gained.items()}


def files_used(script: str, start: str, added: dict[str, str], depth: int = 0) -> list[str]:
    """Return the files that a shell script shows or writes.

    Put in `added` the text that a patch or here-document writes.
    """
    found: list[str] = []
    folders = [start]  # one more for each open subshell
    loops: dict[str, list[str]] = {}
    for command in commands(script):
        typed = _without_prefixes(command.words)
        words = [unquoted(word) for word in typed]
        program = os.path.basename(words[0]).lower().removesuffix(".exe") if words else ""
        if program in ("cd", "pushd") and len(words) > 1:
            # Claude Code reports the directory that the command ended in, so it may be there already.
            if os.path.isdir(target := os.path.join(folders[-1], _expanded(words[-1]))):
                folders[-1] = target
        elif program == "for" and words[2:3] == ["in"]:
            loops[f"${words[1]}"] = loops[f"${{{words[1]}}}"] = typed[3:]
        elif program in _SHELLS and len(words) > 2 and words[-2].lower().endswith(("c", "-command")) and depth < 3:
            found += files_used(words[-1], folders[-1], added, depth + 1)
        elif {"rm", "mv"}.intersection(words[:2]):  # a decision's record matters even once it is gone
            found += (os.path.join(folders[-1], word) for word in words[1:] if _may_be_record(word))
        elif program == "apply_patch":
            added |= (changes := patched(script, folders[-1]))
            found += changes
        elif command.here_document and program in ("cat", "tee"):
            name = words[-1] if program == "tee" else unquoted(command.written)
            added |= dict.fromkeys(files_named(name, folders[-1], wild=False), command.here_document)
        for operand in (*_operands(program, typed[1:]), *command.redirected):
            for word in loops.get(unquoted(operand), [operand]):
                name, wild = unquoted(word), word[-1:] not in ("'", '"')
                found += files_named(name, folders[-1], wild=wild) or files_named(name, start, wild=False)
                if len(found) >= _MOST_FILES:
                    return found
        if command.end == "(":
            folders.append(folders[-1])
        elif command.end == ")" and len(folders) > 1:
            folders.pop()
    return found


def _may_be_record(path: str) -> bool:
    from charter_hook.charter.filenames import is_record

    return (is_record(path) or path.endswith("*")) and any(map(str.isdigit, os.path.basename(path)))


def files_named(name: str, folder: str, *, wild: bool = True) -> list[str]:
    """Return the existing files that a name or a glob matches."""
    name = _expanded(name)
    if os.path.isfile(path := os.path.join(folder, name)):
        return [path]
    if not (wild and {"*", "?", "["}.intersection(name)) or "\0" in folder + name or len(name) > 1000:
        return []

    from glob import iglob
    from itertools import islice

    # `**` counts as `*`, as in bash: walking a whole tree would keep the agent waiting.
    paths = (os.path.join(folder, match) for match in islice(iglob(name, root_dir=folder), _MOST_FILES))
    return sorted(filter(os.path.isfile, paths))


def _expanded(name: str) -> str:
    return os.path.expanduser(local(name)) if name.startswith("~/") else local(name)


def _without_prefixes(words: list[str]) -> list[str]:
    """Drop the words before the program's name: `sudo X=1 cat a` becomes `cat a`."""
    for at, word in enumerate(words):
        if not (word in _PREFIXES or word[0] in "-0123456789" or "=" in word):
            return words[at:]
    return []


def _operands(program: str, words: list[str]) -> Iterator[str]:
    """Yield the arguments that may name files whose content the program shows or writes."""
    options = {word for word in words if word.startswith("-")}
    operands = [word for word in words if word not in options]
    if program in _VIEWERS or program in _WRITERS:
        yield from operands
    elif program in _SCRIPTED or (program in _SEARCHERS and not options & _NAMES_ONLY):
        # The first is a pattern or a script, unless an option gave that.
        attached = any(option.lower().startswith(("--regexp=", "--expression=", "-path")) for option in options)
        yield from operands[0 if attached else 1 :]
    elif program == "git" and operands[:1] in (["show"], ["diff"], ["blame"], ["grep"]) and not options & _NAMES_ONLY:
        yield from (unquoted(word).rpartition(":")[2] if ":" in word else word for word in operands[1:])

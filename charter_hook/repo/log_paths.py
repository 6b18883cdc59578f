"""Read what paths say about logs: which are fixtures or archives, and which folders other ADR tools use."""

from __future__ import annotations

import posixpath
import re

from charter_hook.charter.filenames import DATA_FOLDER, WORDS, is_data, stem

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from charter_hook.repo.trees import StagedTree, WorkTree

# Each file, and the key that holds the folder. A commit reads these, so no slow parser is imported for one value.
TOOL_FILES = {
    ".adr-dir": None,  # adr-tools and its ports: the file holds only the folder
    ".log4brains.yml": "adrFolder",
    ".log4brains.yaml": "adrFolder",
    "adr.config.json": "(?:path|adrDir)",  # dotnet-adr has the first key, and another tool the second
    ".adr.json": "path",  # npm's adr
    "adrs.toml": "adr_dir",
}
# Each reason, with the whole name of a folder that gives it, and the words of a file's name that do.
_NEVER = {
    "test data": (
        r"tests?|e2e|(?:.*[\W_]|test)?fixtures?|test[\W_]?(?:data|cases|files|resources)|snapshots|mocks?|golden|corpus",
        ("fixture", "fixtures", "mock"),
    ),
    "an example": (r"examples?|samples?|demos?|ejemplos?|exemplos?", ("example", "sample", "ejemplo", "exemplo")),
    "a template": (r"templates?|skeletons?|scaffolds?|boilerplate|plantillas?|.*\{\{.*", ("plantilla",)),
    "an archived copy": (
        r"(?:archives?|archived|archiv|legacy|old|backups?|attic|deprecated|obsolete|superseded)[\W\d_]*",
        ("archive", "archived", "legacy", "old", "backup", "bak", "copy", "deprecated", "obsolete", "superseded"),
    ),
}
_HISTORY = ("history", "historico", "histórico", "historial")
# Words that make a name the title of an article, rather than the label of a log.
_ABOUT = frozenset({"vs", "versus", "about", "on", "in", "with", "how", "howto", "writing"})
_STILL_A_LOG = r"v?\d+|[a-z]{1,2}|logs?|records?|register|journal|ledger|history"  # a version, a language, a synonym
_DAY = r"\d{4}-\d\d-\d\d"


def never_binding(path: str) -> str | None:
    """Say why a path can't be the repository's own log, such as "test data" or "an example". Else return None."""
    *folders, name = stem(path).lower().split("/")
    words = set(re.split(r"[\W_]+", name))
    if folders and folders[-1] in ("charters", "cartas"):
        words = set()  # there, a name is the charter's subject
    for reason, (folder_name, file_words) in _NEVER.items():
        if words.intersection(file_words) or any(re.fullmatch(folder_name, part.strip("._")) for part in folders):
            return reason
    return None


def second_best(path: str) -> str | None:
    """Say why a path is an unlikely place for the log, such as "history". It is used only if no other is found."""
    folders = path.lower().split("/")[:-1]
    if any(folder in _HISTORY for folder in folders):
        return "history"
    if re.search(_DAY, path):
        return "one day's notes"
    if "skills" in folders:
        return "part of an agent's skill"
    if is_data(path) and any(re.fullmatch(DATA_FOLDER, folder) for folder in folders):
        return "a data set"
    return "a file that only mentions decisions" if _only_mentions(stem(path).lower().rpartition("/")[2]) else None


def _only_mentions(name: str) -> bool:
    """Recognise a name with "decisions" only in its middle, like `get-decisions-reply` and unlike `api-decisions`."""
    words = re.findall(r"[^\W_]+", name)
    if not WORDS.intersection(words):
        return False
    telling = [word for word in words if not re.fullmatch(_STILL_A_LOG, word)]
    return not _ABOUT.isdisjoint(words) or WORDS.isdisjoint((telling[0], telling[-1]))


def recorded_folders(tree: StagedTree | WorkTree, files: Iterable[str]) -> dict[str, str]:
    """Read the folders of records from files such as `.adr-dir`, and map each folder to the file that names it.

    A folder may not exist, or lie outside the repository.
    """
    folders = {}
    for file in files:
        parent, _, name = file.rpartition("/")
        text = (tree.read(file) or b"").decode("utf-8-sig", "replace")
        if key := TOOL_FILES[name]:
            value = r"""["']?[ \t]*[:=][ \t]*["']?([^"'#\r\n]+)"""
            values = re.findall(rf"""(?im)(?:^[ \t-]*|[{{,][ \t]*)["']?{key}{value}""", text)
        else:
            values = text.strip().splitlines()[:1]
        for value in values:
            folders[posixpath.normpath(posixpath.join(parent, value.strip().replace("\\", "/").lstrip("/")))] = file
    return folders

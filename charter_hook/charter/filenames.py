"""Judge a file by its path alone: is it named like a charter, and what are its summary and lock called?

Every commit runs this, so it imports nothing slow, and compiles a pattern only when it is used.
"""

from __future__ import annotations

import re

from charter_hook.files import modules_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

_SPELLINGS = {".markdown": "md", ".yml": "yaml", ".jsonl": "json", ".ndjson": "json"}
_SPELLINGS |= {".asciidoc": "adoc", ".tsv": "csv"}
FORMATS = {f".{name}": name for name in ("md", *modules_in("charter/formats"))} | _SPELLINGS
SHEETS = (".csv", ".tsv")  # each is a whole charter; in a folder of records it is an attachment
# These formats have many other uses, so a file found only by its name is skipped if it can't be read.
TENTATIVE = (".adoc", ".asciidoc", *SHEETS)
UNREADABLE = (".txt", ".org")  # formats that we can't read; such a record gets a warning
SUMMARY, LOCK = ".summary.md", ".summary.lock"
INHERITED, PIN = ".charter-hook/", ".pin"  # the log named `org` has its copy in INHERITED/org, and its pin beside that
OF_SUBMODULES = f"{INHERITED}_submodules/"  # holds the summaries and locks of logs that lie in a submodule
LOG_NAME = r"[a-z][a-z0-9_-]{0,39}"

WORDS = frozenset(
    [
        "charter",
        "carta",
        "decisions",
        "decisiones",
        "decisoes",
        "decisões",
        "décisions",
        "decisioni",
        "entscheidungen",
        "decisionlog",
        "adrs",
    ]
)
_WHOLE_NAME = r"adr|(?:.*[\W_])?(?:decision|adr)[\W_](?:log|records?|register|journal)(?:[\W_].*)?"
_RECORD_FOLDERS = frozenset(
    [
        "adr",
        "adrs",
        "decisions",
        "decisiones",
        "decisoes",
        "decision-records",
        "decision_records",
        "architecture-decisions",
        "architecture-decision-records",
        "architecture_decisions",
        "entscheidungen",
    ]
)
# The first record that adr-tools, MADR and log4brains write, in a folder of any name.
_FIRST_RECORD = r"\d+-(?:record-architecture-decisions|use-markdown-\w+-decision-records)"
# A folder of numbered files that has a known name, or whose files are named after it, as `oeps/arch/oep-0026.rst` is.
_PROPOSAL = (
    r"(?i)((?:.*?/)??(?:keps|rfcs?|rfds?|proposals|enhancements)(?=/(?:.*/)?(?:[a-z]{1,5}[-_]?)?\d+[-_./])"
    r"|(?:.*?/)??(?!(?:step|tip|clip|trip|dep)s?/)([a-z]{1,4}[ei]p)s?(?=/(?:.*/)?\2[-_]?\d))"
)
_FEWEST_PROPOSALS = 3
_INSTRUCTIONS = ("AGENTS.", "CLAUDE.", "GEMINI.", "copilot-instructions.", "charter-hook.md")
_CHARTER_FOLDERS = frozenset({"charters", "cartas"})
_NOT_OURS = frozenset({"node_modules", "vendor", "third_party", "site-packages", "workflows", "issue_template"})
DATA_FOLDER = (
    r"(?:.*[\W_]|test)?(?:data|dataset|fixture|test|seed|sample|example|resource|asset|output|result|export|log)s?_*"
)
_PAPERS = ("doc", "docs", "documentation", "spec", "specs", "architecture", "design", *_CHARTER_FOLDERS)
_DEEPEST_ADR_PAGE = 2  # folders; any deeper, it is a manual's page on something else called ADR
MAX_BYTES = 20_000_000
MAX_ENTRIES = 50_000
MAX_COLUMNS = 100
MAX_NESTING = 100
MAX_ALIASED_CHARACTERS = 2_000_000  # what YAML aliases or AsciiDoc attributes may add to a file, once expanded


def suffix(path: str) -> str:
    stem, dot, ending = path.rpartition("/")[2].rpartition(".")
    return (dot + ending).lower() if stem else ""


def stem(charter: str) -> str:
    """Return the charter's path without its extension. Its summary and lock are named after this."""
    ending = suffix(charter)
    return charter[: -len(ending)] if ending in FORMATS or ending in UNREADABLE else charter


def inherited_name(path: str) -> str:
    """Return the name of the inherited log that a path belongs to, such as "org", or else an empty string."""
    found = path.startswith(INHERITED) and re.match(rf"({LOG_NAME})(?:[./]|$)", path[len(INHERITED) :])
    return found[1] if found else ""


def home(charter: str) -> str:
    """Return the folder whose code a charter governs: `pay/` for `pay/docs/adr`."""
    path = ""
    for folder in charter.split("/")[:-1]:
        if folder.lower() in _PAPERS or folder.startswith("."):
            break
        path += f"{folder}/"
    return path


def depth_above(charter: str, path: str) -> int:
    """Measure how closely a charter governs a path: the length of its folder's path, or -1 if the path is outside."""
    return len(folder) if path.startswith(folder := home(charter)) else -1


def is_generated(path: str) -> bool:
    return path.endswith((SUMMARY, LOCK))


def is_document(path: str) -> bool:
    """Tell whether a file has an extension that a charter or record can have, and is not our summary or lock."""
    return (suffix(path) in FORMATS or suffix(path) in UNREADABLE) and not is_generated(path)


def is_record(path: str) -> bool:
    """Tell whether a file inside a folder of records is part of that charter, going by its extension."""
    return is_document(path) and suffix(path) not in SHEETS


def is_data(path: str) -> bool:
    """Tell whether a file is JSON, YAML, TOML or CSV, which may be a program's data even if named "decisions"."""
    return FORMATS.get(suffix(path)) in ("json", "yaml", "toml", "csv")


def looks_numbered(name: str) -> bool:
    return bool(re.match(r"(?:[A-Za-z]{1,5}[-_])?\d{3}", name))


def proposal_folders(paths: Iterable[str]) -> list[str]:
    """Find the folders of enhancement proposals, such as `peps` or `docs/rfcs`."""
    ours = (path for path in paths if is_record(path) and _NOT_OURS.isdisjoint(path.lower().split("/")))
    folders = [found[1] for path in ours if (found := re.match(_PROPOSAL, path))]
    return [folder for folder in dict.fromkeys(folders) if folders.count(folder) >= _FEWEST_PROPOSALS]


def may_hold_copy(path: str) -> bool:
    """Tell whether a file is an agent's instruction file, such as AGENTS.md, that may hold a copy of the summary."""
    return path.rpartition("/")[2].startswith(_INSTRUCTIONS)


def conventional_charter(path: str) -> str | None:
    """Return the charter that a file belongs to by its name: `docs/adr` for `docs/adr/0001.md`. Otherwise None."""
    if suffix(path) not in FORMATS or is_generated(path):
        return None
    *folders, name = path.lower().split("/")
    is_sheet = suffix(path) in SHEETS
    for depth, folder in enumerate(folders, 1):
        if folder in _NOT_OURS or (is_sheet and re.fullmatch(DATA_FOLDER, folder)):
            return None
        if folder.lstrip("._- 0123456789") in _RECORD_FOLDERS and not is_sheet:
            return "/".join(path.split("/")[:depth])
    if name.startswith("adr.") and len(folders) > _DEEPEST_ADR_PAGE:
        return None
    name = name.rpartition(".")[0]
    if "charter-hook" in name or "charter_hook" in name or "template" in name or name.endswith(".schema"):
        return None
    if folders and not is_sheet and re.fullmatch(_FIRST_RECORD, name):
        return path.rpartition("/")[0]
    if not name.isascii():
        from unicodedata import normalize

        name = normalize("NFC", name)
    in_folder = bool(folders) and folders[-1] in _CHARTER_FOLDERS and name not in ("readme", "index")
    is_named = WORDS.intersection(re.split(r"[\W_]+", name)) or re.fullmatch(_WHOLE_NAME, name)
    return path if in_folder or is_named else None

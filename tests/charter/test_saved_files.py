"""However a file was saved, it gives the entries of the clean file, or a message that names the cause."""

import unicodedata

import pytest
from support.charter_samples import overview, quoted, read, titles

from charter_hook.errors import CharterError

CLEAN = {
    "decisiones.md": "# Decisiones\n\n## D-1 Envío\n\n- Estado: en revisión\n- Decisión: Sólo de día.\n",
    "decisiones.yaml": "- id: D-1\n  título: Envío\n  estado: en revisión\n  decisión: Sólo de día.\n",
    "mis cartas/año.json": '[{"id": "D-1", "título": "Envío",\n"estado": "en revisión", "decisión": "Sólo de día."}]\n',
}
SAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-be"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "decomposed": lambda text: unicodedata.normalize("NFD", text).encode(),
    "no final newline": lambda text: text.rstrip().encode(),
    "non-breaking spaces": lambda text: text.replace(" ", "\xa0").encode(),
    "trailing spaces": lambda text: text.replace("\n", "  \n").encode(),
    "end-of-file mark": lambda text: text.encode() + b"\x1a",
}


@pytest.mark.parametrize("path", CLEAN)
@pytest.mark.parametrize("way", SAVED)
def test_saving_does_not_change_the_entries(path, way):
    charter = read(SAVED[way](CLEAN[path]), path)
    assert (overview(charter), quoted(charter)) == ("D-1 proposed", "Envío Sólo de día.")
    assert charter.entries[0].line == read(CLEAN[path], path).entries[0].line


@pytest.mark.parametrize(
    "text",
    [
        "##\tD-1\tCents\n\n-\tStatus:\trejected\n",
        "---\ntitle: Decisions\nstatus: draft\n---\n## D-1 Cents\n\nSTATUS: REJECTED\n",
        "## D‑1 Cents\n\nStatus：rejected\n",
        "\x1b[32m## D-1 Cents\x1b[0m\n\nStatus: ｒｅｊｅｃｔｅｄ\n",
        "## D\\-1 Cents\n\nStatus: rejected\n",
    ],
)
def test_typing_habits_do_not_change_the_entry(text):
    charter = read(text)
    assert (titles(charter), charter.entries[0].status) == (["Cents"], "rejected")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("## D-1 Хранить цены в копейках\n".encode("cp1251"), ":1: this is not UTF-8"),
        ("## D-1 Ceny\n\nVšechny částky ukládáme v haléřích.\n".encode("cp1250"), ":3: this is not UTF-8"),
        ("## D-1 Envío\n".encode() + "Sólo de día.\n".encode("cp1252"), ":2: this is not UTF-8"),
        (b"## D-1 Cents\n\x00\x00\x00\x01", ":2: this is not UTF-8"),
        (b"## D-1 Cents\n<<<<<<< HEAD\nYes.\n=======\nNo.\n>>>>>>> other\n", ":2: merge conflict markers"),
    ],
)
def test_unreadable_file_is_refused_with_its_cause(content, cause):
    with pytest.raises(CharterError, match=cause):
        read(content)


def test_conflict_markers_in_a_code_fence_are_an_example():
    assert overview(read("## D-1 Merges\n\n```\n<<<<<<< HEAD\n=======\n>>>>>>> other\n```\n")) == "D-1"


@pytest.mark.parametrize(
    ("title", "encoding"),
    [
        ("Café", "cp1252"),
        ("Don’t round below 5 €", "cp1252"),
        ("Größe vor dem Versand prüfen", "cp1252"),
        ("Les reçus sont gardés à Orléans", "cp1252"),
        ("Částky v haléřích", "utf-16"),
        ("Částky v haléřích", "utf-32"),
        ("Menus nest as ╠═ and ╚═", "utf-8"),
    ],
)
def test_short_text_keeps_its_letters(title, encoding):
    assert titles(read(f"## D-1 {title}\n".encode(encoding))) == [title]

"""The only words of a summary that are not the charter's."""

from __future__ import annotations

import re
from typing import NamedTuple

MORE = "[…]"
_HEADER = re.compile(r"^<!-- .*`charter-hook run`.* -->$", re.MULTILINE)


class Frame(NamedTuple):
    header: str
    decided: str
    named: str
    rejected: str
    proposed: str
    more: str
    amended: str
    reversed: str


_FRAMES = {
    "en": Frame(
        header="<!-- Generated from {path} by `charter-hook run`. Edit the charter, not this file. -->\n"
        "# Rules from {path}\n\n"
        "A selection, word for word. The rest also binds: search the charter by id or title, "
        "or run `charter-hook for FILE`.",
        decided="Decided",
        named="Also decided (titles only: read the entry before you touch its subject)",
        rejected="Rejected ([…] means that conditions may follow: read the entry)",
        proposed="Proposed, not decided",
        more="The charter has more rejected or proposed entries.",
        amended="amended by",
        reversed="reversed by",
    ),
    "es": Frame(
        header="<!-- Generado a partir de {path} con `charter-hook run`. Edita la carta, no este archivo. -->\n"
        "# Reglas de {path}\n\n"
        "Selección textual. El resto también obliga: busca en la carta por id o título, "
        "o ejecuta `charter-hook for ARCHIVO`.",
        decided="Decidido",
        named="También decidido (solo títulos: lee la entrada antes de tocar su tema)",
        rejected="Descartado ([…] indica que pueden seguir condiciones: lee la entrada)",
        proposed="Propuesto, sin decidir",
        more="La carta tiene más entradas descartadas o propuestas.",
        amended="modificada por",
        reversed="revertida por",
    ),
    "pt": Frame(
        header="<!-- Gerado a partir de {path} com `charter-hook run`. Edite a carta, não este arquivo. -->\n"
        "# Regras de {path}\n\n"
        "Seleção textual. O restante também vale: procure na carta por id ou título, "
        "ou execute `charter-hook for ARQUIVO`.",
        decided="Decidido",
        named="Também decidido (só títulos: leia a entrada antes de mexer no assunto)",
        rejected="Rejeitado ([…] indica que pode haver condições: leia a entrada)",
        proposed="Proposto, não decidido",
        more="A carta tem mais entradas rejeitadas ou propostas.",
        amended="alterada por",
        reversed="revertida por",
    ),
    "fr": Frame(
        header="<!-- Généré depuis {path} par `charter-hook run`. Modifiez la charte, pas ce fichier. -->\n"
        "# Règles de {path}\n\n"
        "Une sélection, mot pour mot. Le reste s'applique aussi : cherchez dans la charte par id ou titre, "
        "ou lancez `charter-hook for FICHIER`.",
        decided="Décidé",
        named="Également décidé (titres seuls : lisez l'entrée avant de toucher à son sujet)",
        rejected="Rejeté ([…] signale d'éventuelles conditions : lisez l'entrée)",
        proposed="Proposé, non décidé",
        more="La charte contient d'autres entrées rejetées ou proposées.",
        amended="modifiée par",
        reversed="annulée par",
    ),
    "de": Frame(
        header="<!-- Aus {path} mit `charter-hook run` erzeugt. Bitte die Charta ändern, nicht diese Datei. -->\n"
        "# Regeln aus {path}\n\n"
        "Eine wörtliche Auswahl. Auch der Rest gilt: in der Charta nach ID oder Titel suchen "
        "oder `charter-hook for DATEI` ausführen.",
        decided="Entschieden",
        named="Ebenfalls entschieden (nur Titel: vor Änderungen am Thema den Eintrag lesen)",
        rejected="Verworfen ([…] heißt, dass Bedingungen folgen können: Eintrag lesen)",
        proposed="Vorgeschlagen, nicht entschieden",
        more="Die Charta enthält weitere verworfene oder vorgeschlagene Einträge.",
        amended="geändert durch",
        reversed="aufgehoben durch",
    ),
}


def frame_for(language: str) -> Frame:
    return _FRAMES.get(language, _FRAMES["en"])


def is_generated_summary(text: str) -> bool:
    """Whether we wrote the file. A conflict marker or a stray line may have pushed the header down."""
    return bool(_HEADER.search("\n".join(text.split("\n", 6)[:6])))


def items_in(summary: str) -> list[str]:
    """The text of each entry that has an item of its own, with the lines indented under it."""
    return re.findall(r"^- \*\*.*(?:\n+  .*)*", summary, re.MULTILINE)


def ids_in(summary: str) -> list[str]:
    """The ids that have a line of their own in a summary."""
    return [id_.replace("\\", "") for id_ in re.findall(r"^- \*\*((?:\\.|[^*\\\n])+)\*\*", summary, re.MULTILINE)]

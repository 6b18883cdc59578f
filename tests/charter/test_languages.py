"""The vocabulary serves the languages that it has, and structure serves the rest."""

import pytest
from support.charter_samples import overview, quoted, read, statuses, titles

# Title, then the labels of status, context and decision, then three statuses.
KNOWN = {
    "es": "Decisiones/Estado/Contexto/Decisión/Aceptada/Rechazada/Propuesta",
    "pt": "Decisões/Situação/Contexto/Decisão/Aceita/Rejeitada/Proposta",
    "fr": "Décisions/Statut /Contexte /Décision /Acceptée/Rejetée/Proposée",
    "de": "Entscheidungen/Status/Kontext/Entscheidung/Angenommen/Abgelehnt/Vorgeschlagen",
    "it": "Decisioni/Stato/Contesto/Decisione/Accettata/Rifiutata/Proposta",
    "nl": "Besluiten/Status/Aanleiding/Besluit/Geaccepteerd/Afgewezen/Voorgesteld",
    "pl": "Decyzje/Status/Kontekst/Decyzja/Zaakceptowana/Odrzucona/Proponowana",
    "tr": "Kararlar/Durum/Bağlam/Karar/Kabul edildi/Reddedildi/Önerildi",
    "ru": "Решения/Статус/Контекст/Решение/Принято/Отклонено/Предложено",
    "zh": "决策/状态/背景/决策/已接受/已拒绝/提议",
}
FINNISH = ["Hinnat tallennetaan sentteinä", "Posti lähtee jonosta", "Käteistä ei oteta vastaan"]


@pytest.mark.parametrize("language", KNOWN)
def test_common_statuses_and_fields_are_known(language):
    title, status, context, decision, *said = KNOWN[language].split("/")
    entries = (f"## Redis {word}x\n\n{status}: {word}\n\n{context}: aaa\n\n{decision}: bbb\n\n" for word in said)
    charter = read(f"# {title}\n\n" + "".join(entries))
    assert statuses(charter) == ["accepted", "rejected", "proposed"]
    assert quoted(charter).endswith("x bbb")


@pytest.mark.parametrize(
    "shape",
    [
        "## P-{n}: {t}\n\nTämä pätee kaikkialla.\n\n",
        "## PÄÄTÖS {n}: {t}\n\nTämä pätee kaikkialla.\n\n",
        "## {n}. {t}\n\nTämä pätee kaikkialla.\n\n",
        "## 0{n}.03.2025 – {t}\n\nTämä pätee kaikkialla.\n\n",
        "## {t}\n\n**Tausta:** Se hajosi.\n\n**Ratkaisu:** Näin tehdään.\n\n",
        "## {t}\n\n### Tausta\n\nSe hajosi.\n\n### Ratkaisu\n\nNäin tehdään.\n\n",
        "- **{t}**: tämä pätee kaikkialla.\n",
    ],
)
def test_structure_carries_an_unknown_language(shape):
    text = "# Päätökset\n\n" + "".join(shape.format(n=n, t=title) for n, title in enumerate(FINNISH, 1))
    assert titles(read(text)) == FINNISH


def test_table_in_an_unknown_language_is_read():
    rows = "".join(f"| {n} | 2025-03-0{n} | {title} | Se hajosi |\n" for n, title in enumerate(FINNISH, 1))
    assert titles(read(f"# Päätökset\n\n| Nro | Päivä | Päätös | Syy |\n|-|-|-|-|\n{rows}")) == FINNISH


def test_fields_of_an_unknown_language_are_all_kept():
    charter = read("## D-1 Sentit\n\n**Tausta:** Se hajosi.\n\n**Poikkeus:** Ei käteiselle.\n\n**Tila:** Rejected\n")
    assert overview(charter) == "D-1 rejected"
    assert quoted(charter).endswith("Se hajosi. **Poikkeus:** Ei käteiselle.")


@pytest.mark.parametrize(
    ("text", "language"),
    [("The price is kept in cents.", "en"), ("El precio se guarda en centavos.", "es"), (FINNISH[0], "")],
)
def test_language_is_told_from_the_entries(text, language):
    assert read(f"- **D-1** {text}\n").language == language

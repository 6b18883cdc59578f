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
    "sv": "Beslut/Status/Bakgrund/Beslut/Godkänd/Avvisad/Föreslagen",
    "no": "Beslutninger/Status/Bakgrunn/Beslutning/Vedtatt/Avvist/Foreslått",
    "da": "Beslutninger/Status/Baggrund/Beslutning/Godkendt/Afvist/Foreslået",
    "fi": "Päätökset/Tila/Tausta/Päätös/Hyväksytty/Hylätty/Ehdotettu",
    "is": "Ákvarðanir/Staða/Samhengi/Ákvörðun/Samþykkt/Hafnað/Tillaga",
    "cs": "Rozhodnutí/Stav/Kontext/Rozhodnutí/Přijato/Zamítnuto/Navrženo",
    "uk": "Рішення/Стан/Контекст/Рішення/Прийнято/Відхилено/Запропоновано",
    "hu": "Döntések/Állapot/Háttér/Döntés/Elfogadva/Elutasítva/Javasolt",
    "ro": "Decizii/Stare/Context/Decizie/Acceptată/Respinsă/Propusă",
    "id": "Keputusan/Status/Konteks/Keputusan/Diterima/Ditolak/Diusulkan",
    "vi": "Quyết định/Trạng thái/Bối cảnh/Quyết định/Đã duyệt/Bị từ chối/Đề xuất",
    "zh": "决策/状态/背景/决策/已接受/已拒绝/提议",
}
ESTONIAN = ["Hinnad hoitakse sentides", "Kirjad väljuvad järjekorrast", "Sularaha vastu ei võeta"]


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
        "## P-{n}: {t}\n\nSee kehtib kõikjal.\n\n",
        "## OTSUS {n}: {t}\n\nSee kehtib kõikjal.\n\n",
        "## {n}. {t}\n\nSee kehtib kõikjal.\n\n",
        "## 0{n}.03.2025 – {t}\n\nSee kehtib kõikjal.\n\n",
        "## {t}\n\n**Taust:** Läks katki.\n\n**Lahendus:** Nii tehakse.\n\n",
        "## {t}\n\n### Taust\n\nLäks katki.\n\n### Lahendus\n\nNii tehakse.\n\n",
        "- **{t}**: see kehtib kõikjal.\n",
    ],
)
def test_structure_carries_an_unknown_language(shape):
    text = "# Otsused\n\n" + "".join(shape.format(n=n, t=title) for n, title in enumerate(ESTONIAN, 1))
    assert titles(read(text)) == ESTONIAN


def test_table_in_an_unknown_language_is_read():
    rows = "".join(f"| {n} | 2025-03-0{n} | {title} | Läks katki |\n" for n, title in enumerate(ESTONIAN, 1))
    assert titles(read(f"# Otsused\n\n| Jrk | Päev | Otsus | Põhjus |\n|-|-|-|-|\n{rows}")) == ESTONIAN


def test_fields_of_an_unknown_language_are_all_kept():
    charter = read("## D-1 Sendid\n\n**Taust:** Läks katki.\n\n**Erand:** Mitte sularahale.\n\n**Olek:** Rejected\n")
    assert overview(charter) == "D-1 rejected"
    assert quoted(charter).endswith("Läks katki. **Erand:** Mitte sularahale.")


@pytest.mark.parametrize(
    ("text", "language"),
    [("The price is kept in cents.", "en"), ("El precio se guarda en centavos.", "es"), (ESTONIAN[0], "")],
)
def test_language_is_told_from_the_entries(text, language):
    assert read(f"- **D-1** {text}\n").language == language


@pytest.mark.parametrize(
    ("link", "expected"),
    [
        *(
            (f"{verb} D-1.", "D-1 superseded by D-2")
            for verb in ("Ersätter", "Erstatter", "Korvaa", "Nahrazuje", "Замінює")
        ),
        *(
            (f"{verb} D-1.", "D-1 amended by D-2")
            for verb in ("Ersätter delvis", "Částečně nahrazuje", "Частково замінює")
        ),
        *((f"{verb} D-1.", "D-1") for verb in ("Erstatter ikke", "Ersätter inte", "Nenahrazuje", "Не замінює")),
    ],
)
def test_links_keep_their_limits_and_negations(link, expected):
    assert overview(read(f"## D-1 Redis\n\n## D-2 Valkey\n\n{link}\n")) == f"{expected}, D-2"

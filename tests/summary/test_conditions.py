"""A condition in a rationale or a context is quoted with the rule. Bookkeeping is not."""

from pathlib import Path

import pytest
from support.charter_samples import quoted, read

import charter_hook

STORY = "The old till lost count of its coins twice in one spring. " * 8
CONDITIONS = {
    "cs": "Platí pouze pro objednávky z webu.",
    "da": "Det gælder kun ordrer fra nettet.",
    "de": "Das gilt nur für Bestellungen im Netz.",
    "en": "The rule applies to web orders only.",
    "es": "Los quioscos quedan exentos.",
    "fi": "Tämä koskee vain verkkotilauksia.",
    "fr": "Cela ne s'applique pas aux kiosques.",
    "hu": "Ez csak a webes rendelésekre vonatkozik.",
    "id": "Aturan ini hanya berlaku untuk pesanan web.",
    "is": "Þetta gildir aðeins um netpantanir.",
    "it": "I chioschi sono esenti.",
    "ja": "売店は対象外とする。",
    "ko": "매점은 제외한다.",
    "nl": "Dit geldt alleen voor webbestellingen.",
    "no": "Dette gjelder ikke kiosker.",
    "pl": "Nie dotyczy to kiosków.",
    "pt": "Os quiosques estão isentos.",
    "ro": "Se aplică doar comenzilor online.",
    "ru": "Это не распространяется на киоски.",
    "sv": "Detta gäller inte kiosker.",
    "tr": "Büfeler bundan muaftır.",
    "uk": "Це не стосується кіосків.",
    "vi": "Quy tắc này chỉ áp dụng cho đơn trên web.",
    "zh": "本规则仅适用于网上订单。",
}


def with_reason(reason):
    return quoted(read(f"## D-1 Cards\n\n**Decision:** Pay by card.\n\n**Why:** {reason}\n"))


def test_every_language_has_a_sample():
    languages = Path(charter_hook.__file__).parent.glob("charter/text/languages/*.toml")
    assert {file.stem for file in languages} == set(CONDITIONS)


@pytest.mark.parametrize(
    "condition",
    [
        *CONDITIONS.values(),
        "They are exempt.",
        "We do this only for large orders.",
        "So cards it is everywhere except at the kiosk.",
        "This also applies to tips.",
    ],
)
def test_the_paragraph_of_a_condition_is_kept(condition):
    assert f"Kiosks have no reader. {condition}" in with_reason(f"Kiosks have no reader. {condition}")


@pytest.mark.parametrize(
    "reason", ["Cash is slow.", "The reader throws an exception.", "Coins pay only for gum.", "A till holds no notes."]
)
def test_a_plain_reason_is_left_out(reason):
    assert reason not in with_reason(reason)


def test_a_long_paragraph_keeps_what_its_condition_refers_to():
    assert "Kiosks have no reader." in with_reason(f"{STORY}Kiosks have no reader. They are exempt.")


@pytest.mark.parametrize("condition", ["Tips go by card, unless the guest objects.", "This also applies to tips."])
def test_a_condition_that_names_its_subject_comes_without_the_long_story(condition):
    text = with_reason(STORY + condition)
    assert condition in text
    assert "old till" not in text


def test_a_condition_in_the_context_follows_the_rule_with_its_list():
    context = "Cash is slow.\n\nThese are exempt:\n\n- kiosks\n- vans"
    text = quoted(read(f"## D-1 Cards\n\n### Context\n\n{context}\n\n### Decision\n\nPay by card.\n"))
    assert text.index("Pay by card") < text.index("exempt") < text.index("vans")
    assert "slow" not in text


def test_header_lines_about_people_and_links_go_and_a_limit_stays():
    header = "- Status: accepted\n- Delivery team: Tills\n- Thread: https://example.com/7\n- Platforms: Android"
    text = quoted(read(f"## D-1 Cards\n\n{header}\n\n### Decision\n\nPay by card.\n"))
    assert ("Tills" in text, "example.com" in text, "Android" in text) == (False, False, True)


@pytest.mark.parametrize("label", ["Sources / Prior art", "Links and references", "Revision history"])
def test_reading_lists_and_history_are_left_out(label):
    assert "Almanac" not in quoted(read(f"## D-1 Cards\n\nPay by card.\n\n### {label}\n\n- Almanac of tills\n"))


@pytest.mark.parametrize(
    "point",
    [
        "- **Trigger:** {}\n- **Limit per day:** ten.",
        "- **Evidence (point 8):** {}",
        "Where:\n\n- {}\n- vans carry cash",
        "#### Location\n\n{}",
        "#### Phase 1\n\n{}",
    ],
)
def test_a_point_of_the_decision_is_quoted_though_its_label_is_metadata_elsewhere(point):
    def under(headings):
        return quoted(read(f"## D-1 Cards\n\n{headings}\n\n{point.format('Receipts go to the safe.')}\n"))

    assert "the safe" in under("### Decision\n\nPay by card.")
    assert "the safe" not in under("### Decision\n\nPay by card.\n\n### Context\n\nCash is slow.")


def test_a_reason_under_the_decision_is_left_out_with_its_subsections():
    reasons = "- **Why:** the safe is small.\n\n#### Rationale\n\n##### Type of till\n\nThe safe is old."
    assert "safe" not in quoted(read(f"## D-1 Cards\n\n### Decision\n\nPay by card.\n\n{reasons}\n"))


@pytest.mark.parametrize("gap", [" ", "\n"])
@pytest.mark.parametrize("word", ["**no**", "*history*"])
def test_a_stressed_word_before_a_colon_does_not_end_its_sentence(word, gap):
    rule = f"When asked for a refund, the till answers{gap}{word}: a manager signs first."
    assert rule.replace("\n", " ") in quoted(read(f"## D-1 Cards\n\n{rule}\n"))

import pytest
from markdown_it import MarkdownIt
from support.summaries import summarise

from charter_hook.charter.read import read_charter
from charter_hook.errors import CharterError
from charter_hook.summary.verify import verify


def quoted(body):
    return summarise(f"## D-1 Refunds\n\n{body}\n").lines["D-1"].text


def test_explanation_and_metadata_go_and_everything_else_stays():
    assert quoted(
        "- Status: accepted\n- Owner: finance\n- Context: Cards expire.\n- Decision: Refund to the card.\n"
        "- Alternatives: Vouchers.\n- Exception: Cash goes by transfer.\n- Deadline: Five days.\n"
        "- Consequences: Tokens must be kept.\n- Amendment (2025-05-01): Gift cards get credit."
    ).splitlines() == [
        "- **D-1** Refunds — Refund to the card.",
        "  Exception: Cash goes by transfer.",
        "  - Deadline: Five days.",
        "",
        "  Consequences: Tokens must be kept.",
        "  Amendment (2025-05-01): Gift cards get credit.",
    ]


@pytest.mark.parametrize(
    "tail",
    [
        "**Why:** It is expected. Unless the card is closed, when we transfer.",
        "**Why:** It is expected.\n\nNever refund a closed card; transfer instead.",
        "**Status:** Accepted for web orders only, as shops still transfer",
    ],
)
def test_a_condition_stays_wherever_it_was_written(tail):
    assert "transfer" in quoted(f"**Decision:** Refund to the card.\n\n{tail}")


def test_the_chosen_options_description_is_quoted_without_its_pros_and_cons():
    text = quoted(
        '### Decision Outcome\n\nChosen option: "Same card", because it is expected.\n\n'
        "### Pros and Cons of the Options\n\n#### Vouchers\n\nIssue a code.\n\n"
        "#### Same card\n\nAt most the amount charged.\n\n* Good, because it is simple."
    )
    assert "At most the amount charged." in text
    assert "Issue a code" not in text
    assert "simple" not in text


def test_struck_text_goes_links_become_text_and_wrapped_lines_join():
    text = quoted("Refund within ~~ten~~ five days, as\n[the terms](terms.md) say. Keep `~~this~~`.")
    assert text == "- **D-1** Refunds — Refund within five days, as the terms say. Keep `~~this~~`."


def test_lists_code_and_tables_keep_their_meaning():
    body = "Do this:\n\n1. Lock\n   - the row\n2. Pay\n\nThen:\n\n````\n# not a heading\n```\n````\n\n"
    html = MarkdownIt().enable("table").render(quoted(body + "| Kind | Days |\n|---|---|\n| Card | 5 |\n\nDone."))
    flat = "".join(html.replace("<p>", "").replace("</p>", "").split("\n"))
    assert "<ol><li>Lock<ul><li>the row</li></ul></li><li>Pay</li></ol>Then:" in flat
    assert "<code># not a heading```</code>" in flat
    assert "<td>Card</td><td>5</td></tr></tbody></table>Done.</li></ul>" in flat


def test_text_stays_text():
    text = quoted("Read @secret.env, not a@b.c or `@code`. Write <!-- never, <div> or \\@safe.")
    assert text.endswith("Read \\@secret.env, not a@b.c or `@code`. Write \\<!-- never, \\<div> or \\@safe.")


def test_the_frame_is_in_the_charters_language():
    text = summarise("- **D-1** Los pedidos de la tienda se cobran en el momento de la compra.\n").text
    assert "# Reglas de DECISIONS.md" in text
    assert "## Decidido" in text


def test_verification_stops_a_paste_that_is_not_the_charters():
    text = "## D-1 Refunds\n\nRefund within five days.\n"
    summary = summarise(text)
    charter = read_charter("DECISIONS.md", {"DECISIONS.md": text.replace("five", "ten").encode()})
    with pytest.raises(CharterError, match="not the charter's"):
        verify(summary, charter)
    with pytest.raises(CharterError, match="over its budget"):
        verify(summary._replace(budget=100), charter)


def test_a_stray_backtick_cannot_pair_with_a_later_one():
    for stray in ("`", "\\`"):
        assert quoted(f"Refund the card{stray}s owner.").endswith("Refund the card&#96;s owner.")


def test_a_subheading_with_struck_words_is_quoted_without_them():
    assert "Within five days: Count weekends." in quoted("Refund.\n\n### Within ~~ten~~ five days\n\nCount weekends.")

import pytest
from support.repos import entry, log
from support.summaries import summarise

from charter_hook.errors import CharterError

LONG = "Every payment is written to the ledger before anything else may happen to it. " * 20


def listed(section, texts):
    return f"\n## {section}\n\n" + "".join(f"- **{section[0]}-{n}** {text}\n" for n, text in enumerate(texts, 1))


def test_decisions_are_quoted_whole_in_rank_order_and_little_budget_is_unused():
    summary = summarise(log(300))
    shown = [summary.shown(id_) for id_ in summary.ranked]
    assert shown == sorted(shown, key=["quoted", "listed", None].index)
    assert shown.count("quoted") > 10 * shown.count("listed")
    assert 4400 < len(summary.text) <= 4500


def test_a_decision_without_a_title_is_whole_or_absent():
    rule = "Orders of kind {} are checked by two people. Samples need one."
    summary = summarise("".join(f"- **D-{n}** {rule.format(n)}{f' {LONG}' * (n == 2)}\n" for n in range(1, 100)))
    assert summary.text.count("two people") == summary.text.count("Samples need one") > 50
    assert "D-2" not in summary.lines


def test_an_untitled_decision_that_amends_a_quoted_one_but_does_not_fit_is_in_its_mark():
    summary = summarise(f"- **D-1** Pay by card.\n- **D-2** Narrows D-1. {LONG * 4}\n")
    assert summary.lines["D-1"].text.endswith("[amended by D-2]")
    assert "D-2" not in summary.lines


def test_a_pin_that_names_nothing_is_reported_and_the_others_hold():
    summary = summarise(log(300), pins=["D-999", "D-300"])
    assert (summary.unknown_pins, summary.shown("D-300")) == (["D-999"], "quoted")


def test_a_long_decision_is_named_and_crowds_out_nothing():
    summary = summarise(entry(500, LONG) + log(100))
    assert summary.lines["D-500"].text == "- **D-500** Rule number 500"
    assert summary.shown("D-1") == "quoted"


def test_no_short_rule_is_quoted_at_the_cost_of_naming_a_higher_one():
    summary = summarise("".join(entry(n, LONG) for n in range(1, 200)) + entry(200, "Be brief."))
    assert summary.shown("D-200") is None
    assert summary.shown("D-1") == "quoted"


def test_the_narrower_comes_with_the_decision_that_it_narrows():
    summary = summarise(log(300) + entry(301, "Narrows D-1: reports may take a minute."))
    assert summary.lines["D-1"].text.endswith("[amended by D-301]")
    assert summary.shown("D-301") == "quoted"


def test_a_pin_wins_whatever_its_rank_and_length():
    assert summarise(log(300) + entry(301, LONG), pins=["D-301"]).shown("D-301") == "quoted"


def test_a_pin_passes_to_the_successor_of_a_dead_rule():
    summary = summarise(log(300) + entry(301, "Supersedes D-7."), pins=["D-7"])
    assert (summary.shown("D-7"), summary.shown("D-301")) == (None, "quoted")


@pytest.mark.parametrize(
    ("options", "message"),
    [({"budget": 1500, "pins": ["D-9"]}, "D-9 takes 1,5"), ({"budget": 100}, "the header alone takes")],
)
def test_what_cannot_fit_is_a_clear_error(options, message):
    with pytest.raises(CharterError, match=message):
        summarise(log() + entry(9, LONG), **options)


@pytest.mark.parametrize(
    "opening",
    [
        "We won't take bank transfers. Those that the gateway confirms are fine.",
        "Selling through Ejemplo, S.A. de C.V. as an agent, p. ej. with v1.29 of the API.",
        "Estimating the steel from the volume of concrete alone. It is quick. That is rejected only for invoices.",
    ],
)
def test_a_rejection_is_listed_by_whole_sentences_that_do_not_mislead(opening):
    summary = summarise(log(100) + listed("Rejected", [f"{opening} We talked it over at length in the spring."]))
    assert summary.lines["R-1"].text == f"- **R-1** {opening} […]"


def test_a_reversed_rejection_names_the_decision_and_loses_its_text():
    summary = summarise(entry(1, "Drivers take cash. This reverses R-1.") + listed("Rejected", ["Cash at the door."]))
    assert summary.lines["R-1"].text == "- **R-1** [reversed by D-1]"


def test_rejections_get_a_quarter_of_the_budget_and_proposals_only_what_is_left():
    texts = ["Opening the warehouse to the public at weekends and on holidays, with a guard at each of its doors."] * 30
    summary = summarise(log(300) + listed("Rejected", texts) + listed("Proposed", texts))
    rejections = [summary.lines[f"R-{n}"] for n in range(1, 31)]
    assert 1000 < sum(line.cost for line in rejections) <= 4500 / 4
    assert all(summary.lines[f"P-{n}"].is_bare for n in range(1, 31))


def test_the_frame_says_so_when_even_the_ids_do_not_fit():
    summary = summarise(log(300) + listed("Rejected", ["Some other way."] * 500))
    assert summary.text.endswith("The charter has more rejected or proposed entries.\n")
    assert summary.shown("D-1") == "quoted"


def test_rejections_use_the_room_that_no_decision_needs():
    texts = ["Opening the warehouse to the public at weekends and on holidays."] * 40
    assert summarise(log(2) + listed("Rejected", texts)).lines["R-40"].passage


def test_proposals_get_words_from_room_that_no_decision_needs():
    summary = summarise(log(2) + listed("Proposed", ["Open the warehouse to the public at weekends."]))
    assert "Open the warehouse" in summary.lines["P-1"].text


def test_anchor_inside_a_rule_does_not_join_the_words_around_it():
    summary = summarise("# Decisions\n\n- **Cents.** {#money} Amounts are whole.\n")
    assert summary.lines["cents"].passage.excerpts == ("Cents.", "Amounts are whole.")

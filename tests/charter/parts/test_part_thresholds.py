"""Each threshold of titles, ids, labels and statuses, at its edge."""

from support.charter_samples import read
from support.edges import filler, holds_up_to

from charter_hook.charter.model import Block, Field, Form, Kind
from charter_hook.charter.parts.fields import FieldReader, reconsidered
from charter_hook.charter.parts.heads import HeadReader
from charter_hook.charter.parts.own_status import usual_proposal_word
from charter_hook.charter.parts.status import Statuses
from charter_hook.charter.parts.unlabelled_status import is_note, take_banner
from charter_hook.charter.text.vocabulary import Labels

STATUSES = Statuses({})
FIELDS = FieldReader(Labels({}), STATUSES)


def paragraph(text):
    return Block(Form.TEXT, text, 1)


def keeps_kind(kind, text):
    return reconsidered(Field(kind, "", [paragraph(text)], 1)).kind is kind


def is_cut(text):
    return len(list(FIELDS.pieces(paragraph(text)))) > 1


def id_among(headings):
    return HeadReader(STATUSES, headings).heading(headings[0]).id


def is_habit(proposed, accepted):
    said = ["Proposed"] * proposed + ["Accepted"] * accepted
    return usual_proposal_word(read("".join(f"## D-{n} Cents\n\nStatus: {s}\n\n" for n, s in enumerate(said))).entries)


@holds_up_to(80)
def test_short_key_is_an_id(n):
    return read(f"- id: {'k' * n}\n  decision: Use cents.\n", "log.yaml").entries[0].written_id


@holds_up_to(249)
def test_short_line_above_a_decision_is_its_title(n):
    return read(f"- **D-1** {'Z' * n}\n\n  Decision: Use cents.\n").entries[0].heading


@holds_up_to(2)
def test_few_words_are_a_date(n):
    return keeps_kind(Kind.DATE, filler(n))


@holds_up_to(199)
def test_short_metadata_may_hold_a_rule(n):
    return not keeps_kind(Kind.METADATA, "only ".ljust(n, "z"))


@holds_up_to(1)
def test_unknown_prefix_needs_a_series(n):
    return not id_among([f"PAY-{4 + i}: Cents" for i in range(n)])


@holds_up_to(2)
def test_spaced_prefix_needs_a_longer_series(n):
    return not id_among([f"PAY {4 + i}: Cents" for i in range(n)])


@holds_up_to(2)
def test_initials_make_an_id_alone(n):
    return id_among([f"{'Q' * n}-7: Cents"])


@holds_up_to(4)
def test_acronym_keeps_its_spelling(n):
    return "#" in id_among([f"{'Q' * n} #{i}: Cents" for i in range(3)])


@holds_up_to(20)
def test_slug_takes_the_words_that_fit(n):
    return "-" in read(f"# Decisions\n\n- {'z' * (n - 4)} qqq.\n- Use cents.\n- Use mills.\n").entries[0].id


@holds_up_to(30)
def test_slug_of_wide_letters_is_longer(n):
    return "-" in read(f"# Decisions\n\n- жжжжж {'q' * (n - 11)}.\n- Use cents.\n- Use mills.\n").entries[0].id


@holds_up_to(12)
def test_duplicate_id_takes_a_little_of_its_title(n):
    return read(f"## D-1 Cents\n\n## D-1 {'z' * (n - 4)} qqq\n").entries[1].id.endswith("qqq")


@holds_up_to(29)
def test_short_unknown_label_may_mean_status(n):
    return FIELDS.kind("z" * n, "Rejected") is Kind.STATUS


@holds_up_to(79)
def test_short_value_shows_a_status(n):
    return FIELDS.is_bare_status("Rejected by ".ljust(n, "z"))


@holds_up_to(30)
def test_early_date_shows_a_date_label(n):
    return FIELDS.kind("Päivä", " 2025-03".rjust(n, "z")) is Kind.DATE


@holds_up_to(6)
def test_few_words_show_a_date_label(n):
    return FIELDS.kind("Päivä", "2025-03-01 " + filler(n - 3)) is Kind.DATE


@holds_up_to(3)
def test_few_unknown_words_are_a_label(n):
    return is_cut(f"Why: It broke.\n{filler(n).capitalize().strip()}: Use cents.")


@holds_up_to(44)
def test_short_value_ends_with_its_line(n):
    return is_cut(f"Owner: {'z' * n}\nUse cents.")


@holds_up_to(4)
def test_value_of_few_words_ends_with_its_line(n):
    return is_cut(f"Owner: {filler(n)}\nUse cents.")


@holds_up_to(3)
def test_number_near_a_verb_makes_a_note(n):
    return is_note(f"replaces {filler(n - 1)}7", STATUSES)


@holds_up_to(4)
def test_near_limit_cancels_a_banner(n):
    return not take_banner([paragraph(f"Rejected. {filler(n - 1)}only")], STATUSES)[0]


@holds_up_to(6)
def test_status_word_comes_early(n):
    return STATUSES.read(f"{filler(n - 1)}accepted")


@holds_up_to(2)
def test_near_extent_limits_a_status(n):
    return STATUSES.read(f"Rejected {filler(n - 1)}partly").partly


@holds_up_to(3)
def test_early_verb_stands_for_a_status(n):
    return STATUSES.read(f"{filler(n - 1)}amends D-2")


@holds_up_to(8)
def test_verb_may_follow_its_agent_further(n):
    return STATUSES.read(f"durch {filler(n - 2)}ergänzt")


@holds_up_to(2)
def test_limit_is_in_an_early_clause(n):
    return STATUSES.read(f"Superseded, {'zork, ' * (n - 2)}rounding only").partly


@holds_up_to(8)
def test_limit_is_a_short_clause(n):
    return STATUSES.read(f"Superseded ({filler(n - 1)}only)").partly


@holds_up_to(2)
def test_few_proposals_are_no_habit(n):
    return not is_habit(n, 0)


@holds_up_to(5)
def test_half_of_the_entries_are_no_habit(n):
    return not is_habit(n, 10 - n)


@holds_up_to(40)
def test_message_repeats_a_short_status_whole(n):
    return read(f"## D-1 Cents\n\nStatus: {'z' * n}\n").entries[0].status_word == "z" * n

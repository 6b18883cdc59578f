"""Each threshold of dates, sentences and the vocabulary, at its edge."""

from support.edges import filler, holds_up_to

from charter_hook.charter.text.dates import first_date
from charter_hook.charter.text.sentences import sentences
from charter_hook.charter.text.vocabulary import Labels, language_of


@holds_up_to(12)
def test_number_that_may_be_a_month_leaves_a_date_in_doubt(n):
    return first_date(f"{n}/01/2025") == "2025"


@holds_up_to(3)
def test_month_has_one_short_form(n):
    return first_date(f"{'December'[:n]} 2025")


@holds_up_to(2)
def test_day_before_a_month_ends_no_sentence(n):
    return len(list(sentences(f"Seit dem {'1' * n}. März gilt das."))) == 1


@holds_up_to(24)
def test_common_words_must_be_frequent(n):
    return language_of(f"the {filler(n - 1)}")


@holds_up_to(120)
def test_label_is_short(n):
    return Labels({}).kind("Why ".ljust(n, "z"))

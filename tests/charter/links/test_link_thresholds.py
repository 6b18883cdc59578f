"""Each threshold of references and claims, at its edge."""

from support.charter_samples import read
from support.edges import filler, holds_up_to

from charter_hook.charter.links.references import Directory, with_ranges_listed


def log(older="Use cents.", newer="Use mills.", title="Cents"):
    return read(f"## D-1 {title}\n\n{older}\n\n## D-2 Queue\n\nUse one.\n\n## D-3 Mills\n\n{newer}\n").entries


def ends(**texts):
    return log(**texts)[0].superseded_by


def touches(**texts):
    first = log(**texts)[0]
    return first.superseded_by or first.amended_by


def directory(*ids):
    return Directory(read("".join(f"## {id_}: Cents\n\nUse cents.\n\n" for id_ in ids)).entries)


@holds_up_to(8)
def test_verb_reaches_a_near_entry(n):
    return touches(newer=f"Amends {filler(n)}D-1.")


@holds_up_to(40)
def test_doubt_reaches_a_near_verb(n):
    return not touches(newer=f"If {filler(n - 1)}amends D-1.")


@holds_up_to(16)
def test_split_verb_has_a_near_end(n):
    return touches(older=f"Durch D-3 {filler(n - 3)}geändert.")


@holds_up_to(4)
def test_split_verb_has_a_near_object(n):
    return touches(older=f"Durch {filler(n - 2)}D-3 geändert.")


@holds_up_to(4)
def test_joiner_leads_to_a_near_reference(n):
    return ends(newer=f"Supersedes D-1 and only {filler(n - 3)}D-2.")


@holds_up_to(4)
def test_remainder_spares_a_near_entry(n):
    return not ends(newer=f"Supersedes D-1. We like the rest of {filler(n - 3)}D-1.")


@holds_up_to(4)
def test_negation_denies_a_near_verb(n):
    return not touches(newer=f"It never {filler(n - 1)}amends D-1.")


@holds_up_to(3)
def test_near_reference_is_the_subject_in_a_status(n):
    return not touches(newer=f"Status: Accepted, D-2 {filler(n - 1)}amends D-1")


@holds_up_to(3)
def test_survival_soon_after_a_semicolon_spares(n):
    return not ends(newer=f"Supersedes D-1; {filler(n - 2)}stands.")


@holds_up_to(2)
def test_this_is_the_object_of_a_near_verb(n):
    return touches(older=f"D-3 amends {filler(n - 1)}this.")


@holds_up_to(10)
def test_short_sentence_declares_an_entry_dead(n):
    return ends(newer=f"D-1 is {'now ' * (n - 3)}obsolete.")


@holds_up_to(4)
def test_few_words_describe_a_successor(n):
    return ends(older=f"Replaced by {filler(n)}D-3.")


@holds_up_to(2)
def test_few_words_lead_to_a_date(n):
    text = f"## 2025-01-02 Cents\n\nUse cents.\n\n## 2025-03-04 Mills\n\nAmends {'z ' * n}2025-01-02.\n"
    return read(text).entries[0].amended_by


@holds_up_to(6)
def test_short_subject_is_the_whole_entry(n):
    return ends(newer=f"We {filler(n)}which replaces D-1.")


@holds_up_to(3)
def test_words_mostly_of_the_title_limit_nothing(n):
    return ends(title="Cents", newer=f"Supersedes D-1 {'cents ' * (9 - n)}{filler(n)}.")


@holds_up_to(5)
def test_few_rivals_each_get_a_pointer(n):
    return read("## D-1 Cents\n\nUse cents.\n\n" * n + "## D-2 Mills\n\nAmends D-1.\n").entries[0].amended_by


@holds_up_to(50)
def test_namesakes_are_all_kept(n):
    return len(directory(*["D-1"] * n).by_title("Cents")) == n


@holds_up_to(2)
def test_short_padded_number_is_no_id(n):
    return not list(directory("ADR-0004").find(f"see {'4'.zfill(n)}"))


@holds_up_to(2)
def test_short_prefix_does_not_name_a_numbered_record(n):
    return not directory("0007").lookup(f"{'ADR'[:n]}-7")


@holds_up_to(30)
def test_short_range_is_listed(n):
    ids = [f"D-{number}" for number in range(1, n + 1)]
    return with_ranges_listed(f"D-1 to D-{n}", directory(*ids)) == ", ".join(ids)


@holds_up_to(10)
def test_notice_names_all_of_a_small_cycle(n):
    text = "".join(f"## D-{i} Cents\n\nSupersedes D-{(i + 1) % n}.\n\n" for i in range(n))
    return read(text).notices[0].message.count("D-") == n


@holds_up_to(80)
def test_notice_repeats_a_short_link_whole(n):
    link = "https://example.com/".ljust(n, "z")
    return link in read(f"## D-1 Cents\n\nSuperseded by: {link}\n").notices[0].message

"""Each threshold of which blocks are entries, at its edge."""

from support.charter_samples import overview, read, read_folder, statuses, titles
from support.edges import filler, holds_up_to

from charter_hook.charter.entries.context import Reading
from charter_hook.charter.entries.details_boxes import Folds
from charter_hook.charter.entries.outline import outline
from charter_hook.charter.entries.rules import Signs
from charter_hook.charter.entries.tables import read_table
from charter_hook.charter.filenames import conventional_charter
from charter_hook.charter.formats._blocks import parse_blocks
from charter_hook.charter.model import Hints, Kind
from charter_hook.errors import NoEntries


def found(text, path="DECISIONS.md"):
    try:
        return titles(read(text, path))
    except NoEntries:
        return []


def repeated(pattern, count, start=1):
    return "".join(pattern.replace("@", str(number)) for number in range(start, start + count))


def signs(text):
    reading = Reading(Hints())
    return Signs(
        *outline(Folds(parse_blocks(text, "D.md", reading.unread_in("D.md")), text, reading), reading), reading
    )


def section(text):
    return signs(text).root.children[0]


def is_topic(text):
    seen = signs(text)
    return seen.is_topic(seen.root.children[0])


def table(header, *rows):
    seen = signs("\n".join([header, "|-" * (header.count("|") - 1) + "|", *rows]))
    return read_table(seen.root.blocks[0], seen.heads, seen.reading)


def unread(text):
    return any("belong to no entry" in notice.message for notice in read(text).notices)


@holds_up_to(4)
def test_plain_items_are_entries_where_half_have_ids(n):
    return len(found(repeated("- **D-@** Use cents.\n", 4) + repeated("- Zork @.\n", n), "a.md")) > 4


@holds_up_to(2)
def test_heading_is_a_topic_where_two_thirds_of_its_points_are_bold(n):
    return is_topic("## Money\n\n" + repeated("**We keep all @ prices.** Yes.\n\n", 4) + "Zork.\n\n" * n)


@holds_up_to(2)
def test_three_headings_with_ids_in_a_fence_are_reported(n):
    return not read(f"## D-9 Cents\n\n```\n{repeated('## D-@ Mills' + chr(10), n)}```\n").notices


@holds_up_to(3)
def test_short_heading_over_a_list_is_a_topic(n):
    return is_topic(f"## {filler(n)}\n\n- Use cents.\n- Use UTC.\n")


@holds_up_to(6)
def test_two_chinese_characters_count_as_a_word(n):
    return is_topic(f"## {'猫' * n}\n\n- Use cents.\n- Use UTC.\n")


@holds_up_to(4)
def test_few_words_above_a_list_name_a_group(n):
    return signs(f"{filler(n).strip()}:\n\n- **D-1** Use cents.\n").root.children


@holds_up_to(60)
def test_short_line_above_a_list_names_a_group(n):
    return signs(f"{'z' * (n - 1)}:\n\n- **D-1** Use cents.\n").root.children


@holds_up_to(2)
def test_index_names_a_record_in_its_first_cells(n):
    index = f"|{' Zork |' * n} Status |\n|{'-|' * (n + 1)}\n|{' z |' * (n - 1)} [1](0001-cents.md) | Rejected |\n"
    return statuses(read_folder({"README.md": index, "0001-cents.md": "# 1. Cents\n\nUse cents.\n"})) == ["rejected"]


@holds_up_to(5)
def test_end_of_a_path_calls_a_list_of_strings_a_log(n):
    return found("- Use cents.\n- Use UTC.\n", f"decisions/{'zork/' * (n - 3)}team.yaml")


@holds_up_to(1)
def test_two_shared_keys_make_mappings_alike(n):
    keys = repeated("  zork@: Prices are kept in cents\n", n - 1)
    return not found(repeated(f"- blip: We keep all @ prices whole\n{keys}", 3), "decisions.yaml")


@holds_up_to(1)
def test_two_recurring_labels_are_fields(n):
    labels = "".join(f"**{label}:** Yes.\n\n" for label in ("Zork", "Blip")[:n])
    return not section(repeated(f"## Cents @\n\n{labels}", 3)).has_fields


@holds_up_to(39)
def test_unknown_label_is_short(n):
    return section(f"## Cents\n\n### {'z' * n}\n\nYes.\n").labels


@holds_up_to(2)
def test_name_of_a_log_says_little_else(n):
    return section(f"## decisions {filler(n)}\n").names_log


@holds_up_to(5)
def test_long_question_is_a_title_and_no_label(n):
    return section(f"## Why {filler(n - 1)}\n\nYes.\n").kind


@holds_up_to(12)
def test_table_of_fields_shows_them_early(n):
    return section("## Cents\n\n| a | b |\n|-|-|\n" + "| z | z |\n" * (n - 2) + "| Status | Accepted |\n").has_fields


@holds_up_to(300)
def test_no_weak_entries_are_sought_where_strong_ones_cover_a_third(n):
    text = f"## D-1 Cents\n\n{'z' * 86}\n\n" + repeated("## Zork @\n\nYes.\n\n", 4)
    return found(text.ljust(n, "\n")) == ["Cents"]


@holds_up_to(9)
def test_lone_heading_is_no_entry_in_a_long_log_of_bullets(n):
    return "Zork" in found("## Money\n\n" + repeated("- Use @ cents.\n", n) + "\n## Zork\n\nSome prose.\n")


@holds_up_to(200)
def test_paragraphs_are_tried_where_bullets_cover_under_half(n):
    text = f"- {'z' * 98}\n\n" + repeated("**Zork @.** Yes.\n\n", 3)
    return found(text.ljust(n, "\n")) == ["z" * 98]


@holds_up_to(4)
def test_weaker_reading_must_find_over_twice_as_many(n):
    text = repeated("## D-@ Cents\n\n", 2) + repeated(f"## Zork @\n\n{filler(20)}\n\n", n - 2)
    return len(found(text)) == 2


@holds_up_to(7)
def test_third_of_the_headings_make_entries_of_the_rest(n):
    text = repeated(f"## 2025-01-0@ Cents\n\n{filler(40)}\n\n", 4) + repeated("## Zork @\n\nYes.\n\n", n)
    return len(found(text)) > 4


@holds_up_to(4)
def test_end_of_a_path_calls_a_page_a_log(n):
    return found("- Use cents.\n- Use UTC.\n", f"decisions/{'zork/' * (n - 2)}team.md")


@holds_up_to(200)
def test_short_text_in_no_known_language_is_no_log(n):
    return not found("- Žork blip.\n- Blip žork.\n".ljust(n, "\n"), "a.md")


@holds_up_to(3)
def test_status_without_a_label_stands_near_the_top(n):
    labels = "".join(f"- {label}: Ana\n" for label in ("Author", "Deciders", "Reviewers")[: n - 1])
    return statuses(read_folder({"0001-cents.md": f"# 1. Cents\n\n{labels}\nRejected\n"})) == ["rejected"]


@holds_up_to(299)
def test_heading_with_little_text_only_groups_the_ids_under_it(n):
    return "Money" not in found(f"## D-1 Money\n\n{'z' * n}\n\n" + repeated("### D-@ Cents\n\nYes.\n\n", 2, start=2))


@holds_up_to(399)
def test_heading_with_little_text_is_a_topic_of_its_subheadings(n):
    return is_topic(f"## Money\n\n{'z' * n}\n\n### Cents\n\nYes.\n")


@holds_up_to(3)
def test_four_numbered_headings_make_a_series(n):
    seen = signs(repeated("## 2025-01-0@ Cents\n\nYes.\n\n", n))
    return not seen.rest_of_series(seen.root.children, set(seen.root.children[1:]))


@holds_up_to(7)
def test_one_reason_does_not_make_a_long_list_one_decision(n):
    points = repeated("- **We keep all @ prices.** Yes.\n", n)
    seen = signs(f"## Money\n\nWhy: it is simple.\n\n{points}\n## Time\n")
    return seen.strong_sign(seen.root.children[0])


@holds_up_to(4)
def test_three_fifths_of_a_column_show_what_it_holds(n):
    return table(
        "| Zork | Decision |", *(f"| D-{k} | Cents |" for k in range(1, 7)), *["| no id | Cents |"] * n
    ).has_ids


@holds_up_to(3)
def test_ids_stand_in_the_first_columns(n):
    return table(f"|{' Zork |' * n} Decision |", f"|{' some text |' * (n - 1)} D-1 | Cents |").has_ids


@holds_up_to(29)
def test_long_cell_only_opens_with_a_date(n):
    return Kind.DATE in table("| Zork | Decision |", f"| {'2025-01-01 '.ljust(n, 'z')} | Cents |").kinds


@holds_up_to(999)
def test_long_stretch_outside_the_entries_is_reported(n):
    return not unread(f"# Log\n\n## D-1 Cents\n\n{filler(400)}\n\n## Zork\n\n{'z' * n}\n")


@holds_up_to(2499)
def test_preamble_may_be_longer(n):
    return not unread(f"# Log\n\n{'z' * n}\n\n## D-1 Cents\n\n{filler(400)}\n")


@holds_up_to(2)
def test_numbers_that_repeat_often_are_no_ids(n):
    lists = "## Money\n\n" + repeated("@. Use @ cents.\n", 10) + "\n## Time\n\n" + repeated("@. Use @ clocks.\n", n)
    return "5" in overview(read(lists)).split(", ")


@holds_up_to(10)
def test_short_title_repeats_by_chance_and_is_no_index_line(n):
    return len(found(f"# Log\n\n## Money\n\n- {'Z' * n}\n- Use UTC.\n\n## {'Z' * n}\n\nYes.\n")) == 3


@holds_up_to(2)
def test_page_called_adr_is_a_log_only_near_the_root(n):
    return conventional_charter(f"{'docs/' * n}adr.md")


def test_bold_line_ranks_below_the_deepest_heading():
    assert section("###### Money\n\n**D-1 Cents**\n\nYes.\n\n**D-2 Mills**\n\nYes.\n").children

"""The documented limits on columns, nesting and YAML aliases hold exactly."""

from support.edges import holds_up_to

from charter_hook.charter.formats._blocks import parse_blocks
from charter_hook.charter.formats.yaml import documents
from charter_hook.charter.model import Form
from charter_hook.errors import CharterError


def blocks(text):
    return parse_blocks(text, "D.md", lambda *_: None)


@holds_up_to(100)
def test_table_has_a_limited_number_of_columns(n):
    return blocks(f"{'a |' * n}\n{'- |' * n}\n".replace("- |", "--|"))[0].form is Form.TABLE


@holds_up_to(100)
def test_deepest_list_is_read_to_its_end(n):
    try:
        return blocks("- " * n + "Cents\n")[-1].text == "Cents"
    except CharterError:
        return False


@holds_up_to(19)
def test_aliases_may_add_two_million_characters(n):
    try:
        return documents(f"a: &a {'z' * 100_001}\nb: [{'*a, ' * n}]\n", "D.yaml", lambda *_: None)
    except CharterError:
        return False

"""What MDX and Obsidian hide from a reader is not quoted, and the rest is."""

import pytest
from support.charter_samples import overview, quoted, read, read_folder


@pytest.mark.parametrize(("ending", "comment"), [("mdx", "{/* TEXT */}"), ("md", "%% TEXT %%")])
def test_comments_are_left_out_and_lines_are_kept(ending, comment):
    aside, dropped = comment.replace("TEXT", "ask Ana"), comment.replace("TEXT", "\n## D-9 Old\n\nUse floats.\n")
    text = f"## D-1 Cents\n\n{aside} Use cents {aside} in `{aside}`.\n\n{dropped}\n\n## D-2 UTC\n\nYes.\n"
    charter = read(text, f"decisions.{ending}")
    assert (overview(charter), quoted(charter)) == ("D-1, D-2", f"Cents Use cents in `{aside}`.")
    assert charter.entries[1].line == 11


@pytest.mark.parametrize(
    "rule",
    ["Print 5%% or 10%% here.", "Escape %%d and %%s.", "Write %% for one.", "Add [[bin]] or [[ -f x ]] or [[1, 2]]."],
)
def test_lookalikes_are_the_rule(rule):
    assert quoted(read(f"## D-1 Signs\n\n{rule}\n\n## D-2 More\n\nAnd %% too.\n")) == f"Signs {rule}"


def test_components_give_their_text():
    text = (
        "import Tabs from './Tabs';\n\n## D-1 Cents\n\n<Note\n  kind={{a: 1}}>\n\nReturn List<Cent>.\n\n</Note>\n\n"
        'import duties are apart.\n\n## D-2 Floats\n\n<Badge status="rejected" />\n\n'
        "<Tabs>\n    ## D-3 UTC\n\n    Use UTC.\n</Tabs>\n"
    )
    charter = read(text, "decisions.mdx")
    assert overview(charter) == "D-1, D-2 rejected, D-3"
    assert quoted(charter) == "Cents Return List<Cent>. import duties are apart."


@pytest.mark.parametrize(
    "said",
    [
        "status:: superseded by [[Use tables]]",
        "- superseded by:: [[Use tables|the next one]]",
        "[status:: superseded by [[Use tables#Decision]]]",
    ],
)
def test_inline_field_and_wiki_link_end_a_note(said):
    charter = read_folder({"Use queues.md": f"# Queues\n\n{said}\n\nYes.", "Use tables.md": "# Tables\n\nYes."})
    assert overview(charter) == "queues superseded by tables, tables"


def test_words_between_comments_are_kept():
    assert quoted(read("## D-1 Cents\n\n<!-- a --> Never <!-- b --> round.\n")) == "Cents Never round."

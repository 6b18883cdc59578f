"""What we write is stable under Prettier's defaults."""

import os
import random

from support.outside import program, sealed
from support.repos import CHARTER, SUMMARY, entry, log
from support.setups import init

PIECES = [
    *["word", "Stop.", "a_b", "`c d`", "**bold**", "*slanted*", "__strong__", "2 * 3", "[a](b c)", "<b>", "@name", "`"],
    *[
        "&amp;",
        "#",
        "1.",
        "~",
        "|",
        "\\_",
        "日本語",
        "\u00a0",
        "\n\n",
        "\n- ",
        "\n  * ",
        "\n3. ",
        "\n\n```\nx  y\n```\n\n",
    ],
    "\n\n| a | long |\n|-|-|\n| b | c |\n\n",
]


def changed_by_prettier(repo):
    prettier = sealed(program("node"), program("prettier"), "--list-different", ".", "!**/DECISIONS.md")
    listed = repo.call(*prettier, env=os.environ | {"NO_COLOR": "1"})
    assert listed.code in (0, 1), listed.text
    return listed.out.split()


def test_no_block_rule_file_or_setting_is_reformatted(repo):
    repo.write("CLAUDE.md", "@AGENTS.md\n")
    repo.write("AGENTS.md", "---\ntitle: Guide\n---\n\n# Guide\n" + "\nWords and more words.\n" * 900)
    repo.write(".gemini/settings.json", '{\n  "theme": "dark"\n}\n')
    repo.start(log() + entry(4, "Ask *only* @payments."))
    init(repo, "all", options=["--mcp"])
    assert changed_by_prettier(repo) == []
    repo.write("untidy.md", "* a\n")
    assert changed_by_prettier(repo) == ["untidy.md"]


def test_no_summary_is_reformatted_whatever_markup_its_charter_has(repo):
    chance = random.Random(1)
    for number in range(60):
        rules = (f"Always {' '.join(chance.choices(PIECES, k=chance.randint(1, 4)))} holds." for _ in range(2))
        repo.write(f"p{number}/DECISIONS.md", "".join(entry(*each) for each in enumerate(rules, 1)))
    repo.write("GEMINI.md", "@./AGENTS.md\n")
    init(repo, "cursor", "antigravity", "claude")
    assert changed_by_prettier(repo) == []


def test_a_summary_of_plain_rules_needs_no_comment_for_it(repo):
    repo.start(log() + entry(4, "Call `pay_now` **once**, as snake_case says."))
    assert "prettier" not in repo.read(SUMMARY)
    repo.append(CHARTER, entry(5, "Call it *once*."))
    repo.ok("run")
    assert "<!-- prettier-ignore -->\n- **" in repo.read(SUMMARY)

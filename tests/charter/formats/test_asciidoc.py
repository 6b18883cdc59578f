"""AsciiDoc gives the entries, statuses and lines that its reader sees."""

import pytest
from support.charter_samples import overview, quoted, read, read_folder

LOG = """= Decisions
Ana Ruiz <ana@example.com>
:toc: left
:days: 30

////
== D-9 Commented out
////

[[cents]]
== D-1 Cents
Status:: Superseded by <<whole,the newer rule>>

Store cents.

[#whole]
== D-2 Whole units
Status:: Accepted
Why:: Nobody pays in cents.

[comment]
Ask finance
and legal.

// ask finance
Store *whole* units for {days} days, [line-through]#in cash# as https://example.com/x[the bank] does.

NOTE: Except in Japan.

[source,text]
----
== D-8 An example
----

. Round up.
.. Then log it.
. Tell the payer.
"""


def test_sections_are_entries_on_their_own_lines():
    charter = read(LOG, "DECISIONS.adoc")
    assert (overview(charter), charter.notices) == ("D-1 superseded by D-2, D-2", [])
    assert [entry.line for entry in charter.entries] == [11, 17]


def test_rule_is_quoted_without_comments_or_struck_text():
    text = quoted(read(LOG.replace("Why:: Nobody pays in cents.", ""), "DECISIONS.adoc"), 1)
    assert text == (
        "Whole units Store **whole** units for 30 days, as the bank does. Except in Japan. == D-8 An example "
        "Round up. Then log it. Tell the payer."
    )


@pytest.mark.parametrize(
    ("table", "lines"),
    [
        ("|===\n|Id |Decision |Status\n\n|D-1 |Use cents. |Rejected\n|D-2 |Use UTC. |Accepted\n|===", [4, 5]),
        (
            '[cols="1,2*"]\n|===\n|Id\n|Decision\n|Status\n\n|D-1\na|Use\ncents.\n|Rejected\n\n'
            "|D-2\n|Use UTC.\n|Accepted\n|===",
            [7, 12],
        ),
        (',===\nId,Decision,Status\nD-1,"Use cents.",Rejected\nD-2,Use UTC.,Accepted\n,===', [3, 4]),
    ],
)
def test_table_gives_an_entry_a_row(table, lines):
    charter = read(table, "decisions.adoc")
    assert (overview(charter), quoted(charter)) == ("D-1 rejected, D-2", "Use cents.")
    assert [entry.line for entry in charter.entries] == lines


@pytest.mark.parametrize(
    "status",
    [
        ":status: superseded by xref:../2/index.adoc[the next one]",
        ":page-status: Superseded by ADR 2",
        "\n== Status\n\nSuperseded by link:../2/index.adoc[]",
        '\n[cols="h,1"]\n|===\n|Date\n|2024-01-02\n\n|Status\n|Superseded by <<../2/index.adoc#,Tables>>\n|===',
        "\n|===\nh|Status |Superseded by ADR 2\nh|Date |2024-01-02\n|===",
        "\nStatus::\n  Superseded by ADR 2",
        "\nWARNING: Superseded by ADR 2.",
        "\n[WARNING]\n====\nSuperseded by ADR 2.\n====",
        "\n*Status:* Superseded by ADR 2",
    ],
)
def test_record_in_a_folder_of_its_own_gives_its_status(status):
    body = "\n\n== Context\n\nIt came up.\n\n== Decision\n\nUse it.\n"
    charter = read_folder({"1/index.adoc": f"= Queues\n{status}{body}", "2/index.adoc": f"= Tables{body}"})
    assert (overview(charter), quoted(charter, 1)) == ("1 superseded by 2, 2", "Tables Use it.")


def test_index_page_gives_the_status_of_a_silent_record():
    index = "|===\n|Record |Status\n|xref:0001-queues.adoc[Queues] |Rejected\n|==="
    assert overview(read_folder({"index.adoc": index, "0001-queues.adoc": "= Queues\n\nUse them."})) == "0001 rejected"


def test_attributes_that_cite_each_other_stay_small():
    text = ":a: words\n" + ":a: {a}{a}\n" * 60 + "\n== D-1 Cents\n\nUse cents.\n"
    assert quoted(read(text, "decisions.adoc")) == "Cents Use cents."


def test_header_is_neither_a_rule_nor_an_entry():
    header = "= Decisions\nv0.1\n:status: accepted\n:revdate: 2024-01-02\n\n"
    record = f"{header}* Deciders:\n** Ana\n\n== Decision\n\nUse cents.\n"
    assert quoted(read_folder({"0001-cents.adoc": record})) == "Decisions Use cents."
    assert overview(read(f"{header}* Use cents.\n* Use UTC.\n", "decisions.adoc")) == "use-cents, use-utc"

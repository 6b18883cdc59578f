"""However a spreadsheet saved a register, each row is an entry."""

import pytest
from support.charter_samples import notices, overview, quoted, read

from charter_hook.errors import CharterError, NoEntries

ROWS = ["Id|Decision|Why|Status", 'D-1|"Use cents, not floats."|Exact.|Accepted', "D-2|Use local time.|Easy.|Rejected"]
SHEET = "\n".join(ROWS) + "\n"
COMMAS = SHEET.replace("|", ",")


@pytest.mark.parametrize(
    ("content", "line"),
    [
        (COMMAS, 3),
        (SHEET.replace("|", ";").replace('"', ""), 3),
        (SHEET.replace("|", "\t").encode("utf-16"), 3),
        (("sep=;\n" + SHEET.replace("|", ";")).encode("utf-8-sig"), 4),
        ("Our decisions,,,\nOwner,Ana,,\n,,,\n" + COMMAS + ",,,\n", 6),
        ("".join(f";{row.replace('|', ';;')};\n" for row in ROWS), 3),
        (COMMAS.replace("cents, ", "cents,\n"), 4),
        (COMMAS.replace("D-2", "Id,Decision,Why,Status\nD-2"), 4),
        (COMMAS + "Total,2,,\n", 3),
    ],
)
def test_saving_does_not_change_the_rows(content, line):
    charter = read(content, "decisions.csv")
    assert (overview(charter), quoted(charter)) == ("D-1, D-2 rejected", "Use cents, not floats.")
    assert charter.entries[1].line == line


@pytest.mark.parametrize("header", ["Nr;Entscheidung;Stand\n", "Tunnus;Päätös;Tila\n", ""])
def test_columns_are_told_by_their_cells(header):
    text = f"{header}D-1;Use cents.;accepted\nD-2;Use local time.;rejected\n"
    assert overview(read(text, "decisions.csv")) == "D-1, D-2 rejected"


def test_row_that_names_a_group_gives_its_status():
    text = "Id,Decision,Why\nD-1,Use cents.,Exact.\nRejected,,\nD-2,Use floats.,Easy.\nD-3,,\n"
    charter = read(text, "decisions.csv")
    assert (overview(charter), charter.notices) == ("D-1, D-2 rejected", [])


@pytest.mark.parametrize("row", [",Except in Japan.,,", "D-3,Use UTC, always.,Easy.,Rejected"])
def test_row_out_of_shape_is_reported(row):
    assert ("unread text", 4) in notices(read(f"{COMMAS}{row}\n", "decisions.csv"))


def test_unclosed_quote_is_refused_with_its_line():
    with pytest.raises(CharterError, match=":2: not valid CSV"):
        read(COMMAS.replace('floats."', "floats."), "decisions.csv")


def test_data_set_is_no_register():
    with pytest.raises(NoEntries):
        read("id,decision,reason\n" + "".join(f"{n},manual review,Income of {n}\n" for n in range(9)), "decisions.csv")


@pytest.mark.parametrize(
    "text",
    [
        "id,description,decision\nD-1,Use cents,Approved\nD-2,Use floats,Declined\n",
        "id,topic,decision\nD-1,Use cents,Approved\nD-2,Use floats,Declined\n",
        "id,title,decision,status\nD-1,Prices,Cents,accepted\nD-2,Rates,Floats,rejected\n",
    ],
)
def test_decision_column_may_hold_a_verdict_or_one_word(text):
    assert overview(read(text, "decisions.csv")) == "D-1, D-2 rejected"

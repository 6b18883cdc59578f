"""Every notice goes when its advice is followed."""

import re

import pytest
import yaml
from support.charter_samples import overview, read
from support.repos import CHARTER

from charter_hook.charter.model import Correction, Status

FOLDER = "docs/adr"
RECORD = "# 1. Road\n\nStatus: accepted\n\nSend by road.\n"
SHEET = "id,status,decision\nD-1,accepted,Send it by rail\nD-2,accepted,{}\nD-3,accepted,Count in cents\n"
SIGNED = "### D-{} Post\n\nDecision: Post it.\n\nDecided by: the board\n\n"


def log(first="", second="", rest=""):
    return f"# Decisions\n\n## D-1 Road\n\n{first}\n\nDrive.\n\n## D-2 Rail\n\n{second}\n\nRide.\n\n{rest}"


CASES = {
    "unknown word": ("unknown status", log("Status: brewing", "Status: brewing")),
    "word of other things": ("unknown status", log("Status: deprecated routes answer 410")),
    "remark": ("doubtful status", log("Status: Accepted (superseded by the rewrite)")),
    "misfiled": ("doubtful status", log(rest="## Pending\n\n### D-3 Fax\n\nStatus: open\n\n" + SIGNED.format(4))),
    "no such older entry": ("dangling link", log(second="Supersedes D-500.")),
    "no such successor": ("dangling link", log("Status: superseded by D-500")),
    "successor in prose": ("dangling link", log("Superseded by the platform handbook.")),
    "proposed successor": ("disputed link", log("Status: superseded by D-2", "Status: proposed")),
    "text and target": ("disputed link", log(rest="## D-3 Air\n\nSupersedes [D-1](#d-2-rail).\n")),
    "a part, perhaps": ("disputed link", log(second="Supersedes D-1 — the weight limit")),
    "cycle": ("cycle", log("Supersedes D-2.", "Supersedes D-1.")),
    "one id twice": ("duplicate id", log(rest="## D-2 Air\n\nFly.\n")),
    "sections": ("unread text", log(rest='## Team "rituals"\n\nWe meet.\n\n## `Desks`: ours\n\nWe share.\n')),
    "long passage": ("unread text", log(rest="## Team rituals\n\n" + "We meet on Mondays. " * 60)),
    "fenced entries": ("unread text", log(rest="```\n## D-7 A\n## D-8 B\n## D-9 C\n```\n")),
    "other format": ("unread record", {"0001-road.md": RECORD, "0002-rail.org": "* Rail\n"}),
    "no record": ("unread record", {"0001-road.md": RECORD, "minutes.md": "We met.\n"}),
    "index": (
        "doubtful status",
        {"0001-road.md": RECORD, "README.md": "| ADR | Status |\n|-|-|\n| [1](0001-road.md) | Superseded |\n"},
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_each_setting_that_a_notice_offers_settles_it(repo, case):
    kind, content = CASES[case]
    path = CHARTER if isinstance(content, str) else FOLDER
    for name, text in ({"": content} if path == CHARTER else content).items():
        repo.write(f"{path}/{name}".rstrip("/"), text)
    (notice,) = repo.ok("list", "--json").json["charters"][0]["notices"]
    offers = re.findall(r"`([^`]+: [\[{][^`]+)`", notice["message"].replace("`ID:", "`D-1:"))
    assert (notice["kind"], bool(offers)) == (kind, True)
    for offer in offers:
        setting = offer if offer.startswith(("dismiss", "statuses")) else f"corrections:\n      {offer}"
        repo.write(".charter-hook.yaml", f"charters:\n  - path: {path}\n    {setting}\n")
        assert repo.ok("list", "--json").json["charters"][0]["notices"] == [], offer


@pytest.mark.parametrize(
    ("path", "wrong", "mended"),
    [
        (CHARTER, log(rest="```\nls\n## D-3 Air\n"), log(rest="```\nls\n```\n## D-3 Air\n")),
        (CHARTER, log(rest="<!-- aside\n"), log(rest="<!-- aside -->\n")),
        ("d.yaml", "- id: D-1\n  decision: Use port #8 only\n", "- id: D-1\n  decision: 'Use port #8 only'\n"),
        ("d.csv", SHEET.format("Paint the vans red, or blue"), SHEET.format('"Paint the vans red, or blue"')),
    ],
)
def test_a_notice_of_broken_syntax_goes_when_that_is_mended(path, wrong, mended):
    assert (len(read(wrong, path).notices), read(mended, path).notices) == (1, [])


def test_dismissing_one_section_leaves_the_notice_of_another():
    (notice,) = read(log(rest="## Rituals\n\nWe meet.\n\n## Desks\n\nWe share.\n"), dismiss=("rituals",)).notices
    assert yaml.safe_load(re.search("`(dismiss.*)`", notice.message)[1]) == {"dismiss": ["Desks"]}


@pytest.mark.parametrize(
    ("correction", "left"),
    [
        (Correction(1, amended_by=("D-2",)), ("D-1", "D-2")),
        (Correction(1, superseded_by=()), ("D-1", "D-2")),
        (Correction(1, superseded_by=("D-2",)), ("D-2",)),
        (Correction(1, Status.ACCEPTED), ("D-2",)),
    ],
)
def test_only_a_correction_of_its_own_status_settles_an_unknown_word(correction, left):
    charter = read(log("Status: brewing", "Status: brewing"), corrections={"D-1": correction})
    assert [notice.about for notice in charter.notices] == [left]
    assert tuple(entry.id for entry in charter.entries if entry.doubtful) == left
    assert "proposed" not in overview(charter)

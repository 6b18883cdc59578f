import pytest
from support.agent_events import read, start
from support.repos import CHARTER, LOCK, SUMMARY, record

from charter_hook.charter.corrections import Corrector
from charter_hook.charter.model import Aspect, Correction, Entry, Hints, Notice, Status
from charter_hook.charter.read import read_charter
from charter_hook.job import WORTH_A_MEMO

SETTINGS = ".charter-hook.yaml"
LOG = """\
# Decisions

## D-1 Parcels go by road

Every parcel travels by lorry.

## D-2 Parcels go by rail

Supersedes D-1. Every parcel travels by train.

## D-3 Invoices are posted

**Status:** Superseded by D-4

Invoices go out on paper.

## D-4 Invoices are emailed

Invoices go out as attachments.

## D-5 Drivers take cash

**Status:** Rejected

Cash is taken at the door.

## D-6 Labels are printed at the depot

Labels come from the depot's printer.

## D-7 Labels carry a barcode

Amends D-6. Each label has a barcode.
"""
AS_READ = {"D-1": "superseded >D-2", "D-3": "superseded >D-4", "D-5": "rejected", "D-6": "accepted ~D-7"}


def correct(repo, *lines, path=CHARTER):
    """The first correction is on line 4."""
    repo.write(SETTINGS, f"charters:\n  - path: {path}\n    corrections:\n" + "".join(f"      {x}\n" for x in lines))


def reading(repo):
    return {
        id_: " ".join([e["status"], *(f">{x}" for x in e["superseded_by"]), *(f"~{x}" for x in e["amended_by"])])
        for id_, e in repo.entries().items()
    }


@pytest.mark.parametrize(
    ("lines", "changes"),
    [
        (["D-4: {status: superseded}"], {"D-4": "superseded"}),
        (["d4: {superseded_by: '7'}"], {"D-4": "superseded >D-7"}),
        (["D-1: {status: Accepted}"], {"D-1": "accepted"}),
        (["D-1: {superseded_by: []}"], {"D-1": "accepted"}),
        (["D-1: {superseded_by: [D-7]}"], {"D-1": "superseded >D-7"}),
        (["D-1: {status: superseded, superseded_by: []}"], {"D-1": "superseded"}),
        (["D-1: {amended_by: [D-7]}"], {"D-1": "superseded >D-2 ~D-7"}),
        (["D-3: {superseded_by: []}"], {"D-3": "superseded"}),
        (["D-3: {amended_by: [D-4]}"], {"D-3": "accepted ~D-4"}),
        (["D-6: {amended_by: []}"], {"D-6": "accepted"}),
        (["D-6: {superseded_by: [D-7]}"], {"D-6": "superseded >D-7"}),
        (["D-2: {status: proposed}"], {"D-1": "accepted", "D-2": "proposed"}),
        (["D-2: {ignore: true}"], {"D-1": "accepted", "D-2": None}),
        (["D-2: {superseded_by: [D-1]}"], {"D-1": "accepted", "D-2": "superseded >D-1"}),
        (["D-7: {superseded_by: [D-6]}"], {"D-6": "accepted", "D-7": "superseded >D-6"}),
        (
            ["D-2: {superseded_by: [D-3]}", "D-4: {superseded_by: [D-7]}"],
            {"D-2": "superseded >D-3", "D-4": "superseded >D-7"},
        ),
    ],
    ids=str,
)
def test_a_correction_is_the_last_word_and_the_rest_follows_from_it(repo, lines, changes):
    repo.write(CHARTER, LOG)
    correct(repo, *lines)
    wanted = {f"D-{number}": "accepted" for number in range(1, 8)} | AS_READ | changes
    assert reading(repo) == {id_: said for id_, said in wanted.items() if said}
    repo.ok("run")
    repo.ok("check")


def test_a_rejection_that_is_given_a_successor_stays_listed_as_reversed(repo):
    correct(repo, "D-5: {superseded_by: [D-7]}")
    assert "**D-5** [reversed by D-7]" in repo.start(LOG).read(SUMMARY)


def test_a_correction_holds_on_every_route_though_their_caches_are_warm(repo):
    repo.write("labels.py", "# See D-6 and D-4.\n")
    repo.start(LOG)
    routes = (["for", "labels.py"], ["search", "depot printer attachments"], ["titles"])
    assert all("D-4" in (out := repo.ok(*route).out) and "D-6" in out for route in routes)
    correct(repo, "D-6: {superseded_by: [D-2]}", "D-4: {ignore: true}")
    for route in routes:
        assert not {"D-4", "D-6"} & {each["id"] for each in decisions_in(repo.ok(*route, "--json").json)}
    assert "D-6: superseded, replaced by D-2" in repo.ok("show", "D-6").out
    assert repo.tool("show", "D-4").code == 2


def test_an_agent_is_told_of_a_correction_before_the_summary_is_rewritten(repo):
    repo.write("letters.py", "# See D-3.\n")
    repo.start(LOG)
    assert "on paper" not in read(repo, "letters.py", session_id="earlier")
    correct(repo, "D-3: {status: accepted}", "D-6: {superseded_by: [D-2]}")
    assert "Invoices go out on paper." in read(repo, "letters.py")
    assert "D-6 (replaced by D-2)" in start(repo, session_id="later")


def decisions_in(answer):
    return [each for part in answer.get("files", [answer]) for each in part["decisions"]]


def test_the_summary_is_stale_when_a_correction_comes_changes_or_goes_but_not_when_it_moves(repo):
    lock = repo.start(LOG).read(LOCK)
    for line in ("D-1: {superseded_by: [D-4]}", "D-1: {superseded_by: [D-7]}"):  # the summary never shows D-1
        correct(repo, line)
        assert "D-1" in (result := repo.tool("check")).out
        assert result.code == 1
        repo.ok("run")
    correct(repo, "# The log says otherwise.", "d1: {superseded_by: D7}")
    repo.ok("check")
    correct(repo)
    assert repo.tool("check").code == 1
    repo.ok("run", "--force")  # or its former successors would keep the rank that they took over
    assert repo.read(LOCK) == lock


def test_a_commit_of_the_settings_alone_rewrites_the_summary(repo):
    repo.start(LOG)
    correct(repo, "D-4: {status: superseded}")
    repo.git("add", SETTINGS)
    repo.tool("run", "--staged")
    assert "attachments" not in repo.read(SUMMARY)


def test_a_folder_that_is_read_from_its_memo_takes_a_correction_and_forgets_it(repo):
    for number in (1, 2):
        repo.write(f"docs/adr/000{number}-part.md", record(number) + "\n## Why\n\n" + "So. " * (WORTH_A_MEMO // 8))
    correct(repo, path="docs/adr")
    before = repo.ok("titles").out
    correct(repo, "1: {superseded_by: [2]}", path="docs/adr")
    assert "part 1" not in repo.ok("titles").out
    correct(repo, path="docs/adr")
    assert "part 1" in before == repo.ok("titles").out


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("D-66: {status: accepted}", "Did you mean 'D-6'?"),
        ("zebra: {status: accepted}", "Its ids are D-1, "),
        ("D-6: {amended_by: [D-77]}", "Did you mean 'D-7'?"),
        ("D-6: {status: superceded}", "Did you mean 'superseded'?"),
        ("D-6: {superseded-by: [D-7]}", "Did you mean 'superseded_by'?"),
        ("D-6: superseded", "For example: D-6: {status: superseded}"),
        ("D-6: {ignore: maybe}", "Choose from true, false"),
        ("D-6: {amended_by: [D-6]}", "itself"),
        ("D-6: {amended_by: [D-4]}", "which line 4 ignores"),
        ("D-6: {amended_by: [D-7], superseded_by: [D-7]}", "both replace and amend"),
        ("D-6: {status: accepted, superseded_by: [D-7]}", "can't be accepted and also superseded"),
        ("D-4: {status: accepted}", "corrected at line 4 too"),
        ("d4: {status: accepted}", "corrected at line 4 too"),
    ],
)
def test_a_mistake_is_an_error_at_its_line_and_nothing_is_written(repo, line, said):
    repo.write(CHARTER, LOG)
    correct(repo, "D-4: {ignore: true}", line)
    result = repo.tool("run")
    assert (result.code, repo.exists(SUMMARY)) == (2, False)
    assert f"{SETTINGS}:5: " in result.err
    assert said in result.err


def test_corrections_cannot_end_entries_in_a_circle(repo):
    repo.write(CHARTER, LOG)
    correct(repo, "D-2: {superseded_by: D-4}", "D-4: {superseded_by: D-7}", "D-7: {superseded_by: D-2}")
    assert "would supersede each other" in repo.tool("run").err


def test_a_correction_leaves_its_line_as_the_reason():
    corrections = {"D-1": Correction(8, superseded_by=()), "D-7": Correction(9, ignore=True)}
    charter = read_charter(CHARTER, {CHARTER: LOG.encode()}, Hints(corrections=corrections))
    given = [
        (r.aspect, r.line) for e in (charter.entries[0], *charter.ignored) for r in e.reasons if r.source == SETTINGS
    ]
    assert given == [(Aspect.LINK, 8), (Aspect.STATUS, 8), (Aspect.BOUNDS, 9)]


def test_a_correction_settles_the_doubts_about_its_entry_and_no_others():
    entries = [Entry(CHARTER, 1, "", [], id=id_, doubtful=True) for id_ in "ABC"]
    notices = [Notice(CHARTER, 1, "", "", about) for about in (("A", "B", "C"), ("C",), ())]
    corrector = Corrector(CHARTER, entries, {"A": Correction(4, Status.ACCEPTED)})
    assert list(corrector.unsettled(notices)) == notices[1:]
    assert [entry.doubtful for entry in entries] == [False, False, True]

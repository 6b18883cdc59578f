import marshal
import random
import tracemalloc

import pytest
from support.repos import record

from charter_hook import job
from charter_hook.cache import Shelf, unsealed
from charter_hook.charter.entries import folder
from charter_hook.lookup.charter_index import digest_of
from charter_hook.repo.discovery import all_charters
from charter_hook.repo.workspace import Workspace

RECORDS = 8
TITLES = ("Queue the mail", "Keep money in cents", "Cache the prices", "Sign every webhook")
STATUSES = ("Accepted", "Accepted", "Rejected", "Proposed", "Superseded by ADR-{n}", "Parked", "")
RULES = (
    "Supersedes ADR-{n}.",
    "This amends ADR-{n} for refunds.",
    'Replaces "{title}".',
    "See [the record](000{n}-part.md).",
    "Code in `src/part{n}/**` must not log prices.",
    "{title}, except in `jobs/night{n}.py`.",
)


@pytest.fixture(autouse=True)
def _every_folder_has_a_memo(monkeypatch):
    monkeypatch.setattr(job, "WORTH_A_MEMO", 0)


def digest(repo):
    workspace = Workspace(start=str(repo.path))
    parts, cards = digest_of(workspace, all_charters(workspace)[0])
    return parts, [marshal.loads(unsealed(Shelf(cards)[number], number)) for number in range(len(parts["damping"]))]


def edit(repo, chance):
    """Changes one line of one record, or else something that bears on all of them."""

    def one_of(texts):
        return chance.choice(texts).format(n=chance.randint(1, RECORDS), title=chance.choice(TITLES))

    number = chance.randint(1, RECORDS)
    path, action = f"docs/adr/000{number}-part.md", chance.randrange(10)
    if not repo.exists(path):
        repo.write(path, record(number, one_of(TITLES), one_of(STATUSES), one_of(RULES)))
    elif action == 0:
        (repo.path / path).unlink()
    elif action == 1:
        repo.write("docs/adr/README.md", f"| ADR | Status |\n|---|---|\n| ADR-{number} | {one_of(STATUSES)} |\n")
    elif action == 2:
        repo.write(".charter-hook.yaml", f"statuses: {{parked: {one_of(('accepted', 'rejected'))}}}\n")
    elif action == 3:
        repo.ok("run", "--offline")
    else:
        lines = repo.read(path).split("\n")
        at, line = chance.choice([(0, f"# {number}. {one_of(TITLES)}"), (4, one_of(STATUSES)), (12, one_of(RULES))])
        repo.write(path, "\n".join([*lines[:at], line, *lines[at + 1 :]]))


@pytest.mark.parametrize("seed", range(3))
def test_after_any_edits_the_lookup_knows_what_a_cold_read_gives(repo, monkeypatch, seed):
    chance = random.Random(seed)
    repo.write("docs/adr/0009-last.md", record(9, decision='Replaces "Queue the mail". See ADR-3.'))
    for _ in range(50):
        edit(repo, chance)
        with monkeypatch.context() as patch:
            patch.setattr(job, "WORTH_A_MEMO", 10**9)
            cold = digest(repo)
        assert digest(repo) == cold


def test_an_edit_to_one_record_reads_only_that_record(repo, monkeypatch):
    for number in range(1, RECORDS):
        repo.write(f"docs/adr/000{number}-part.md", record(number))
    repo.ok("titles")
    read, original = [], folder.read_record
    monkeypatch.setattr(folder, "read_record", lambda *given, **more: read.append(given[1]) or original(*given, **more))
    repo.append("docs/adr/0003-part.md", "Never on a Friday.\n")
    assert "Never on a Friday." in repo.ok("show", "0003").out
    assert read == ["docs/adr/0003-part.md"]


@pytest.mark.parametrize("point", ["Aisle {} is mopped.", "Aisle {} is mopped, except under point 1."])
def test_memory_grows_in_step_with_the_points_of_a_record(repo, point):
    def peak(points):
        rule = "1. Clean the depot:\n" + "".join(f"   - {point.format(number)}\n" for number in range(points))
        repo.write("docs/adr/0001-depots.md", record(1, decision=f"{rule}2. Lock it."))
        tracemalloc.start()
        try:
            assert f"Aisle {points - 1} " in digest(repo)[1][0]["text"]
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    repo.write("docs/adr/0002-vans.md", record(2))
    _, small, large = map(peak, (10, 100, 400))  # the first loads the readers
    assert large < 6 * small

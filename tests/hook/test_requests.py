import pytest
from support.agent_events import ask, printed_command, read, send, start
from support.repos import CHARTER, entry

from charter_hook.hook import budget

REFUNDS = "A refund goes back to the card that paid, and never becomes store credit."
SESSIONS = "A login cookie is signed, and expires after an hour."
TESTS = "The tests run before each commit and push, and a change that fails them is fixed first."
PADDING = " It holds for every region, and for every channel through which an order can arrive."


def decided(number, title, rule):
    return f"## D-{number} {title}\n\n**Decision:** {rule}\n\n"


def set_up(repo, *more):
    """The summary has room for no rule, and no titles are given."""
    repo.write(".charter-hook.yaml", "budget: 400\ntitles: 0\n")
    repo.write("a.py", "x = 1\n")
    own = [("Refunds go to the card", REFUNDS), ("Login cookies are signed", SESSIONS), ("Run the tests", TESTS)]
    entries = [decided(number, title, rule + PADDING * 2) for number, (title, rule) in enumerate(own, 1)]
    repo.start("".join([*entries, *more, *(entry(number) for number in range(50, 60))]))
    assert start(repo) == ""
    return repo


@pytest.fixture
def shop(repo):
    return set_up(repo)


def write(repo, text, path="a.py"):
    return send(repo, "PostToolUse", tool_name="Edit", tool_input={"file_path": path, "new_string": text})


def test_a_request_brings_the_rule_that_it_concerns_once(shop):
    told = ask(shop, "Let customers take their refund as store credit")
    assert REFUNDS in told and SESSIONS not in told and "possibly relevant" in told
    assert ask(shop, "Show refunds as store credit on the receipt") == ""


@pytest.mark.parametrize("prompt", ["run the tests", "Looks good, commit & push it!", "gracias, sigue", "", "?"])
def test_a_request_with_no_subject_brings_nothing(shop, prompt):
    assert ask(shop, prompt) == ""


@pytest.mark.parametrize("prompt", ["run the unit tests", "run the tests, then commit and push to origin"])
def test_a_chore_with_a_stray_word_brings_no_rule_about_chores(shop, prompt):
    assert ask(shop, prompt) == ""


def test_a_short_request_brings_the_rule_on_its_subject(shop):
    assert SESSIONS in (told := ask(shop, "fix the login cookie and run the tests")) and TESTS not in told


def test_a_request_that_names_an_id_gets_that_rule(shop):
    assert SESSIONS in (told := ask(shop, "Does this agree with D-2?")) and "asked for by id" in told


def test_the_request_steers_later_files_even_after_a_chore_and_in_a_subagent(shop):
    assert read(shop, "a.py") == ""
    ask(shop, "Let customers take their refund as store credit")
    ask(shop, "yes, go ahead")
    assert REFUNDS in read(shop, "a.py", agent_id="a")


def test_the_words_of_a_request_are_kept_nowhere(shop):
    ask(shop, "Refund the zebra-coloured marzipan")
    kept = b"".join(path.read_bytes() for path in (shop.path / ".git/charter-hook").rglob("*") if path.is_file())
    assert b"zebra" not in kept and b"marzipan" not in kept and shop.status() == ""


def test_new_text_brings_the_rule_that_it_touches(shop):
    assert write(shop, "y = 2") == ""
    assert SESSIONS in write(shop, "def set_login_cookie(response): response.cookie(signed=False)")


def test_a_long_rule_comes_as_whole_passages_with_its_exception_and_the_command_for_the_rest(repo):
    passages = [f"Step {n} of an export is written to the archive.{PADDING * 3}" for n in range(30)]
    passages[20] = "Except for the auditors' exports, which are never archived."
    set_up(repo, decided(4, "Exports are archived", "\n\n".join(passages)))
    told = ask(repo, "Stop writing exports to the archive")
    assert "only a part" in told and "[…]" in told and passages[0] in told and passages[20] in told
    assert all((passage in told) == (passage[:10] in told) for passage in passages)
    assert passages[-1] not in told and passages[-1] in repo.ok(*printed_command(told)).out


@pytest.mark.parametrize(
    "exception",
    ["Except for these:\n\n- drafts\n- the auditors' copies", "|Kind|Kept|\n|-|-|\n|All|except the auditors' copies|"],
)
def test_a_part_keeps_an_exception_that_is_a_list_or_a_table(repo, exception):
    passages = [f"Step {n} of an export is written to the archive.{PADDING * 3}" for n in range(30)]
    passages[20] = exception
    set_up(repo, decided(4, "Exports are archived", "\n\n".join(passages)))
    assert "only a part" in (told := ask(repo, "Stop writing exports to the archive")) and "auditors' copies" in told


def test_a_part_says_so_when_it_cannot_hold_every_exception(repo):
    passages = [f"An export of kind {n} is archived, unless it is empty.{PADDING * 3}" for n in range(30)]
    set_up(repo, decided(4, "Exports are archived", "\n\n".join(passages)))
    assert "more exceptions are in the rest" in ask(repo, "Stop writing exports to the archive")


SUBJECTS = ["parcel", "voucher", "ledger", "pallet", "barcode", "courier"]


@pytest.fixture
def spent(repo):
    """A task that has read a file on each subject, with what it was told."""
    set_up(
        repo,
        *(decided(n, f"Each {s} is numbered", f"Number each {s}.{PADDING * 18}") for n, s in enumerate(SUBJECTS, 4)),
    )
    for subject in SUBJECTS:
        repo.write(f"{subject}.py", f"# Number each {subject}.\ndef number_{subject}({subject}): ...")
    return [read(repo, f"{subject}.py") for subject in SUBJECTS]


def test_guesses_stop_at_the_tasks_budget_and_are_then_only_named(spent):
    assert "Number each parcel." in spent[0]
    assert "Number each courier." not in "".join(spent) and "- D-9: Each courier is numbered" in "".join(spent)


def test_a_files_best_guess_still_comes_when_the_request_has_used_up_the_guesses(repo):
    set_up(repo, *(decided(n, f"Parcels take route {n}", f"Route each parcel.{PADDING * 18}") for n in (4, 5, 6)))
    repo.write("login.py", "# The login cookie is signed.\ndef sign_login_cookie(cookie): ...")
    left = budget.CEILINGS[budget.GUESS] - len(ask(repo, "Which route does each parcel take?"))
    assert left < len(SESSIONS + PADDING * 2)
    assert SESSIONS in read(repo, "login.py")


def test_reading_leaves_the_room_for_what_new_text_brings(repo, spent):
    assert "Number each courier." in write(repo, "# Number each courier.\ndef number_courier(courier): ...")


def test_a_cited_rule_still_comes_when_guesses_have_stopped(repo, spent):
    repo.write("b.py", "# See D-9.")
    assert "Number each courier." in read(repo, "b.py")


def test_the_next_request_has_a_budget_of_its_own(repo, spent):
    ask(repo, "continue")
    assert "Number each courier." in read(repo, "courier.py")


def test_so_has_a_task_that_goes_on_for_long(repo, spent, monkeypatch):
    monkeypatch.setattr(budget, "RENEWAL", 0)
    assert "Number each courier." in read(repo, "courier.py")


def test_a_request_about_a_dead_rule_gets_its_successor(repo):
    set_up(repo, entry(4, "Receipts are printed.") + "**Status:** Superseded by D-1\n\n")
    assert REFUNDS in (told := ask(repo, "Follow D-4")) and "printed" not in told and CHARTER in told

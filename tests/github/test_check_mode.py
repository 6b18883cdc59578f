import json
import shutil

import pytest
from support.repos import CHARTER, SUMMARY, entry, log, record


def test_fresh_summary_passes_with_no_token_and_no_request(action, github):
    step = action(github_token="")
    assert (step.code, step.commands, github.requests) == (0, [], [])
    assert step.outputs == {
        "fresh": "true",
        "stale": "[]",
        "pending": "3",
        "mode": "check",
        "commit": "",
        "files": "[]",
        "comment-url": "",
    }
    assert "charter-hook: fresh" in step.summary


def test_stale_charter_is_annotated_at_its_new_entry_and_nothing_is_sent(action, hosted, models, keys):
    hosted.dev.append(CHARTER, entry(4, "Refunds go to the card."))
    hosted.push()
    checkout = hosted.check_out()
    step = action(on=checkout, **keys)
    line = hosted.dev.entries()["D-4"]["line"]
    assert step.code == 1
    assert len(step.commands) == 1
    assert step.commands[0].startswith(f"::error title=charter-hook,file={CHARTER},line={line}::")
    assert (step.outputs["fresh"], json.loads(step.outputs["stale"])) == ("false", [CHARTER])
    assert "Refunds go to the card." in step.summary
    assert (checkout[0].status(), models.calls) == ("", [])


def test_changed_record_of_a_folder_is_the_file_annotated(action, hosted):
    hosted.dev.start(record(1), "docs/adr/0001-one.md")
    hosted.dev.write("docs/adr/0002-two.md", record(2))
    hosted.push()
    assert action().commands[0].startswith("::error title=charter-hook,file=docs/adr/0002-two.md,line=1::")


def test_summary_without_its_charter_is_stale(action, hosted):
    hosted.dev.git("rm", "-q", CHARTER)
    hosted.push()
    step = action()
    assert step.code == 1
    assert SUMMARY in json.loads(step.outputs["stale"])


def test_strict_fails_on_entries_that_no_model_ranked(action):
    step = action(strict="true")
    assert (step.code, step.outputs["fresh"]) == (1, "true")
    assert "no model has ranked 3 entries" in step.commands[0]
    assert "not ranked" in step.summary


def test_notice_is_a_warning_on_its_line_unless_it_is_to_fail_the_step(action, hosted):
    hosted.dev.append(CHARTER, "## D-4 Keys\n\n**Status:** frobbed\n\n**Decision:** Keys are rotated.\n")
    hosted.dev.ok("run")
    hosted.push()
    for fails, code, level in (("false", 0, "warning"), ("true", 1, "error")):
        step = action(fail_on_notices=fails)
        assert (step.code, step.outputs["fresh"]) == (code, "true")
        assert [command.partition(" ")[0] for command in step.commands] == [f"::{level}"]
        assert "line=23" in step.commands[0]
        assert "frobbed" in step.summary
        assert "with a model" not in step.summary


def test_paths_choose_the_charters_one_a_line(action, hosted):
    hosted.dev.write("my docs/DECISIONS.md", log())
    hosted.push()
    assert action(paths=f"{CHARTER}\n").code == 0
    assert json.loads(action(paths=f"{CHARTER}\nmy docs\n").outputs["stale"]) == ["my docs/DECISIONS.md"]


@pytest.mark.parametrize(
    ("inputs", "said"),
    [
        ({"mode": "updat"}, "Did you mean 'update'?"),
        ({"strict": "yes"}, "`strict` can't be 'yes'"),
        ({"ranker": "sonnet"}, "unknown ranker"),
        ({"paths": "missing.md"}, "no such file"),
        ({"paths": "../event.json"}, "outside the repository"),
    ],
)
def test_wrong_input_is_an_annotated_error(action, inputs, said):
    step = action(**inputs)
    assert (step.code, step.outputs["fresh"]) == (2, "false")
    assert step.commands[0].startswith("::error ")
    assert said in step.commands[0]


def test_broken_settings_are_annotated_at_their_line(action, hosted):
    hosted.dev.write(".charter-hook.yaml", "exclude: []\nbudget: lots\n")
    hosted.push()
    assert action().commands[0].startswith("::error title=charter-hook,file=.charter-hook.yaml,line=2::")


def test_forgotten_checkout_does_not_pass(action, hosted):
    checkout, variables = hosted.check_out()
    checkout.path = checkout.path.with_name("empty")
    checkout.path.mkdir()
    step = action(on=(checkout, variables))
    assert step.code == 2
    assert "actions/checkout" in step.commands[0]


def test_checkout_without_git_history_is_checked(action, hosted):
    checkout, variables = hosted.check_out()
    ignored = shutil.ignore_patterns(".git")
    checkout.path = shutil.copytree(checkout.path, checkout.path.with_name("unpacked"), ignore=ignored)
    checkout.append(CHARTER, entry(4))
    assert action(on=(checkout, variables)).code == 1


def test_repository_with_no_charter_gets_a_warning(action, hosted):
    hosted.dev.git("rm", "-q", "DECISIONS*")
    hosted.push()
    step = action()
    assert step.code == 0
    assert step.commands[0].startswith("::warning title=charter-hook::No charter found")

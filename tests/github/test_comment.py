import pytest
from support.github_server import BOT, BRANCH
from support.repos import CHARTER, entry


@pytest.fixture
def topic(hosted):
    hosted.dev.git("checkout", "-q", "-b", BRANCH)
    hosted.dev.append(CHARTER, entry(4, "Refunds go to the card."))
    hosted.dev.ok("run")
    hosted.push()
    return hosted.dev


def test_comment_names_rules_that_moved_and_decisions_that_govern_the_files(action, hosted, github, topic):
    topic.replace(CHARTER, entry(1), "")
    topic.replace(CHARTER, "within 3 seconds", "within 30 seconds")
    topic.write(".charter-hook.yaml", f"charters:\n  - path: {CHARTER}\n    governs: {{D-3: ['zone/**']}}\n")
    for number in range(120):
        topic.write(f"filler/{number}.txt", "x")
    topic.write("zone/pay.py", "pass\n")
    hosted.push()
    step = action("pull_request", mode="update", comment="true")
    (comment,) = github.comments
    rules, decisions = comment["body"].split("govern the changed files")
    entered, rest = rules.split("Left:")
    left, changed = rest.split("Changed:")
    assert "+ **D-4**" in entered and "Refunds go to the card." in entered
    assert "- **D-1**" in left
    assert "within 3 seconds" in changed and "within 30 seconds" in changed
    assert "D-3" not in rules
    assert "Declared for `zone/pay.py`" in decisions and "Service 3 answers" in decisions
    assert step.outputs["comment-url"] == comment["html_url"]
    assert "zone/pay.py" in step.summary


@pytest.mark.parametrize("mode", ["check", "update"])
def test_base_branch_rules_are_not_put_down_to_the_pull_request(action, hosted, github, mode):
    dev = hosted.dev
    dev.write(CHARTER, "# Decisions\n\n" + "".join(map(entry, range(10, 22))))
    dev.ok("run")
    hosted.push()
    for branch, number in ((BRANCH, 11), ("main", 20)):
        dev.git("checkout", "-q", "-B", branch, "main")
        dev.replace(CHARTER, f"Service {number} answers", f"Service {number} replies")
        dev.ok("run")
        hosted.push()
    checkout, variables = hosted.check_out("pull_request")
    checkout.write("built.txt", "so that `update` looks at the branch itself")
    action(on=(checkout, variables), mode=mode, comment="true")
    assert "D-11" in github.comments[0]["body"]
    assert "D-20" not in github.comments[0]["body"]


@pytest.mark.parametrize("login", [BOT, "owner-of-a-personal-token"])
def test_one_comment_is_kept_among_many_pages_and_a_copied_marker(action, hosted, github, topic, login):
    github.login = login
    action("pull_request", comment="true")
    first = github.comments.pop()["body"]
    copy = github.add_comment("stranger", first)
    other = github.add_comment(login, f"Another tool, quoting:\n{first}")
    for _ in range(220):
        github.add_comment("reader", "Looks fine.")
    ours = github.add_comment(login, first)
    topic.append(CHARTER, entry(5))
    hosted.push()
    assert action("pull_request", comment="true").code == 1
    assert (len(github.comments), copy["body"]) == (223, first)
    assert "D-5" in ours["body"] and "D-5" not in other["body"]
    github.requests.clear()
    action("pull_request", comment="true")
    assert "PATCH" not in dict(github.requests)


def test_nothing_to_say_starts_no_comment_but_corrects_an_old_one(action, hosted, github, topic):
    action("pull_request", comment="true")
    topic.git("revert", "-n", "HEAD")
    hosted.push()
    action("pull_request", comment="true")
    assert "changes no summary" in github.comments.pop()["body"]
    assert (action("pull_request", comment="true").outputs["comment-url"], github.comments) == ("", [])


def test_renamed_charter_and_agents_copy_bring_no_noise(action, hosted, github):
    hosted.dev.git("checkout", "-q", "-b", BRANCH)
    hosted.dev.git("mv", CHARTER, "CHARTER.md")
    hosted.dev.ok("init", "--agent", "codex", "--no-git-hook")
    hosted.dev.write("meeting.summary.md", "- **Lunch** was late.\n")
    hosted.push()
    step = action("pull_request", comment="true")
    assert (step.code, step.commands, github.comments) == (0, [], [])


def test_comment_is_off_by_default_and_outside_pull_requests(action, github, topic):
    assert (action("pull_request").code, action("push", comment="true").code, github.requests) == (0, 0, [])


@pytest.mark.parametrize("answer", [(403, {}), (200, b"<html>"), (200, [None]), (307, {}, {"Location": "/moved"})])
def test_failing_comment_only_warns(action, github, topic, answer):
    github.override = lambda _, path: answer if "/comments" in path else None
    step = action("pull_request", comment="true")
    assert step.code == 0
    assert step.commands[0].startswith("::warning title=charter-hook::The comment was not written")
    assert "Refunds go to the card." in step.summary
    assert ("GET", "/moved") not in github.requests


def test_huge_change_gives_a_comment_that_fits(action, hosted, github, topic):
    topic.append(CHARTER, "".join(entry(n, f"Part {n} is kept apart. " * 150) for n in range(5, 60)))
    topic.write("app.py", "".join(f"# See D-{n}.\n" for n in range(5, 60)))
    hosted.push()
    action("pull_request", comment="true")
    assert github.comments[0]["body"].endswith("_The rest does not fit._")


def test_comment_sees_past_the_3000_files_that_github_lists_or_says_that_it_cannot(action, hosted, github, topic):
    for number in range(3000):
        topic.write(f"filler/{number // 5}/{number}.txt", "")
    topic.write("zone.py", "# See D-3.\n")
    hosted.push()
    checkout, variables = hosted.check_out("pull_request")
    action(on=(checkout, variables), comment="true")
    assert "Cited in `zone.py`" in github.comments[0]["body"]
    assert checkout.git("rev-list", "--all", "--count") == "1\n"
    (checkout.path / ".git").rename(checkout.path.parent / "unused")
    action(on=(checkout, variables | {"PATH": ""}), comment="true")
    assert "GitHub lists only 3,000 files" in github.comments[0]["body"]


def test_runner_without_git_still_comments(action, hosted, github, topic):
    topic.write("zone.py", "# See D-3.\n")
    hosted.push()
    checkout, variables = hosted.check_out("pull_request")
    (checkout.path / ".git").rename(checkout.path.parent / "unused")
    action(on=(checkout, variables | {"PATH": ""}), comment="true")
    assert "Cited in `zone.py`" in github.comments[0]["body"] and "+ **D-4**" in github.comments[0]["body"]
    assert "unexamined" not in github.comments[0]["body"]

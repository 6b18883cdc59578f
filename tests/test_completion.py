"""Tab, in the real shells, set up as the manual says."""

import pytest
from support.outside import program
from support.repos import CHARTER, entry
from support.screens import Screen
from support.shells import in_shell

COMPLETIONS = {"che": "check", "run --dry": "--dry-run", "show D-4": "D-417", "list DEC": CHARTER}


@pytest.fixture(autouse=True)
def charter(repo):
    repo.write(CHARTER, entry(1) + entry(417))


@pytest.mark.parametrize("shell", ["bash", "zsh"])
def test_tab_completes_commands_flags_ids_and_paths(repo, shell):
    screen = Screen(repo, *(["bash", "--norc"] if shell == "bash" else [program("zsh"), "-f"]))
    screen.type("autoload compinit; compinit -u -D\n" if shell == "zsh" else "")
    screen.type(f'eval "$(charter-hook completion {shell})"; echo ready$?\n')
    screen.wait_for("ready0")
    for typed, whole in COMPLETIONS.items():
        screen.type(f"\x15charter-hook {typed}\t")
        screen.wait_for(whole)
    screen.type("\x15exit\n")
    screen.finished()


@pytest.mark.parametrize(
    ("shell", "setup", "tab"),
    [
        ("fish", "charter-hook completion fish | source", "complete -C 'charter-hook {}'"),
        (
            "pwsh",
            "charter-hook completion powershell | Out-String | Invoke-Expression",
            "$line = 'charter-hook {}'; (TabExpansion2 $line $line.Length).CompletionMatches.ListItemText",
        ),
    ],
    ids=["fish", "pwsh"],
)
def test_the_shell_is_offered_commands_flags_ids_and_paths(repo, shell, setup, tab):
    done = in_shell(repo, shell, "; ".join([setup, *map(tab.format, COMPLETIONS)]))
    assert [line.split("\t")[0] for line in done.out.splitlines()] == list(COMPLETIONS.values()), done.text

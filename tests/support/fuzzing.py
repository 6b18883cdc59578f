"""What must hold for any bytes at all. `test_any_input.py` runs these seeded; to fuzz one with atheris:

python tests/support/fuzzing.py markdown CORPUS_FOLDER -max_total_time=300
"""

import contextlib
import json
import pkgutil
import sys
from functools import partial
from importlib import import_module

with contextlib.ExitStack() as stack:
    if __name__ == "__main__":
        import atheris

        stack.enter_context(atheris.instrument_imports(include=["charter_hook"]))
        # Many modules load late, and would then give atheris no coverage.
        for package in map(import_module, ("charter_hook.hook", "charter_hook.charter", "charter_hook.lookup")):
            for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
                import_module(module.name)
    from charter_hook.charter.read import read_charter
    from charter_hook.errors import CharterError
    from charter_hook.files import as_text
    from charter_hook.hook.command import answer_to
    from charter_hook.ranking.lock import Lock, entry_hashes, parse_lock, with_entries
    from charter_hook.ranking.offline import offline_ranks
    from charter_hook.repo.settings_file import parse_settings
    from charter_hook.summary.entry_lines import Choice
    from charter_hook.summary.pack import pack
    from charter_hook.summary.verify import verify


def charter(path, file, content):
    """It is refused with a message, or gives a summary that verifies and a lock that reads back."""
    try:
        read = read_charter(path, {file: content})
    except CharterError as error:
        assert error.path and error.remedy
        return
    assert len(read.by_id) == len(read.entries)
    hashes = entry_hashes(read)
    lock = with_entries(Lock(), hashes, lambda new: offline_ranks(read, new, {}))
    assert parse_lock(lock.dump().encode().decode(), "lock", hashes) == (lock, [])
    for budget in (900, 4500):
        try:
            summary = pack(read, Choice(lock.order, budget))
        except CharterError as error:
            assert "too small" in error.cause
            continue
        verify(summary, read)
        summary.text.encode()


def lock(content):
    with contextlib.suppress(CharterError):
        parsed = parse_lock(as_text(content) or "", "lock", {})[0]
        assert parse_lock(parsed.dump().encode().decode(), "lock", {}) == (parsed, [])


def settings(content):
    try:
        assert isinstance(parse_settings(content), dict)
    except CharterError as error:
        assert error.remedy


def hook_event(content):
    """The command swallows every failure, so look behind it. To reach the rules, fuzz inside a repository."""
    try:
        payload = json.loads(content.decode("utf-8", "replace"))
    except (ValueError, RecursionError):
        return
    answer = answer_to(payload)
    assert set(answer or ()) <= {"hookSpecificOutput", "additionalContext", "additional_context", "continue"}


TARGETS = {
    "markdown": partial(charter, "DECISIONS.md", "DECISIONS.md"),
    "record": partial(charter, "adr", "adr/0001-first.md"),
    "rst": partial(charter, "adr", "adr/0001-first.rst"),
    "yaml": partial(charter, "decisions.yaml", "decisions.yaml"),
    "json": partial(charter, "decisions.json", "decisions.json"),
    "lock": lock,
    "settings": settings,
    "hook": hook_event,
}

if __name__ == "__main__":
    target = TARGETS[sys.argv.pop(1)]
    atheris.Setup(sys.argv, lambda content: target(content))
    atheris.Fuzz()

"""Files as Windows and macOS treat them. Where the system differs, a stand-in gives its documented behaviour."""

import errno
import io
import os
import sys

import pytest
from support.agent_events import REFUNDS, read, set_up
from support.repos import CHARTER, SUMMARY, entry

from charter_hook import cache, files, terminal
from charter_hook.cache import BULK, Cache
from charter_hook.hook.event import with_drive


def hold(monkeypatch, name, times):
    """Another program has the file open for that many attempts to replace it."""
    replace, refusals = os.replace, iter(range(times))

    def refusing(source, target):
        if os.path.basename(target) == name and next(refusals, None) is not None:
            error = PermissionError(errno.EACCES, "Access is denied")
            error.winerror = 5
            raise error
        replace(source, target)

    monkeypatch.setattr(os, "replace", refusing)
    monkeypatch.setattr(files.time, "sleep", lambda _: None)


def test_a_file_that_a_scanner_holds_for_a_moment_is_still_written(repo, monkeypatch):
    repo.start().append(CHARTER, entry(4))
    hold(monkeypatch, SUMMARY, 4)
    repo.ok("run")
    repo.ok("check")


def test_a_file_that_stays_held_is_named_and_left_whole(repo, monkeypatch):
    repo.start().append(CHARTER, entry(4))
    hold(monkeypatch, SUMMARY, 1000)
    result = repo.tool("run")
    assert result.code == 2 and f"{SUMMARY}: it is read-only, or open in another program" in result.err
    assert repo.read(SUMMARY) == repo.committed(SUMMARY)
    assert not list(repo.path.rglob("*.tmp"))


def test_on_windows_a_reader_keeps_no_hold_on_the_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "_MAPS_FILES", False)
    kept = Cache(str(tmp_path))
    kept.put("index", "", {BULK: b"first"})
    held = kept.get("index", "")[BULK]
    assert isinstance(held.obj, bytes)
    assert kept.put("index", "", {BULK: b"second"})
    assert (held, kept.get("index", "")[BULK]) == (b"first", b"second")


@pytest.fixture
def any_case(monkeypatch):
    """As on macOS, a file is found under any case, and `realpath` doesn't correct it."""
    lstat, listdir = os.lstat, os.listdir

    def found(path):
        if not isinstance(path, str) or path == os.path.dirname(path):
            return path
        folder, name = os.path.split(path)
        folder = found(folder)
        alike = (each for each in listdir(folder or ".") if each.lower() == name.lower())
        return os.path.join(folder, next(alike, name))

    if sys.platform == "linux":
        monkeypatch.setattr(os, "lstat", lambda path, **options: lstat(path if options else found(path), **options))
        monkeypatch.setattr(os, "listdir", lambda path=".": listdir(found(path)))


def test_a_file_named_in_another_case_gets_its_rules(repo, request):
    set_up(repo)
    request.getfixturevalue("any_case")
    assert files.inside(str(repo.path), "../REPO/src/pay.py") == "src/pay.py"
    assert REFUNDS in read(repo, "SRC/Pay.py")


@pytest.mark.skipif(sys.platform != "linux", reason="needs a disk on which case matters")
def test_where_case_matters_it_is_kept(repo):
    for name in ("src/a.py", "SRC/A.PY", "SRC/a.py"):
        repo.write(name, "")
    for path in ("src/a.py", "src/A.PY", "SRC/A.PY", "Src/a.py"):
        assert files.inside(str(repo.path), path) == path


@pytest.mark.parametrize(
    ("named", "native"),
    [
        ("/c/my work/a.py", "C:/my work/a.py"),
        ("/cygdrive/d/a.py", "D:/a.py"),
        ("/c:/shop/a.py", "C:/shop/a.py"),
        ("/c", "C:/"),
        *((path, path) for path in ("", "/", "c/a.py", "a/b/c", "/src/a.py", "//c/share", "C:\\work\\a.py", "/1/a")),
    ],
)
def test_a_drive_is_understood_as_git_bash_and_editors_write_it(named, native):
    assert with_drive(named) == native


def test_a_pipe_gets_lf_where_python_would_write_crlf(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(pipe := io.BytesIO(), "cp1252", newline="\r\n"))
    terminal.prepare()
    terminal.say("Sí\nno")
    assert pipe.getvalue() == "Sí\nno\n".encode()

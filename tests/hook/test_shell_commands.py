import os

import pytest

from charter_hook.hook.shell_commands import files_used


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("cat a.py src/b.py missing.py", "a.py src/b.py"),
        ("sed -n '1,20p' a.py | head -n 5", "a.py"),
        ("nl -ba src/b.py | sed -n 1,9p; tail -3 a.py 2>/dev/null", "src/b.py a.py"),
        ("rg -n 'x|y' a.py", "a.py"),
        ("grep '|' a.py", "a.py"),
        ("grep -e x a.py", "a.py"),
        ("grep -rn a.py src", ""),
        ("rg -l x a.py", ""),
        ("rg x -g '*.py'", ""),
        ("cd src && cat b.py && cat ../a.py", "src/b.py a.py"),
        ("(cd src; cat b.py); cat a.py", "src/b.py a.py"),
        ("cd already/there && cat a.py", "a.py"),
        ("bash -lc \"cd src && head 'c d.py'\"", "src/c_d.py"),
        ("cat src/c\\ d.py", "src/c_d.py"),
        ("cat src/*.py", "src/b.py src/c_d.py"),
        ('for f in a.py src/b.py; do cat "$f"; done', "a.py src/b.py"),
        ("LC_ALL=C timeout 5 /bin/cat \\\n a.py", "a.py"),
        ("git show HEAD:a.py && git diff -- src/b.py", "a.py src/b.py"),
        ("cat > a.py <<'END'\ncat src/b.py\nit's\nEND\nhead 'src/c d.py'", "a.py src/c_d.py"),
        ("echo x >> a.py", "a.py"),
        ("apply_patch <<'END'\n*** Begin Patch\n*** Add File: new.py\n*** End Patch\nEND", "new.py"),
        ("ls a.py; wc -l a.py; pytest a.py; git add a.py # cat a.py", ""),
        ("echo 'cat a.py'", ""),
        ("cat a.py 'unclosed", "a.py"),
    ],
)
def test_only_files_that_a_command_shows_or_writes_count(tmp_path, script, expected):
    (tmp_path / "src").mkdir()
    for name in ("a.py", "src/b.py", "src/c d.py"):
        (tmp_path / name).touch()
    found = (os.path.relpath(path, tmp_path) for path in files_used(script, str(tmp_path), {}))
    assert [path.replace(os.sep, "/").replace(" ", "_") for path in found] == expected.split()

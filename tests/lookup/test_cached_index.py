import os
import sys
import time

import pytest
from support.governed import SHOP, offered, reasons
from support.repos import CHARTER, record

SLOW = {"dataclasses", "typing", "pathlib", "subprocess", "yaml", "markdown_it", "wcmatch", "charter_hook.charter.read"}
IMPORTS = """\
import sys
before = set(sys.modules)
from charter_hook.cli import main
main(["for", "x/a.py"])
print(*set(sys.modules) - before, file=sys.stderr)
"""


def warm(repo):
    """Files that changed this very moment are never trusted, and some disks count in whole seconds."""
    for _ in range(30):
        result = repo.call(sys.executable, "-c", IMPORTS)
        if not SLOW & set(result.err.split()):
            return result
        time.sleep(0.1)
    pytest.fail(f"still imports {SLOW & set(result.err.split())}")


@pytest.fixture
def shop(repo):
    repo.write(CHARTER, SHOP)
    repo.write("x/a.py", "# D-2 ADR-2\n" + "pass\n" * 2000)
    repo.write("docs/adr/0001-first.md", record(1))
    repo.commit_all()
    warm(repo)
    return repo


def test_a_warm_lookup_imports_nothing_slow(shop):
    shop.write(".charter-hook.yaml", f'charters:\n  - path: {CHARTER}\n    governs: {{D-4: ["x/*.py"]}}\n')
    assert "Invoices go by email" in warm(shop).out
    shop.write("x/b.py", "")
    assert not SLOW & set(shop.call(sys.executable, "-c", IMPORTS).err.split())


@pytest.mark.skipif(sys.platform == "win32", reason="Windows keeps no time of change apart from that of writing")
def test_an_edit_is_seen_even_with_the_same_size_and_time(shop):
    before = (shop.path / CHARTER).stat()
    shop.replace(CHARTER, "ten minutes", "two minutes")
    os.utime(shop.path / CHARTER, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "two minutes" in offered(shop, "x/a.py")[0]["text"]


@pytest.mark.parametrize("path", ["docs/adr/0002-second.md", "x/adr/0002-second.md"])
def test_a_new_record_or_charter_is_seen_before_it_is_staged(shop, path):
    shop.write(path, record(2))
    assert path in [each["source"] for each in offered(shop, "x/a.py")]


def test_a_deleted_charter_is_forgotten(shop):
    (shop.path / CHARTER).unlink()
    assert reasons(shop, "x/a.py") == {}


def test_a_new_summary_is_seen(shop):
    assert not offered(shop, "x/a.py")[0]["in_summary"]
    shop.ok("run")
    assert offered(shop, "x/a.py")[0]["in_summary"]


@pytest.mark.parametrize("kind", ["survey", "index", "cards", "digest", ""])
def test_a_damaged_cache_is_rebuilt(shop, kind):
    before = offered(shop, "x/a.py")
    files = list((shop.path / ".git/charter-hook").glob(f"{kind}*"))
    for file in files:
        file.write_bytes(file.read_bytes()[:-9] + b"corrupted")
    assert files and offered(shop, "x/a.py") == before

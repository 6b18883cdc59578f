import pytest
from support.reviews import auditor, reviewed_shop


@pytest.fixture
def sent(tmp_path, monkeypatch):
    """Sets the scripted auditor up, and returns a function that gives all that it has been sent."""
    for name, value in auditor(tmp_path).items():
        monkeypatch.setenv(name, value)
    return (tmp_path / "sent").read_text


@pytest.fixture
def shop(repo, sent):
    return reviewed_shop(repo)

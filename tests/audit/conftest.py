import pytest
from support.audits import BEFORE, BREACH, PAY
from support.governed import SHOP
from support.repos import entry


@pytest.fixture
def shop(repo):
    """Its third line, which is not committed, breaks D-1."""
    repo.write(PAY, BEFORE)
    repo.start(SHOP)
    repo.append(PAY, f"{BREACH}\n")
    return repo


@pytest.fixture
def large_shop(repo):
    """The same, with a log too large to be sent whole."""
    repo.write(PAY, BEFORE)
    repo.start(SHOP + "\n" + "".join(entry(number) for number in range(100, 300)))
    repo.append(PAY, f"{BREACH}\n")
    return repo

import pytest
from support.audits import BEFORE, BREACH, PAY
from support.governed import SHOP


@pytest.fixture
def shop(repo):
    """Its third line, which is not committed, breaks D-1."""
    repo.write(PAY, BEFORE)
    repo.start(SHOP)
    repo.append(PAY, f"{BREACH}\n")
    return repo

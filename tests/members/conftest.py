import pytest

from tests.members.markets import Market, WideMarket
from tests.members.rows import account


@pytest.fixture
def member(db):
    return account("wren")


@pytest.fixture
def other(db):
    return account("finch")


@pytest.fixture
def operator(db):
    return account("marshal", "Operators")


@pytest.fixture
def market(sync, preload):
    return Market(sync, preload)


@pytest.fixture
def wide_market(sync, preload):
    return WideMarket(sync, preload)

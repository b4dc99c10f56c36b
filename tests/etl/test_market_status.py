"""What members are told of the game's version and of the syncs."""

from datetime import timedelta

import pytest

from catalog.queries.market_status import market_status
from etl.sync.runner import Options
from tests.etl.records import many, price, world

NOW = 1_800_000_000
HOUR = 3600
TERMINALS = many(20, id_city=1, is_available_live=1)
PRICES = [price(i, terminal=i, date_modified=NOW - 9 * HOUR) for i in range(1, 21)]


@pytest.fixture
def market(sync, preload, time_machine):
    time_machine.move_to(NOW, tick=False)
    market = {"terminals": TERMINALS, "commodities_prices_all": PRICES, "game_versions_all": []}
    preload(**world() | market)
    return sync


def test_an_empty_database_says_so(db):
    status = market_status()
    assert (status.state, status.summary, status.warnings) == (
        "no data",
        "Prices not synced yet",
        [],
    )


def test_all_is_well_takes_one_line_and_two_queries(
    market, time_machine, django_assert_num_queries
):
    assert market_status().summary == "Game 9.1 · prices synced just now"
    time_machine.shift(timedelta(minutes=12))
    with django_assert_num_queries(2):
        status = market_status()
    assert status.summary == "Game 9.1 · prices synced 12 min ago"
    assert (status.state, status.warnings) == ("fresh", [])


def test_each_market_is_overdue_by_its_own_time(market, time_machine):
    time_machine.shift(timedelta(hours=4))
    assert market_status().state == "overdue"
    assert market_status().warnings == [
        "Commodity, raw ore and fuel prices are overdue. They last synced 4 h ago."
    ]
    market(commodities_prices_all=PRICES)
    assert market_status().state == "fresh"
    time_machine.shift(timedelta(days=3))
    assert market_status().warnings == [
        "All prices are overdue. They last synced 3 days ago.",
    ]


@pytest.mark.parametrize("reply", [[], [record | {"price_buy": None} for record in PRICES]])
def test_held_prices_keep_the_time_of_their_last_good_sync(market, time_machine, reply):
    time_machine.shift(timedelta(hours=1))
    market(commodities_prices_all=reply)
    status = market_status()
    assert (status.state, status.synced_at.timestamp()) == ("held", NOW)
    assert status.warnings == [
        "Commodity prices are held, because UEX's latest reply looks wrong. "
        "They last synced 60 min ago."
    ]


def test_prices_still_sync_while_missing_ones_wait_to_be_retired(market, time_machine):
    time_machine.shift(timedelta(hours=1))
    market(terminals=TERMINALS[:12], commodities_prices_all=PRICES[:13])
    status = market_status()
    assert (status.state, status.synced_at.timestamp()) == ("fresh", NOW + HOUR)
    assert status.warnings == [
        "UEX has stopped listing 8 terminals and 7 commodity prices, which plans leave out."
    ]
    market(terminals=TERMINALS, commodities_prices_all=PRICES)
    assert market_status().warnings == []


def test_prices_that_come_again_under_new_ids_are_not_called_unlisted(market):
    market(commodities_prices_all=[record | {"id": record["id"] + 50} for record in PRICES[1:]])
    assert market_status().warnings == [
        "UEX has stopped listing 1 commodity price, which plans leave out."
    ]


def test_a_dry_run_is_no_sync(market, time_machine):
    time_machine.shift(timedelta(hours=1))
    market(Options(dry_run=True), commodities_prices_all=PRICES)
    assert market_status().synced_at.timestamp() == NOW


def test_the_first_days_of_a_version_say_how_much_has_been_reported(market, time_machine):
    market(game_versions=[{"live": "9.2"}])
    assert market_status().summary == "Patch 9.2: 0% of prices reported · synced just now"
    time_machine.shift(timedelta(hours=2))
    reports = [record | {"date_modified": NOW + HOUR} for record in PRICES[:5]] + PRICES[5:]
    market(commodities_prices_all=reports)
    assert market_status().summary == "Patch 9.2: 25% of prices reported · synced just now"
    time_machine.shift(timedelta(days=7))
    status = market_status()
    assert (status.summary, status.reported_share) == ("Game 9.2 · prices synced 7 days ago", 0.25)

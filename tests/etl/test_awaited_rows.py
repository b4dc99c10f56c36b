"""A record refers to a row that Station has not seen, so that row's step asks UEX again."""

from datetime import timedelta

import pytest

from catalog.models import CommodityPrice, Terminal
from tests.etl.records import named, price
from tests.support.tables import row


@pytest.fixture
def next_hour(fetch, time_machine):
    """Move on an hour and sync, and return the names of the steps that ran."""
    time_machine.move_to(1_800_000_000, tick=False)

    def run():
        time_machine.shift(timedelta(hours=1))
        return {name for name, state in fetch().items() if state.status != "skipped"}

    return run


def test_a_price_brings_its_terminal_and_the_terminal_its_system(uex, next_hour):
    next_hour()
    uex.world["star_systems"].append(named(4, "Dunlin", is_available_live=1))
    uex.world["terminals"].append(named(3, id_star_system=4, id_city=1))
    uex.world["commodities_prices_all"].append(price(3, terminal=3))
    assert "terminals" not in next_hour()

    next_hour()
    assert row(CommodityPrice, 3).terminal.star_system is None
    assert {"star-systems", "jump-points", "orbit-distances"} <= next_hour()
    assert row(Terminal, 3).star_system.name == "Dunlin"
    assert not next_hour() & {"star-systems", "terminals"}


def test_a_row_that_uex_never_lists_is_asked_for_ever_more_rarely(uex, next_hour):
    next_hour()
    uex.world["commodities_prices_all"].append(price(3, terminal=99))
    asked = [hour for hour in range(18) if "terminals" in next_hour()]
    assert asked == [1, 2, 4, 8, 16]


def test_a_gap_in_the_first_load_makes_nothing_due(uex, next_hour):
    uex.world["commodities_prices_all"].append(price(3, terminal=99))
    next_hour()
    assert "terminals" not in next_hour() | next_hour()


def test_a_reply_that_is_held_for_unknown_rows_asks_for_them(uex, fetch, next_hour):
    uex.world["terminals"] = [named(i, id_orbit=10, id_city=1) for i in range(1, 10)]
    next_hour()
    uex.world["orbits"].append(named(12, id_star_system=1))
    uex.world["terminals"] = [record | {"id_orbit": 12} for record in uex.world["terminals"]]
    assert fetch("terminals", force=True)["terminals"].status == "held"
    next_hour()
    assert row(Terminal).orbit.uex_id == 12

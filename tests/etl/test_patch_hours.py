"""What the hourly sync and `/health` do in the hours after a patch."""

from datetime import timedelta

from catalog.queries.versions import live_version
from devkit.uex_server import Answer
from tests.etl.records import many, price

NOW = 1_800_000_000


def test_a_step_is_healthy_while_it_syncs_and_only_holds_removals(client, fetch, uex, time_machine):
    time_machine.move_to(NOW)
    prices = [price(i, terminal=i) for i in range(1, 21)]
    uex.world |= {"terminals": many(20, id_city=1), "commodities_prices_all": prices}
    fetch()

    def overdue_four_hours_later():
        time_machine.shift(timedelta(hours=4))
        fetch()
        return client.get("/health").json().get("overdue", [])

    uex.world["commodities_prices_all"] = prices[:10]
    assert overdue_four_hours_later() == []
    uex.always("commodities_prices_all", Answer(b"Bad gateway", 502))
    assert overdue_four_hours_later() == ["commodity-prices-sync"]


def test_the_date_of_a_new_version_is_read_within_the_hour(fetch, uex, time_machine):
    time_machine.move_to(NOW)
    releases = [{"id": 1, "game_version": "9.1", "date_added": NOW - 10**6}]
    uex.world["game_versions_all"] = releases
    fetch()
    time_machine.shift(timedelta(hours=1))
    uex.world["game_versions"] = {"live": "9.2"}
    releases.append({"id": 2, "game_version": "9.2", "date_added": NOW + 60})
    fetch()
    assert live_version().released_at.timestamp() == NOW + 60

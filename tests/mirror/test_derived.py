"""The endpoints that the mirror works out from the synced ones."""

import json

import pytest

from etl.models import Mapping
from mirror import prices as derived_prices
from mirror import routes
from tests.etl.records import distance
from tests.mirror.world import DAY, NOW, price, prices, terminal, world


def part(record, keys):
    return [record[key] for key in keys.split()]


@pytest.fixture
def report(sync):
    """Sync the prices with terminal 2's report of commodity 1 changed, and the others as old."""

    def changed(days_ago, **figures):
        at = {"date_modified": NOW - days_ago * DAY}
        sync(commodities_prices_all=[p | at | (figures if p["id"] == 2 else {}) for p in prices()])

    return changed


@pytest.fixture
def past(preload, report, snapshots):
    def build():
        preload(
            **{name: each for name, each in world().items() if name != "commodities_prices_all"}
        )
        report(28, price_sell=100)  # In version 9.0.
        report(20, price_sell=90, scu_sell=10)
        report(10, price_sell=1100)  # A slipped digit.
        report(9, price_sell=110, scu_sell=0)
        report(3, price_sell=130, status_sell=6)
        report(0, price_sell_avg=117)

    snapshots.load("a month of reports to mirror", build)


@pytest.mark.parametrize(
    ("address", "expected"),
    [
        ("commodities_prices?id_commodity=1", [4, 2, 3]),
        ("commodities_prices/id_terminal/4,2/", [2, 1, 5]),
        ("commodities_prices?id_terminal=4,%1C2", [2, 1, 5]),
        ("commodities_prices?id_terminal=2&commodity_name=SALT", [1]),
        ("commodities_prices?commodity_name=bright", [4, 2, 3, 1, 5]),
        ("commodities_prices?commodity_name=bright&commodity_code=salt", [1, 5]),
        ("commodities_prices?commodity_slug=brightore-raw&terminal_slug=miners-market", [2]),
        ("commodities_prices?terminal_slug=dock", []),
        ("commodities_prices?terminal_code=DOCK", [4]),
        ("commodities_prices?terminal_name=miner\N{RIGHT SINGLE QUOTATION MARK}s", [2, 1]),
        ("commodities_prices?terminal_name=the+wreck", [3]),
        ("commodities_prices//commodity_name/Bright+Salt/", [1, 5]),
        ("commodities_prices?id_commodity=99999999999", []),
        ("commodities_raw_prices?id_commodity=1", [1]),
        ("fuel_prices?terminal_name=dock", [1]),
        ("items_prices?id_category=2", [2]),
        ("items_prices?uuid=i-1", [1]),
        ("items_prices?id_terminal=4", [1, 2]),
        ("vehicles_purchases_prices?uuid=v-1", [1]),
        ("vehicles_rentals_prices?id_vehicle=2", []),
    ],
)
def test_prices_are_chosen_by_good_or_terminal(market, ids, address, expected):
    assert ids(address) == expected


def test_a_price_has_its_own_figures_and_its_terminals_keys(market, call):
    [found] = call("commodities_prices?id_terminal=1")
    assert len(found) == 121  # UEX's 111, and ten for quality.
    assert (
        json.dumps(part(found, "price_buy price_buy_avg scu_buy price_sell")) == "[80, 78, 40, 0]"
    )
    assert part(found, "terminal_name terminal_code id_orbit") == ["Dock Office", "DOCK", 11]
    assert part(found, "space_station_name orbit_name city_name") == [
        "High Dock",
        "Aster Gate",
        None,
    ]
    assert part(found, "commodity_name commodity_code game_version") == [
        "Brightore (Raw)",
        "BRIG",
        "9.1",
    ]
    assert all(value is not None for key, value in found.items() if not key.endswith("_name"))


def test_other_markets_have_no_statistics(market, call):
    [item] = call("items_prices?id_item=1")
    assert part(item, "item_name price_buy price_buy_avg_week durability") == ["Spanner", 900, 0, 0]
    [rental] = call("vehicles_rentals_prices?id_vehicle=1")
    assert part(rental, "price_rent price_rent_max id_report") == [30, 0, 0]


def test_a_price_at_an_unknown_terminal_keeps_the_name_that_it_came_with(market, sync, call):
    sync(commodities_prices_all=[*prices(), price(9, 1, 77, price_sell="lots")])
    [found] = call("commodities_prices?id_terminal=77")
    assert part(found, "terminal_name id_orbit price_sell_max") == ["Short", 0, 0]
    assert len(call("commodities_routes?id_commodity=1")) == 2


@pytest.mark.parametrize("huge", ["1e400", 10**400], ids=["text", "number"])
def test_a_huge_price_breaks_no_route_or_statistic(market, sync, call, huge):
    sync(commodities_prices_all=[*prices(), price(9, 1, 4, price_sell=huge)])
    assert len(call("commodities_routes?id_commodity=1")) == 2
    [found] = call("commodities_prices?id_terminal=4&id_commodity=1")
    assert part(found, "price_sell price_sell_max") == [huge, 0]


def test_too_many_prices_are_refused(market, call, monkeypatch):
    monkeypatch.setattr(derived_prices, "MOST_PRICES", 2)
    assert call("commodities_prices?id_commodity=1", "too_many_results", 400) is None


def test_statistics_leave_out_slips_and_earlier_versions(past, call):
    [found] = call("commodities_prices?id_terminal=2&id_commodity=1")
    week, month = (
        f"price_sell_min_{p} price_sell_max_{p} price_sell_avg_{p}" for p in ("week", "month")
    )
    assert part(found, week) == [110, 130, 120]  # 110 still stood when the week began.
    assert part(found, month) == [90, 130, 112.5]
    assert part(found, "price_sell_min price_sell_max price_sell_avg") == [90, 130, 117]
    assert part(found, "volatility_sell volatility_price_sell") == [14.79, 14.79]
    assert part(found, "scu_sell_min_month scu_sell_avg_month status_sell_max_week") == [10, 20, 6]
    assert part(found, "price_buy_avg_week scu_buy_max") == [0, 0]


def test_a_price_that_was_only_repeated_counts_this_week(past, call):
    [found] = call("commodities_prices?id_terminal=1")
    assert part(found, "price_buy_avg_week scu_buy_max_month") == [80, 40]


def test_an_old_price_has_its_own_version_and_no_weekly_figure(market, sync, call):
    sync(commodities_prices_all=[*prices(), price(9, 2, 3, at=NOW - 26 * DAY, price_sell=13)])
    [found] = call("commodities_prices?id_terminal=3&id_commodity=2")
    assert part(found, "game_version price_sell_avg_week price_sell_avg_month") == ["9.0", 0, 13]


def test_history_has_a_report_that_repeats_the_last(past, call):
    [repeated] = call("commodities_prices_history?id_terminal=1&id_commodity=1")
    assert part(repeated, "id id_terminal price_buy date_added") == [0, 1, 80, NOW]


@pytest.mark.parametrize("seconds_later", [0, 60])
def test_history_has_nothing_of_a_held_reply(market, sync, call, seconds_later):
    elsewhere = [price(n, 2, 3, price_sell=12) for n in range(10, 20)]
    sync(commodities_prices_all=[*prices(), *elsewhere])
    dearer = prices()[0] | {"date_modified": NOW + seconds_later, "price_buy": 95}
    refused = [each | {"price_sell": "n/a"} for each in elsewhere]
    held = sync(commodities_prices_all=[dearer, *prices()[1:], *refused])["commodity-prices"]
    assert (held.status, held.updated) == ("held", 1)
    reports = call("commodities_prices_history?id_terminal=1&id_commodity=1")
    assert [each["price_buy"] for each in reports] == [80]


@pytest.mark.parametrize(("values", "kept"), [(["125", None], 120), (["125", "126", "125"], 125)])
def test_history_loses_a_mapped_price_with_its_mapping(market, report, call, values, kept):
    for value in values:
        Mapping.objects.all().delete()
        if value:
            Mapping.objects.create(
                step_name="commodity-prices-sync", uex_id=2, key="price_sell", value=value
            )
        report(0)
    Mapping.objects.all().delete()
    report(-1, price_sell=130)
    reports = call("commodities_prices_history?id_terminal=2&id_commodity=1")
    assert [each["price_sell"] for each in reports] == [130, kept]


def test_history_is_given_for_one_version(past, call):
    address = "commodities_prices_history?id_terminal=2&id_commodity=1"
    live = call(address)
    assert json.dumps([each["price_sell"] for each in live]) == "[120, 130, 110, 1100, 90]"
    assert part(live[1], "date_added status_sell terminal_code") == [NOW - 3 * DAY, 6, "MINE"]
    [earlier] = call(f"{address}&game_version=9.0")
    assert part(earlier, "price_sell game_version commodity_code") == [100, "9.0", "BRIG"]
    assert call(f"{address}&game_version=1.0") == []


@pytest.mark.parametrize(
    ("origin", "destination", "expected"),
    [
        (2, 1, "8"),
        (1, 2, "8"),
        (4, 2, "0"),
        (4, 1, "8"),
        (1, 3, False),
        (1, 99, False),
        (99, 99, False),
    ],
)
def test_terminals_are_as_far_apart_as_their_orbits(market, call, origin, destination, expected):
    found = call(
        f"terminals_distances/id_terminal_origin/{origin}/id_terminal_destination/{destination}"
    )
    assert (found and found["distance"]) == expected


def test_a_distance_that_is_reported_as_0_is_known(market, sync, call):
    sync(orbits_distances=[distance(10, 11, 8), distance(11, 20, 0), distance(10, 20, "far")])
    address = "terminals_distances?id_terminal_destination=3&id_terminal_origin="
    assert (call(f"{address}1")["distance"], call(f"{address}2")) == ("0", False)


def test_a_distance_is_the_newest_in_its_own_direction(market, sync, call):
    newer = distance(11, 10, 12, date_modified=NOW) | {"id": 1}
    sync(orbits_distances=[distance(10, 11, 8), newer, distance(11, 10, 30)])
    assert call("terminals_distances?id_terminal_origin=1&id_terminal_destination=2") == {
        "orbit_name_origin": "Aster Gate",
        "terminal_name_origin": "Dock Office",
        "terminal_nickname_origin": "Dock",
        "terminal_code_origin": "DOCK",
        "orbit_name_destination": "Tamar",
        "terminal_name_destination": "Miner&apos;s Market",
        "terminal_nickname_destination": "Mine",
        "terminal_code_destination": "MINE",
        "distance": "12",
    }


def test_a_route_follows_uexs_arithmetic(market, call):
    gain, loss = call("commodities_routes?id_commodity=1")
    figures = "scu_destination scu_reachable investment profit price_margin price_roi scu_margin"
    assert json.dumps(part(gain, figures)) == "[25, 25, 2000, 1000, 33.3333, 50, -37.5]"
    assert part(gain, "distance score") == [8, 385]  # 100 * 6 / 3 * 2.2 * 7 / 8
    assert part(loss, figures) == [40, 40, 3200, -400, -14.2857, -12.5, 0]
    assert part(loss, "distance score") == [0, -144]  # -40 * 6 / 1 * 0.6
    flags = "has_refuel_origin has_loading_dock_origin is_on_ground_origin is_on_ground_destination"
    assert part(gain, flags) == [1, 1, 0, 1]
    names = "origin_terminal_name destination_planet_name container_sizes_destination code"
    assert part(gain, names) == ["Dock Office", "Tamar", "1,2", ""]
    [in_one_orbit] = call("commodities_routes?id_commodity=2")
    assert part(in_one_orbit, "profit distance score") == [750, 0, 1270]  # 75 * 7 / 2 * 2.2 * 2.2


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("id_terminal_origin=1", [2, 3]),
        ("id_planet_origin=10", [4]),
        ("id_orbit_origin=11&id_orbit_destination=20", [3]),
        ("id_commodity=1&id_terminal_destination=2", [2]),
        ("id_commodity=1&id_planet_destination=10", [2]),
        ("id_commodity=1&id_faction_origin=1", []),
        ("id_commodity=1&investment=2000", [2]),
        ("id_commodity=1&investment=0", [2, 3]),
    ],
)
def test_routes_are_filtered(market, call, query, expected):
    found = call(f"commodities_routes?{query}")
    assert [route["id_terminal_destination"] for route in found] == expected


def test_a_route_keeps_its_id_when_its_prices_get_new_ids(market, sync, ids):
    before = ids("commodities_routes?id_commodity=1")
    assert before == ids("commodities_routes?id_terminal_origin=1") == [4196354, 4196355]
    relisted = price(20, 1, 2, at=NOW + 60, price_sell=125)
    sync(commodities_prices_all=[relisted, *prices()])
    assert ids("commodities_routes?id_commodity=1") == before


def test_route_ids_stay_apart_for_large_ids(market, sync, ids):
    buyers = [5, 2047, 2048, 2053, 262_143]
    stalls = [terminal(n, f"Stall {n}", "S", 10, id_city=1) for n in buyers]
    sync(
        terminals=[*world()["terminals"], *stalls],
        commodities_prices_all=[*prices(), *(price(9 + n, 1, n, price_sell=99) for n in buyers)],
    )
    found = ids("commodities_routes?id_commodity=1,2")
    assert len(set(found)) == len(found) == 8
    assert sum(each < 2**31 for each in found) == 5
    assert max(found) < 2**53


def test_of_too_many_routes_the_most_profitable_are_given(market, call, monkeypatch):
    monkeypatch.setattr(routes, "MOST_ROUTES", 2)
    assert [each["profit"] for each in call("commodities_routes?id_commodity=1,2")] == [1000, 750]


def test_no_route_ends_at_a_slipped_digit_or_a_closed_terminal(market, sync, call):
    closed = terminal(5, "Shut Shop", "SHUT", 10, id_city=1, is_available_live=0)
    unsound = [price(8, 1, 4, price_sell=1150.123), price(9, 1, 5, price_sell=115)]
    sync(terminals=[*world()["terminals"], closed], commodities_prices_all=[*prices(), *unsound])
    found = call("commodities_routes?id_commodity=1")
    assert [route["id_terminal_destination"] for route in found] == [2, 3]
    assert len(call("commodities_prices?id_commodity=1")) == 5


def test_routes_follow_new_prices_and_leave_out_those_that_a_hold_keeps(market, sync, call):
    dropped = [price(n, 1, 4, price_sell=1150) for n in range(10, 20)]
    sync(commodities_prices_all=[*prices(), *dropped])
    cheaper = prices()[0] | {"date_modified": NOW + 60, "price_buy": 75}
    assert (
        sync(commodities_prices_all=[cheaper, *prices()[1:]])["commodity-prices"].status == "held"
    )
    found = call("commodities_routes?id_commodity=1")
    assert [part(each, "id_terminal_destination price_origin") for each in found] == [
        [2, 75],
        [3, 75],
    ]
    assert len(call("commodities_prices?id_terminal=4&id_commodity=1")) == 10


def test_no_route_is_for_a_commodity_that_uex_does_not_list(market, sync, call):
    unchecked = [price(8, 9, 1, price_buy=1, scu_buy=5), price(9, 9, 2, price_sell=9000)]
    sync(commodities_prices_all=[*prices(), *unchecked])
    assert call("commodities_routes?id_commodity=9") == []


def test_stock_levels_need_no_sync(call):
    levels = call("commodities_status")
    assert [level["percentage"] for level in levels["buy"]][::3] == ["0-14%", "44-57%", "86-100%"]
    assert part(levels["buy"][6], "code name_abbr colors") == [7, "MA", "green"]
    assert part(levels["sell"][6], "code name_abbr colors") == [7, "ND", "red"]

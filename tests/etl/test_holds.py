"""Replies that are well-formed but wrong, and the ways out of a hold."""

import re
from datetime import timedelta
from importlib import import_module

import pytest
from django.db import connection
from django.utils import timezone

from catalog.models import (
    CommodityPrice,
    CommodityPriceHistory,
    Company,
    Item,
    OrbitDistance,
    RefineryYield,
    StarSystem,
    Terminal,
    Vehicle,
)
from etl.models import Absence, DataWarning, Hold, Mapping, RunState
from etl.steps import step_named
from etl.sync.holds import rows_of
from etl.sync.runner import Options
from etl.sync.status import step_statuses
from tests.etl.records import distance, many, named, price, world
from tests.support.tables import current_ids, row, row_versions, warnings

ALLOW = Options(allow_retire=True)
START = 1_800_000_000


def reasons():
    return list(Hold.objects.order_by("id").values_list("reason", flat=True))


def status_of(name):
    return next(status for status in step_statuses() if status.step is step_named(name))


def reports(**keys):
    """Return thirty prices, reported a second apart."""
    return [price(i, commodity=i, date_modified=1000 + i) | keys for i in range(1, 31)]


def earlier(records):
    return [r | {"date_modified": r["date_modified"] - 500, "price_buy": 7} for r in records]


def without(key, records):
    return [{name: value for name, value in record.items() if name != key} for record in records]


@pytest.fixture
def prices(sync, preload, time_machine):
    time_machine.move_to(START - 1, tick=False)
    preload(**world() | {"commodities": many(30), "commodities_prices_all": reports()})
    time_machine.move_to(START, tick=True)

    def run(records, options=None):
        return sync(options, commodities_prices_all=records)["commodity-prices"]

    return run


LATER = reports(date_modified=2000)
WRONG_PRICES = {
    "all older": (earlier(reports()), "older"),
    "a fifth older, though one is newer": (earlier(reports()[:7]) + LATER[7:], "older"),
    "the newest two older": (reports()[:28] + earlier(reports()[28:]), "older"),
    "the newest two missing": (reports()[:28], "older"),
    "every price null": (reports(price_buy=None, date_modified=2000), "blank"),
    "a fifth of them null": (reports(price_buy=None)[:7] + LATER[7:], "blank"),
    "all stock null": (reports(scu_buy=None), "blank"),
    "a fifth of the stock null": (reports(scu_buy=None)[:7] + reports()[7:], "blank"),
    "all stock null, with new dates": (reports(scu_buy=None, date_modified=2000), "blank"),
    "all stock 0, with no new date": (reports(scu_buy=0), "blank"),
    "every price 0, with new dates": (reports(price_buy=0, date_modified=2000), "blank"),
    "a fifth of the prices 0, with no new date": (reports(price_buy=0)[:7] + LATER[7:], "blank"),
    "a fifth of them null, with new dates": (
        reports(price_buy=None, date_modified=2000)[:7] + LATER[7:],
        "blank",
    ),
    "a renamed key": (without("price_buy", reports(buy=11, date_modified=2000)), "dropped_key"),
    "every record refused": (reports(id_terminal=99), "refused"),
    "a fifth refused": (reports(price_buy="1,0")[:7] + reports()[7:], "refused"),
    "a fifth with no price key": (
        without("price_buy", without("price_sell", LATER[:7])) + reports()[7:],
        "refused",
    ),
    "unreadable stock, with new dates": (reports(scu_buy="n/a", date_modified=2000), "unreadable"),
    "dates in milliseconds": (reports(price_buy=11, date_modified=START * 1000), "unreadable"),
    "nothing": ([], "empty"),
}


@pytest.mark.parametrize(("records", "reason"), WRONG_PRICES.values(), ids=WRONG_PRICES)
def test_a_wrong_reply_is_held_and_a_right_one_clears_it(prices, records, reason):
    before = row_versions()
    state = prices(records)
    assert (state.status, state.run.status, state.completed_at) == ("held", "held", None)
    assert (reasons(), state.rows) == ([reason], 30)
    assert row_versions() | {"UnlistedRow": []} == before
    assert re.search("sync_uex commodity-prices-sync --from .* --allow-retire", state.detail)
    status = status_of("commodity-prices")
    assert (status.state, status.due_at, len(status.holds)) == ("held", None, 1)

    assert prices(reports()).status == "completed"
    assert (reasons(), warnings(), row_versions()) == ([], [], before)


@pytest.mark.parametrize(("records", "reason"), WRONG_PRICES.values(), ids=WRONG_PRICES)
def test_a_hold_passes_in_a_day_unless_the_reply_is_empty_or_blank(
    prices, time_machine, records, reason
):
    prices(records)
    time_machine.shift(timedelta(hours=23))
    assert prices(records).status == "held"
    time_machine.shift(timedelta(hours=1))
    assert prices(records).status == ("completed" if reason in ("older", "unreadable") else "held")
    assert (prices(records, ALLOW).status, reasons()) == ("completed", [])


def test_a_right_reply_restarts_the_days_wait(prices, time_machine):
    prices(earlier(reports()))
    prices(reports())
    time_machine.shift(timedelta(hours=25))
    assert prices(earlier(reports())).status == "held"


@pytest.mark.parametrize("place", [0, 29])
def test_one_withdrawn_report_is_accepted_and_history_only_moves_forward(prices, place):
    records = reports()
    [records[place]] = earlier([records[place]])
    for reply in (records, reports(), records):
        assert prices(reply).updated == 1
    assert row(CommodityPrice, place + 1).price_buy == 7
    assert CommodityPriceHistory.objects.count() == 30


@pytest.mark.parametrize("count", [1, 2])
def test_a_small_table_cannot_go_back_whole(sync, preload, count):
    preload(**{name: each for name, each in world().items() if name != "commodities_prices_all"})
    records = [price(i, terminal=i, date_modified=900) for i in range(1, count + 1)]
    for reply in (records, earlier(records), records):
        sync(commodities_prices_all=reply)
        assert row(CommodityPrice).price_buy == 10
    assert CommodityPriceHistory.objects.count() == count


def test_flips_that_are_let_through_add_no_history(prices):
    for reply in (earlier(reports()), reports()) * 2:
        assert prices(reply, ALLOW).updated == 30
    assert CommodityPriceHistory.objects.count() == 30


def test_selling_out_is_no_blank_but_losing_the_few_prices_there_are_is(sync, prices):
    assert prices(reports(scu_buy=0)[:20] + reports()[20:]).status == "completed"
    assert sync(fuel_prices_all=[price(1, price_buy=None)])["fuel-prices"].status == "held"


BUYERS = {"price_buy": 0, "scu_buy": 0, "price_sell": 12, "scu_sell": 70, "status_sell": 3}
WIPED = BUYERS | {"scu_sell": 0, "status_sell": 1}


def test_a_wipe_empties_every_buyer(prices):
    assert prices(reports(**BUYERS, date_modified=2000)).status == "completed"
    assert prices(reports(**WIPED, date_modified=2000)).status == "held"
    assert prices(reports(**WIPED, date_modified=3000)).updated == 30
    assert (reasons(), row(CommodityPrice).scu_sell) == ([], 0)


@pytest.mark.parametrize("nothing", [0, None])
def test_sellers_may_become_buyers(prices, nothing):
    sellers = reports(status_buy=4, date_modified=2000)
    prices(sellers)
    gone = dict.fromkeys(("price_buy", "scu_buy", "status_buy"), nothing)
    state = prices(reports(**BUYERS | gone, date_modified=3000)[:10] + sellers[10:])
    assert (state.status, state.updated, row(CommodityPrice).price_buy) == ("completed", 10, None)


@pytest.mark.parametrize("nothing", [0, None])
def test_averages_start_again_with_no_new_report(sync, prices, nothing):
    for average in (9, nothing):
        assert prices(reports(price_buy_avg=average, scu_buy_avg=average)).updated == 30
        assert sync(commodities=many(30, price_buy=average))["commodities"].updated == 30
    assert (reasons(), row(CommodityPrice).price_buy_avg) == ([], None)


def test_permission_to_erase_one_key_does_not_cover_another(prices):
    prices(reports(status_buy=4))
    prices(without("status_buy", reports()))
    Hold.objects.allow()
    assert prices(without("scu_buy", reports())).status == "held"
    assert row(CommodityPrice).scu_buy == 5


def test_a_key_dropped_for_good_is_accepted_once(prices):
    records = without("scu_buy", LATER)
    prices(records)
    assert row(CommodityPrice).reported_at.timestamp() == 1001
    Hold.objects.allow()
    assert (prices(records).updated, prices(records).status) == (30, "completed")
    assert (row(CommodityPrice).scu_buy, warnings()) == (0, [])


def test_many_refused_records_are_let_through_once_and_keep_their_rows(prices):
    refused = reports(price_buy="n/a")
    state = prices(refused[:6] + reports()[6:])
    assert (state.status, state.rows) == ("completed", 30)
    state = prices(refused[:7] + LATER[7:])
    assert (state.status, state.updated, state.rows) == ("held", 23, 30)
    Hold.objects.allow()
    for _ in range(2):
        state = prices(refused[:7] + LATER[7:])
        assert (state.status, state.rows) == ("completed", 30)
    assert prices(refused[:14] + LATER[14:]).status == "held"
    assert prices(LATER).status == "completed"
    assert prices(refused[:7] + LATER[7:]).status == "held"


def test_a_record_with_no_price_key_wipes_nothing(prices):
    renamed = without("price_buy", without("price_sell", reports(buy=11, date_modified=2000)))
    assert prices(renamed[:1] + reports()[1:]).skipped == 1
    assert (row(CommodityPrice).price_buy, CommodityPriceHistory.objects.count()) == (10, 30)
    assert (1, "missing_value", "error") in warnings("uex_id", "code", "severity")


def test_unreadable_values_are_let_through_once_and_held_again_after_they_mend(prices):
    unreadable = reports(scu_buy="n/a", date_modified=2000)
    assert prices(unreadable[:6] + reports()[6:]).status == "completed"
    prices(unreadable, ALLOW)
    assert (prices(unreadable).status, row(CommodityPrice).scu_buy) == ("completed", 5)
    prices(LATER)
    assert prices(unreadable).status == "held"


def test_unreadable_values_count_against_the_rows_that_have_one(prices):
    records = reports(scu_buy=0)[:24] + reports()[24:]
    prices(records)
    assert prices(reports(scu_buy="n/a", date_modified=2000)).status == "held"


def test_a_hold_on_uexs_reply_says_when_it_passes_and_which_call_was_empty(
    fetch, uex, time_machine
):
    time_machine.move_to("2027-03-01T10:00Z")
    items = [named(i, id_category=1 + i // 11) for i in range(1, 21)]
    uex.world |= {"companies": many(30), "items": items}
    fetch("companies", "items")
    uex.world |= {"companies": many(20), "items": items[:10]}
    fetch("companies", "items", force=True)
    time_machine.shift(timedelta(hours=5))
    states = fetch("companies", "items")
    assert states["companies"].detail.endswith(
        "sync_uex companies-sync --allow-retire`, or wait until 2027-03-02 10:00 UTC."
    )
    assert states["items"].detail.startswith("UEX sent nothing for id_category=2, so")
    assert "wait" not in states["items"].detail


def test_an_old_reply_of_any_dated_table_is_held(sync):
    sync(companies=many(9, date_modified=200, nickname="New"))
    sync(companies=many(9, date_modified=100, nickname="Old"))
    assert (reasons(), row(Company).nickname) == (["older"], "New")


@pytest.mark.parametrize("blank", [{"id_orbit": 0}, {"id_orbit": 99}, {"is_available_live": None}])
def test_blanked_references_and_flags_are_held(sync, preload, blank):
    terminals = many(9, id_orbit=10, id_poi=9, is_available_live=1)
    preload(**world() | {"terminals": terminals})
    sync(terminals=[record | blank for record in terminals])
    assert reasons() == ["blank"]
    assert Terminal.objects.filter(orbit__uex_id=10, is_available_live=True).count() == 9


def test_rows_that_hang_on_a_missing_one_count_and_are_due_when_it_returns(fetch, uex):
    systems = uex.world["star_systems"]
    uex.world["terminals"] = many(9, id_star_system=1, id_city=1)
    fetch()
    uex.world["star_systems"] = systems[1:]
    assert "9 of 9 terminals refer to" in fetch(force=True)["star-systems"].detail
    assert list(rows_of(Hold.objects.get())) == [row(StarSystem)]
    assert not Terminal.objects.filter(star_system=None).exists()

    assert fetch(allow_retire=True)["terminals"].updated == 9
    uex.world["star_systems"] = systems
    fetch("star-systems", force=True)
    states = fetch()
    assert (states["terminals"].updated, states["companies"].status) == (9, "skipped")
    assert fetch()["terminals"].status == "skipped"


@pytest.mark.parametrize("over_http", [True, False])
def test_a_pair_of_systems_that_falls_silent_keeps_its_distances(
    fetch, sync, uex, time_machine, over_http
):
    def run(*distances):
        uex.world["orbits_distances"] = list(distances)
        states = (
            fetch("orbit-distances", force=True)
            if over_http
            else sync(orbits_distances=list(distances))
        )
        return states["orbit-distances"].status, OrbitDistance.objects.current().count()

    time_machine.move_to(START)
    uex.world["orbits"] += [named(i, id_star_system=1) for i in range(40, 47)]
    fetch("orbit-distances")
    within, back = distance(10, 11, 7), distance(11, 10, 7)
    # Listed under one pair of systems, though they run the other way, as UEX does.
    across = [distance(20, i, 9, id_star_system_destination=2) for i in range(40, 47)]
    assert run(within, back, *across) == ("completed", 9)
    assert run(within, *across) == ("completed", 8)
    for _ in range(2):
        assert (run(within), reasons()) == (("held", 8), ["empty"])
        time_machine.shift(timedelta(days=2))
    Hold.objects.allow()
    assert run(within) == run(within) == ("completed", 1)


def test_an_id_given_to_another_item_warns_and_many_are_held(sync):
    items = [named(i, uuid=f"old-{i}") for i in range(1, 11)]
    others = [named(i, f"Other {i}", uuid=f"new-{i}") for i in range(1, 11)]
    sync(items=items)
    sync(items=others[:3] + items[3:])
    assert (reasons(), row(Item).name) == (["replaced"], "Record 1")
    sync(items=[*others[:1], items[1] | {"name": "Renamed"}, *items[2:]])
    assert warnings("uex_id", "code", "severity") == [(1, "identity_changed", "warn")]
    assert row(Item).name == "Other 1"


def test_the_warning_of_a_reused_id_stays_until_it_is_acknowledged(sync):
    sync(items=[named(1, uuid="old"), named(2)])
    items = [named(1, "Other", uuid="new"), named(2)]
    for _ in range(2):
        sync(items=items)
        assert warnings("code") == ["identity_changed"]
    DataWarning.objects.update(acknowledged_at=timezone.now())
    sync(items=items)
    assert warnings() == []


def test_an_empty_first_reply_warns_and_is_asked_for_again(fetch, uex):
    vehicles, uex.world["vehicles"] = uex.world["vehicles"], []
    for _ in range(2):
        state = fetch("vehicles")["vehicles"]
        assert (state.status, state.run.status) == ("empty", "completed")
    assert warnings("code", "severity") == [("empty_reply", "warn")]
    assert (status_of("vehicles").state, status_of("vehicles").is_overdue) == ("empty", True)
    uex.world["vehicles"] = vehicles
    assert (fetch("vehicles")["vehicles"].created, warnings()) == (1, [])


def test_an_endpoint_can_be_accepted_as_empty_until_it_gives_records(sync):
    assert sync(ALLOW, companies=[])["companies"].status == "completed"
    assert sync(companies=[])["companies"].status == "completed"
    sync(companies=many(1))
    assert sync(companies=[])["companies"].status == "held"


def test_allowing_with_no_step_lets_through_only_what_a_run_has_shown(fetch, uex):
    uex.world["companies"] = many(30)
    fetch()
    uex.world["companies"] = many(20)
    fetch("companies", force=True)
    uex.world |= {"companies": many(10), "vehicles": []}
    fetch(allow_retire=True)
    assert (len(current_ids(Company)), current_ids(Vehicle)) == (30, [1])
    fetch(allow_retire=True)
    assert (len(current_ids(Company)), current_ids(Vehicle)) == (10, [])
    assert not Absence.objects.exists()


def test_one_steps_holds_can_be_allowed_for_the_next_ordinary_sync(fetch, uex):
    fetch()
    uex.world |= {"fuel_prices_all": [], "items_prices_all": []}
    fetch("fuel-prices", "item-prices", force=True)
    Hold.objects.filter(step_name="fuel-prices-sync").allow()
    states = fetch()
    assert (states["fuel-prices"].retired, states["item-prices"].status) == (1, "held")


def test_permission_for_one_reason_lasts_while_another_holds_the_reply(prices):
    records = earlier(reports()[:10])
    prices(records)
    Hold.objects.filter(reason="many").allow()
    assert prices(records).status == "held"
    Hold.objects.filter(reason="older").allow()
    assert prices(records).retired == 20


def test_what_an_earlier_version_held_or_mapped_is_remembered(sync):
    Mapping.objects.create(step_name="factions-sync", uex_id=2, key="name", value="Mapped")
    factions = [named(1), {"id": 2}]
    sync(companies=many(30), factions=factions)
    sync(companies=many(20))
    Hold.objects.all().delete()
    RunState.objects.update(memory={})
    with connection.cursor() as cursor:
        for sql in import_module("etl.migrations.0004_remember").Migration.operations[0].sql:
            cursor.execute(sql)

    assert sorted(each.uex_id for each in rows_of(Hold.objects.get())) == list(range(21, 31))
    Hold.objects.allow()
    Mapping.objects.all().delete()
    states = sync(companies=many(20), factions=factions)
    assert (states["companies"].retired, states["factions"].retired) == (10, 1)


SPARSE = many(30, id_faction=9)


@pytest.mark.parametrize("reply", [[], SPARSE[:5], without("id", SPARSE[:1]) + SPARSE[1:5]])
def test_a_reply_without_its_record_resolves_no_warning(sync, reply):
    sync(star_systems=SPARSE)
    DataWarning.objects.update(acknowledged_at=timezone.now())
    sync(star_systems=reply)
    sync(star_systems=SPARSE)
    assert (len(warnings()), DataWarning.objects.needing_attention().count()) == (30, 0)


def test_a_warning_is_resolved_by_its_record_or_by_its_retirement(sync):
    sync(star_systems=SPARSE)
    sync(star_systems=[named(1, id_faction=0)])
    assert DataWarning.objects.exclude(resolved_at=None).get().uex_id == 1
    sync(ALLOW, star_systems=[named(1, id_faction=0)])
    assert warnings() == []


def test_a_list_that_uex_may_have_cut_warns_and_retires_nothing(sync):
    def yields(ids):
        return [{"id": i, "id_commodity": 1, "id_terminal": 1, "value": i - 9} for i in ids]

    sync(**world() | {"refineries_yields": yields(range(1, 500))})
    assert (row(RefineryYield).value, row(RefineryYield, 9).value, warnings()) == (-8, 0, [])
    state = sync(refineries_yields=yields(range(2, 502)))["refinery-yields"]
    assert (state.status, state.rows) == ("completed", 501)
    assert warnings("code", "severity") == [("reply_cut", "warn")]

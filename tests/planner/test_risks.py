"""The lean day, the reserve, chosen goods, money at risk, and whose figure a plan uses."""

from datetime import timedelta
from decimal import Decimal

import pytest
from django.core.management import CommandError
from django.utils import timezone

from planner.reservations import OfferKey, Reservation
from tests.support.factories import CommodityPriceFactory, SpaceStationFactory

TRADE = "plan_trade", "--from", "Mill", "--to", "Bakery", "--loading", "ignore", "--scu", 600
SESSION = "plan_session", "--at", "Mill", "--loading", "ignore", "--scu", 600


def flour(pair, stock):
    """Return flour, which costs 100, and whose buyers pay 160, 120 and 110."""
    good = pair.good(name="Flour", margin=60, supply={"scu_buy": stock})
    for price in (120, 110):
        CommodityPriceFactory(commodity=good, terminal=pair.terminal(), price_sell=price)
    return good


@pytest.mark.parametrize(
    ("stock", "profit", "lean"),
    [(300, 300 * 60, 100 * 40), (999, 36_000, 333 * 40), (1000, 36_000, 600 * 40)],
)
def test_a_lean_day_cuts_small_stocks_and_high_prices(pair, ask, stock, profit, lean):
    flour(pair, stock)
    [trade] = ask(*TRADE, "--budget", "1m")["trades"]
    session = ask(*SESSION, "--budget", "1m", "--stops", 2)["sessions"][0]
    for plan in (trade, session):
        assert (plan["net_profit"], plan["lean_profit"]) == (profit, lean)


def test_a_lean_day_can_be_a_loss(pair, printed):
    good = pair.good(margin=10)
    for _ in range(2):
        CommodityPriceFactory(commodity=good, terminal=pair.terminal(), price_sell=70)
    assert "a loss of 6,000 on a lean day" in printed(*TRADE, "--budget", "1m")


def test_what_a_member_saw_is_named_and_stays_on_a_lean_day(pair, ask, printed, reserved):
    good, now = flour(pair, 0), timezone.now()
    seen = {"until": now, "kind": "mark", "at": now - timedelta(minutes=12)}
    stock = OfferKey(pair.seller.uex_id, good.uex_id, "buy")
    bid = OfferKey(pair.buyer.uex_id, good.uex_id, "sell")
    reserved.append(Reservation(stock, 90, "wren", **seen))
    reserved.append(Reservation(bid, None, None, price=Decimal(150), **seen))

    [trade] = ask(*TRADE, "--budget", "1m")["trades"]
    assert trade["net_profit"] == trade["lean_profit"] == 90 * 50
    text = printed(*TRADE, "--budget", "1m")
    assert "stock seen by wren 12 min ago" in text
    assert "price seen by a member 12 min ago" in text


def test_a_page_lists_every_claim(pair, admin_client, reserved):
    key = OfferKey(pair.seller.uex_id, flour(pair, 300).uex_id, "buy")
    reserved += [Reservation(key, 1, f"pilot{n}", timezone.now()) for n in range(30)]
    page = admin_client.get("/plan/trade/?scu=1&budget=1k").text
    assert all(f"pilot{n} will buy 1 SCU of Flour at Mill" in page for n in range(30))


@pytest.mark.parametrize(("question", "key"), [(TRADE, "trades"), (SESSION, "sessions")])
def test_the_reserve_is_never_spent(pair, ask, question, key):
    flour(pair, 1000)
    answer = ask(*question, "--budget", "10k", "--reserve", "4k")
    plan = answer[key][0]
    assert (answer["budget"], answer["reserve"]) == (10_000, 4_000)
    assert min(stop["cash"] for stop in plan["stops"]) == 4_000
    assert plan["stops"][-1]["cash"] == 10_000 + plan["net_profit"]
    assert "less the reserve" in ask(*question, "--budget", "4k", "--reserve", "4k")["note"]


def test_only_the_chosen_goods_are_bought_but_any_cargo_is_sold(pair, ask):
    pair.good(name="Flour", margin=60)
    pair.good(name="Salt")
    pair.good(name="Sand", margin=-5)
    answer = ask(*SESSION, "--budget", "1k", "--only", "salt", "--cargo", "Flour=1")
    stops = answer["sessions"][0]["stops"]
    assert {line["name"] for stop in stops for line in stop["buy"]} == {"Salt"}
    assert (answer["only_goods"], answer["only"], answer["unsold"]) == (["Salt"], [], [])
    assert "no profitable trade in Sand" in ask(*TRADE, "--budget", "1k", "--only", "sand")["note"]


@pytest.mark.parametrize(
    ("options", "fault"),
    [
        (["--reserve", "2k"], "--reserve: This is part of --budget"),
        (["--only", "Flour", "--avoid", "Flour"], "--only: --avoid rules out Flour"),
    ],
)
def test_options_that_conflict_are_refused(pair, ask, options, fault):
    pair.good(name="Flour")
    with pytest.raises(CommandError, match=fault):
        ask(*TRADE, "--budget", "1k", *options)


@pytest.mark.parametrize(
    ("is_monitored", "money", "at_risk"),
    [
        (False, ["--budget", "100k"], 60_000),
        (True, ["--budget", "100k"], None),
        (False, ["--budget", "120k"], None),
        (False, ["--budget", "160k", "--reserve", "100k"], None),
    ],
)
def test_a_leg_with_most_of_the_money_is_marked_if_unmonitored(
    pair, ask, is_monitored, money, at_risk
):
    pair.good()
    for terminal, flag in ((pair.seller, True), (pair.buyer, is_monitored)):
        terminal.space_station = SpaceStationFactory(star_system=pair.system, is_monitored=flag)
        terminal.save()
    [trade] = ask(*TRADE, *money)["trades"]
    assert [stop["at_risk"] for stop in trade["stops"]] == [None, at_risk]
    assert ("most of your money unmonitored" in trade["marks"]) == bool(at_risk)


def test_a_page_calls_a_sale_what_it_is(pair, admin_client):
    pair.good(name="Flour")
    for cargo, words in [
        ("2", "220</strong> takings"),
        ("2@100", "20</strong> profit"),
        ("2@150", "80</strong> loss"),
    ]:
        page = admin_client.get("/plan/sell/", {"at": "Mill", "cargo": f"Flour={cargo}"}).text
        assert f">{words}" in page
        assert ("sells below cost" in page) == ("loss" in words)

"""The day's moves and the price chart, as members see them."""

import html
import json
import re
from datetime import timedelta

from django.utils import timezone

from catalog.models import CommodityPrice, CommodityPriceHistory, GameRelease
from members.moves import biggest_moves
from tests.members.markets import CAMP, DOCK, TOWN
from tests.members.rows import signed_in

GOOD = "/goods/commodity/1/"


def backfill(terminal, hours_ago, **prices):
    now = CommodityPrice.objects.get(terminal__uex_id=terminal)
    CommodityPriceHistory.objects.create(
        commodity=now.commodity,
        terminal=now.terminal,
        reported_at=timezone.now() - timedelta(hours=hours_ago),
        **prices,
    )


def moves():
    return {(move.offer.terminal.uex_id, move.was, move.offer.price) for move in biggest_moves()}


def chart_of(response):
    return json.loads(html.unescape(re.search('data-chart="(.*?)"', response.text)[1]))


def test_an_old_report_that_is_stored_late_is_no_move(market):
    backfill(TOWN, 30, price_sell=20)
    backfill(TOWN, 900, price_sell=10)
    assert moves() == set()


def test_a_first_report_is_the_oldest_and_not_the_first_stored(market):
    backfill(TOWN, 5, price_sell=16)
    assert moves() == {(TOWN, 16, 20)}


def test_a_slip_is_no_move_and_hides_none(market):
    backfill(TOWN, 50, price_sell=19)
    backfill(TOWN, 30, price_sell=190)
    backfill(DOCK, 30, price_buy=100)
    market.report(CAMP, price_sell=1.8)
    assert moves() == {(TOWN, 19, 20)}


def test_a_repricing_is_a_move_however_large(market):
    market.report(TOWN, price_sell=60)
    market.report(CAMP, price_sell=54)
    assert moves() == {(TOWN, 20, 60), (CAMP, 18, 54)}


def test_a_member_charts_one_terminal(market, member):
    browser = signed_in(member)

    def lines(**asked):
        return {n["label"]: n["values"][-1] for n in chart_of(browser.get(GOOD, asked))["lines"]}

    everywhere = {"Best buy": 10, "Median buy": 10, "Best sell": 20, "Median sell": 19}
    assert lines() == lines(terminal="") == lines(terminal="nowhere") == everywhere
    assert (lines(terminal=CAMP), lines(terminal=DOCK)) == ({"Sell": 18}, {"Buy": 10})
    assert "That terminal has no history" in browser.get(GOOD, {"terminal": 99}).text


def test_the_chart_has_the_versions_from_the_one_that_it_starts_in(market, member):
    backfill(TOWN, 24 * 10, price_sell=19)
    GameRelease.objects.all().delete()
    for days_ago, name in [(60, "8.8"), (30, "9.0"), (5, "9.1"), (-5, "9.2")]:
        released_at = timezone.now() - timedelta(days=days_ago)
        GameRelease.objects.create(uex_id=days_ago + 5, name=name, released_at=released_at)
    events = chart_of(signed_in(member).get(GOOD))["events"]
    assert [event["label"] for event in events] == ["9.0", "9.1"]

"""The search, the day's moves, and the pages of goods and places."""

import re
from datetime import timedelta
from html import unescape

import pytest
import time_machine
from django.db.models import Value

from catalog.models import Commodity, CommodityPrice, RefineryYield, StarSystem, Terminal, Vehicle
from catalog.queries.kinds import GOODS, LOCATIONS, named
from catalog.queries.offers import cached_offers
from members.alerts import watches
from members.models import Alert, Channel, Claim, Mark, Preferences, Watch
from members.reservations.claims import make_claim
from members.reservations.marks import make_mark
from planner.reservations import OfferKey, key_of
from tests.etl.records import world
from tests.members.markets import CAMP, DOCK, TOWN
from tests.members.rows import add_channel, signed_in, words_of
from tests.support.admin import staff

GOOD = "/goods/commodity/1/"


def page_of_each_kind():
    for section, kinds in (("goods", GOODS), ("places", LOCATIONS)):
        for kind, model in kinds.items():
            yield f"/{section}/{kind}/{model.objects.browsable().earliest('uex_id').uex_id}/"


def test_every_link_on_each_kind_of_page_leads_to_a_page_of_the_site(sample, member):
    browser, links = signed_in(member), {}
    for address in ["/", "/?q=larkspur", "/moves/", "/runs/", "/alerts/", *page_of_each_kind()]:
        page = browser.get(address).text
        assert "Sample data" in page
        assert not re.search('(href|src)="(http|//|/admin)', page), address
        found = map(unescape, re.findall('<a [^>]*href="(/[^"]*)"', page))
        links |= {re.sub(r"\d+|=[^&]*", "", link): link for link in found}
    assert [link for link in links.values() if browser.get(link).status_code != 200] == []
    assert len(links) > 20


def test_a_goods_page_has_its_offers_history_and_refineries(sample, member):
    browser = signed_in(member)
    traded, ore = (
        CommodityPrice.objects.earliest("uex_id"),
        RefineryYield.objects.earliest("uex_id"),
    )
    page = words_of(browser.get(f"/goods/commodity/{traded.commodity.uex_id}/"))
    assert all(part in page for part in ("Where to sell", traded.terminal.name, "Price history"))
    assert "Best refineries" in browser.get(f"/goods/commodity/{ore.commodity.uex_id}/").text


def test_a_terminals_page_parts_what_is_bought_there_from_what_is_sold(market, member):
    market.report(DOCK, price_sell=8, status_sell=2, scu_sell=70)
    text = words_of(signed_in(member).get(f"/places/terminal/{DOCK}/"))
    assert re.search("to buy here .* Brightore 10 100 .* to sell here .* Brightore 8 70 ", text)


def test_the_planners_own_address_leads_to_the_first(member):
    assert signed_in(member).get("/plan/").url == "/plan/trade/"


def test_runs_tell_the_time_left_to_the_minute(market, member):
    make_mark(member, OfferKey(TOWN, Commodity.objects.get(name="Brightore").uex_id, "sell"))
    assert "ends in 1 hour, 59 minutes" in words_of(signed_in(member).get("/runs/"))


def test_a_new_watch_names_the_place_that_it_understood(market, member):
    asked = {"good": "brightore", "kind": "above", "price": "1k", "place": "pip camp"}
    asked["channel"] = add_channel().pk
    text = words_of(signed_in(member).post("/alerts/", asked, follow=True))
    assert "Watching for when Brightore sells above 1,000 in Pip Camp." in text


def test_a_cached_page_takes_few_queries_yet_follows_syncs_filters_and_permissions(
    market, member, django_assert_max_num_queries
):
    browser = signed_in(member)
    browser.get(GOOD)
    with django_assert_max_num_queries(10):
        assert "Town Market</a>" in browser.get(GOOD).text
    market.report(TOWN, price_sell=23.5)
    assert "23.5" in browser.get(GOOD).text
    assert "Town Market" not in staff("view_commodity").get(GOOD).text
    elsewhere = {"system": StarSystem.objects.get(name="Brume").pk}
    assert "Town Market</a>" not in browser.get(GOOD, elsewhere).text


@pytest.mark.parametrize("address", [GOOD, f"/places/terminal/{TOWN}/"])
def test_a_cached_page_follows_marks_and_claims(market, member, other, address):
    browser, offer = signed_in(other), OfferKey(TOWN, 1, "sell")
    assert "wren" not in browser.get(address).text
    mark = make_mark(member, offer)
    assert "full, says wren" in browser.get(address).text
    mark.delete()
    make_claim(member, {offer: 10}, 30)
    page = browser.get(address).text
    assert ("says wren" in page, "10 SCU claimed by wren" in page) == (False, True)


def test_a_goods_page_links_to_the_parts_that_it_has_and_loads_charts_only_for_one(sample, member):
    browser, seen = signed_in(member), set()
    traded = CommodityPrice.objects.earliest("uex_id").commodity
    for address in (f"/goods/commodity/{traded.uex_id}/", *list(page_of_each_kind())[: len(GOODS)]):
        page = browser.get(address)
        assert page.context["anchors"] == re.findall('<section [^>]*id="(.*?)"', page.text)
        assert ("chart/chart.js" in page.text) == ("<canvas" in page.text)
        seen.update(page.context["anchors"])
    assert seen == {"details", "buy", "sell", "rent", "history"}


def test_the_days_moves_are_ranked_and_leave_out_slips_and_old_news(market, member):
    browser = signed_in(member)
    assert "No price has moved" in browser.get("/moves/").text
    market.report(DOCK, price_buy=9)
    market.report(TOWN, price_sell=22)
    market.report(TOWN, price_sell=25)
    market.report(CAMP, price_sell=180)
    moves = re.findall(r"(\S+%) (.*? → \d+)", words_of(browser.get("/moves/")))
    assert moves == [
        ("+25.0%", "Sell at Town Market 20 → 25"),
        ("-10.0%", "Buy at Dock Office 10 → 9"),
    ]
    with time_machine.travel(timedelta(hours=25)):
        assert "No price has moved" in browser.get("/").text
        market.report(
            TOWN, price_sell=30, date_modified=market.prices[TOWN]["date_modified"] + 88_000
        )
        assert "+20.0% Sell at Town Market 25 → 30" in words_of(browser.get("/"))


def test_names_stay_text(market, member):
    for model in (Commodity, Terminal):
        model.objects.update(name=Value("<xss a=\"'>"))
    make_claim(member, {OfferKey(DOCK, 1, "buy"): 10}, 30)
    browser = signed_in(member)
    for address in (
        GOOD,
        "/places/terminal/1/",
        "/?q=xss",
        "/runs/",
        "/plan/trade/?scu=9&budget=1k",
    ):
        page = browser.get(address).text
        assert ("<xss" in page, "&lt;xss" in page) == (False, True), address


@pytest.mark.parametrize(
    ("address", "status"),
    [
        ("/goods/terminal/1/", 404),
        ("/places/commodity/1/", 404),
        (f"/goods/item/{'9' * 30}/", 404),
        ("/places/city/99/", 404),
        ("/?q=%00", 400),
        (f"/?q={'x' * 999}", 200),
        (f"{GOOD}?system=x&pad=y&every=z", 200),
        ("/alerts/?channel=x&kind=y", 200),
        ("/alerts/suggest/?field=kind", 404),
        ("/reset/x/y/", 410),
    ],
)
def test_a_bad_address_is_no_server_error(market, member, address, status):
    assert signed_in(member).get(address).status_code == status


def test_what_refers_to_the_sample_goes_with_it(sample, sync, member):
    offer = next(
        each for each in cached_offers("commodity").everything if key_of(each) and each.scu
    )
    make_claim(member, {key_of(offer): 1}, 30)
    make_mark(member, key_of(offer))
    watch = Watch(owner=member, channel=add_channel(), commodity_id=offer.good.id, kind="stock")
    watches.start(watch)
    watch.alerts.create(channel=watch.channel)
    ship = named(Vehicle.objects.earliest("uex_id"))
    Preferences.objects.create(owner=member, ship_id=ship.id, place=offer.terminal.id, budget=5)

    sync(**world())
    assert [model for model in (Claim, Mark, Watch, Alert) if model.objects.exists()] == []
    form = signed_in(member).get("/plan/trade/").context["form"]
    assert (form.initial, Channel.objects.count()) == ({"scu": None, "budget": "5"}, 1)

"""Members' watches, and the alerts that they make."""

from datetime import timedelta

import pytest
import time_machine
from django.core.management import CommandError, call_command
from django.utils import timezone
from django_q.models import Schedule

from catalog.models import Commodity, Terminal
from etl.sync.runner import Options
from etl.sync.signals import step_committed
from members import apps, tasks
from members.alerts import delivery, watches
from members.models import Alert, Channel, Watch
from tests.etl.records import named, price
from tests.members.markets import CAMP, DOCK, TOWN
from tests.members.rows import add_channel, signed_in, words_of
from tests.support.receiver import SECRET


@pytest.fixture
def watch(market, member):
    """Return a function that sends the form for a watch, and returns the next page's words."""
    browser, usual = signed_in(member), {"good": "Brightore", "channel": add_channel().pk}
    return lambda **form: words_of(browser.post("/alerts/", usual | form, follow=True))


def said():
    return list(Alert.objects.order_by("pk").values_list("body", flat=True))


def test_a_watch_fires_once_for_each_crossing(watch, market):
    watch(kind="above", price="25")
    for paid in (25, 26, 30, 24, 27):
        market.report(TOWN, price_sell=paid)
    assert said() == [
        "The best price was 25 and is now 26 aUEC, at Town Market. Watched by wren.",
        "The best price was 24 and is now 27 aUEC, at Town Market. Watched by wren.",
    ]


def test_one_that_is_met_already_waits_for_the_next_crossing(watch, market):
    assert "That is already true" in watch(kind="below", price="11")
    market.report(DOCK, price_buy=9)
    assert said() == []


def test_back_in_stock(watch, market):
    watch(kind="stock")
    for stock in (50, 0, 70, 80):
        market.report(DOCK, scu_buy=stock)
    [body] = said()
    assert body.startswith("Stock was 0 SCU and is now 70 SCU, with the most at Dock Office.")


def test_a_price_left_in_the_hidden_field_does_not_stop_a_watch_on_stock(watch):
    assert "Watching for when Brightore is back in stock." in watch(kind="stock", price="lots")


def test_only_the_place_counts(watch, market):
    watch(kind="above", price="25", place="Pip Camp")
    market.report(TOWN, price_sell=30)
    assert said() == []
    market.report(CAMP, price_sell=26)
    assert Alert.objects.get().title == "Brightore sells above 25 in Pip Camp"


def test_a_suspect_price_neither_fires_a_watch_nor_readies_it(watch, market):
    watch(kind="above", price="25")
    market.report(TOWN, price_sell=2000, price_sell_avg=20)
    assert said() == []
    for paid in (26, 2600, 26):
        market.report(TOWN, price_sell=paid)
    assert len(said()) == 1


def test_a_suspect_price_elsewhere_does_not_hold_a_watch(watch, market):
    watch(kind="above", price="25")
    market.report(CAMP, price_sell=1800, price_sell_avg=18)
    for paid in (26, 24, 27):
        market.report(TOWN, price_sell=paid)
    assert len(said()) == 2


def let_go_stale(market, terminal):
    """Leave this terminal's report 20 days behind the others."""
    newest = max(record["date_modified"] for record in market.prices.values())
    with time_machine.travel(timedelta(days=20)):
        for other in market.prices.keys() - {terminal}:
            market.report(other, date_modified=newest + 20 * 86400)
    assert not Watch.objects.get().is_met
    return newest + 20 * 86400


@pytest.mark.parametrize(
    ("form", "terminal"),
    [
        ({"kind": "stock"}, DOCK),
        ({"kind": "below", "price": "11"}, DOCK),
        ({"kind": "above", "price": "19"}, TOWN),
    ],
)
def test_a_stale_offer_that_comes_back_unchanged_is_no_news(watch, market, form, terminal):
    watch(**form)
    then = let_go_stale(market, terminal)
    with time_machine.travel(timedelta(days=20)):
        market.report(terminal, date_modified=then)
    assert (said(), Watch.objects.get().is_met) == ([], True)


def test_a_stale_offer_does_not_hide_news_from_another_terminal(watch, market):
    watch(kind="stock")
    let_go_stale(market, DOCK)
    with time_machine.travel(timedelta(days=20)):
        market.report(CAMP, price_buy=11, scu_buy=40)
    assert said() == ["Stock is now 40 SCU, with the most at Camp Store. Watched by wren."]


def test_an_unlisted_offer_that_comes_back_unchanged_is_no_news(watch, market, member):
    terminals = [named(n, f"Stall {n}", is_available_live=1) for n in range(10, 40)]
    stalls = [price(each["id"], terminal=each["id"], scu_buy=0) for each in terminals]
    whole = [*market.prices.values(), *stalls]
    market.sync(terminals=market.world["terminals"] + terminals, commodities_prices_all=whole)
    watch(kind="stock")
    market.sync(commodities_prices_all=[market.prices[TOWN], market.prices[CAMP]])
    assert "Stock is unknown" in words_of(signed_in(member).get("/alerts/"))
    market.sync(commodities_prices_all=whole)
    assert (said(), Watch.objects.get().is_met) == ([], True)


def test_a_repriced_offer_counts_again_only_when_it_is_reported_again(watch, market):
    watch(kind="below", price="11")
    later = market.prices[DOCK]["date_modified"] + 60
    market.report(TOWN, price_sell=40, date_modified=later)
    market.report(CAMP, price_sell=36, date_modified=later)
    assert Watch.objects.get().figure is None
    market.report(DOCK, date_modified=later + 60)
    assert (said(), Watch.objects.get().is_met) == ([], True)


def test_an_unclear_name_offers_links_that_keep_the_rest_of_the_form(market, member):
    Terminal.objects.filter(uex_id=TOWN).update(name="Town Store")
    form = {"good": "Brightore", "kind": "below", "price": "7", "place": "store"}
    browser = signed_in(member)
    page = browser.post(
        "/alerts/", form | {"channel": add_channel().pk, "csrfmiddlewaretoken": "x"}
    )
    [fault] = page.context["faults"]
    link, choice = fault.choices[0]
    assert (choice.name in page.text, "csrf" in link) == (True, False)
    settled = browser.get(f"/alerts/{link}").context["form"].initial
    assert "costs below 7 in" in words_of(browser.post("/alerts/", settled, follow=True))


def test_a_sync_that_dies_before_it_checks_the_watches_loses_no_alert(watch, market, receiver):
    Channel.objects.update(address=receiver.address)
    watch(kind="above", price="25")
    step_committed.disconnect(apps.check_watches)
    try:
        market.report(TOWN, price_sell=26)
    finally:
        step_committed.connect(apps.check_watches)
    assert said() == []
    assert [tasks.send_alerts()["delivered"] for _ in range(2)] == [1, 0]


@pytest.mark.parametrize(
    ("form", "note"),
    [
        ({"kind": "above", "price": "5", "place": "Dock Office"}, "Dock Office does not buy"),
        ({"kind": "stock", "place": "Pip Camp"}, "Nobody in Pip Camp sells Brightore."),
    ],
)
def test_a_watch_that_cannot_fire_is_saved_with_a_note(watch, member, form, note):
    assert "cannot send an alert until that changes" in watch(**form)
    later = words_of(signed_in(member).get("/alerts/"))
    assert (note in later, "cannot alert" in later) == (True, True)


def test_a_watch_fires_and_loses_its_note_when_the_first_seller_appears(watch, market, member):
    watch(kind="stock", place="Pip Camp")
    market.report(CAMP, price_buy=11, scu_buy=40)
    assert len(said()) == 1
    assert "cannot alert" not in words_of(signed_in(member).get("/alerts/"))


def test_the_form_shows_todays_prices(watch, member):
    text = words_of(signed_in(member).get("/alerts/?good=brightore"))
    assert "To sell: The best price is 20 aUEC, at Town Market." in text
    assert "To buy: The best price is 10 aUEC, at Dock Office." in text
    assert "Stock is 100 SCU" in text
    assert "is 18 aUEC, at Camp Store" in watch(kind="above", place="Pip Camp")  # With no price.


def test_an_items_watch_follows_its_own_step(watch, market):
    watch(good="Spanner", kind="below", price="800")
    market.sync(items_prices_all=[market.world["items_prices_all"][0] | {"price_buy": 700}])
    assert Alert.objects.get().path == "/goods/item/1/"


def test_a_dry_run_fires_nothing(watch, market):
    watch(kind="above", price="25")
    market.prices[TOWN]["price_sell"] = 30
    market.sync(Options(dry_run=True), commodities_prices_all=list(market.prices.values()))
    assert (said(), Watch.objects.get().is_met) == ([], False)


@pytest.mark.parametrize(
    ("form", "fault"),
    [
        ({"kind": "above"}, "Give the price"),
        ({"kind": "above", "price": "lots"}, "is not a number"),
        ({"kind": "stock", "good": "Spanner"}, "only for commodities"),
        ({"kind": "above", "price": "5", "good": "Mudlark"}, "No terminal buys ships"),
        ({"kind": "stock", "place": "Nowhereland"}, "No place or terminal matches"),
    ],
)
def test_a_watch_that_could_never_fire_is_refused(watch, form, fault):
    assert fault in watch(**form)
    assert not Watch.objects.exists()


def test_a_watch_that_would_repeat_anothers_alerts_is_refused(watch):
    usual = {"kind": "above", "price": "2,500"}
    differences = [{}, {"kind": "below"}, {"kind": "stock"}, {"price": "26"}]
    differences += [{"place": "Town Market"}, {"channel": add_channel("Second").pk}]
    for difference in differences:
        assert "Watching for" in watch(**usual | difference)
        assert "You already have this watch" in watch(**usual | {"price": "2.5k"} | difference)
    assert Watch.objects.count() == len(differences)


def test_members_choose_among_their_channels_and_watches_are_limited(watch, other, monkeypatch):
    assert "valid choice" in watch(kind="stock", channel=add_channel("Ops", for_members=False).pk)
    monkeypatch.setattr(watches, "MOST_WATCHES", 1)
    watch(kind="stock")
    assert "Remove one first" in watch(kind="above", price="25")
    assert "Brightore" not in signed_in(other).get("/alerts/").text
    signed_in(other).post(f"/alerts/{Watch.objects.get().pk}/remove/")
    assert Watch.objects.exists()


def test_an_alert_arrives_with_its_link_and_names_stay_text(watch, market, member, receiver):
    Channel.objects.update(address=receiver.address)
    watch(kind="above", price="25")
    name = "@everyone <!here> <@1> [a](http://b.example) www.c.example #d *e* `f`\n||g||"
    Commodity.objects.filter(uex_id=1).update(name=name)
    member.username = "@here.example"
    member.save()
    market.report(TOWN, price_sell=26)
    assert receiver.messages == []  # The sync itself sends nothing.

    assert tasks.send_alerts() == {"delivered": 1, "failed": 0}
    assert tasks.send_alerts() == {"delivered": 0, "failed": 0}
    [message] = receiver.messages
    assert message["title"] == (
        "everyone here 1 a (http b example) www c example d e f g sells above 25"
    )
    assert message["message"].endswith("by here example.\nhttp://station/goods/commodity/1/")


def test_a_failure_is_shown_and_retried_and_the_address_is_not(
    watch, market, member, operator, receiver, caplog
):
    Channel.objects.update(address=receiver.address)
    receiver.status = 503
    watch(kind="above", price="25")
    market.report(TOWN, price_sell=26)
    with pytest.raises(CommandError, match="0 delivered, 1 failed"):
        call_command("send_alerts")

    channels = "/admin/members/channel/"
    pages = [signed_in(member).get("/alerts/")]
    pages += map(signed_in(operator).get, ["/admin/members/alert/", channels])
    assert all("HTTP status 503" in page.text for page in pages)
    pages.append(signed_in(operator).get(f"{channels}{Channel.objects.get().pk}/change/"))
    assert SECRET not in caplog.text + "".join(page.text for page in pages)

    receiver.status = 200
    assert tasks.send_alerts()["delivered"] == 0
    with time_machine.travel(timedelta(seconds=61)):
        assert tasks.send_alerts()["delivered"] == 1
    assert (Alert.objects.get().status, len(receiver.messages)) == ("delivered", 1)


def test_an_alert_brings_the_schedule_forward(watch, market):
    later = timezone.now() + timedelta(minutes=1)
    Schedule.objects.create(func=delivery.SEND_TASK, next_run=later)
    watch(kind="above", price="25")
    market.report(TOWN, price_sell=26)
    assert Schedule.objects.get(func=delivery.SEND_TASK).next_run <= timezone.now()


def test_old_alerts_are_pruned(db, settings):
    add_channel().alerts.create(body="1")
    assert tasks.prune()["alerts"] == 0
    with time_machine.travel(timedelta(days=settings.STATION_RETENTION_DAYS + 1)):
        assert tasks.prune()["alerts"] == 1

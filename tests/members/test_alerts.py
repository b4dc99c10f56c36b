"""Watches, the sync's troubles, and delivering both."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
import time_machine
from django.core.management import CommandError, call_command
from django.db import connection
from django.utils import timezone
from django_q.models import Schedule

from catalog.models import Commodity
from devkit.folders import write_world
from etl.steps import step_named
from etl.sync import service
from etl.sync.runner import Options
from etl.uex.folder import FolderSource
from members import tasks
from members.alerts import delivery, troubles, watches
from members.models import Alert, Channel, Watch
from tests.etl.records import many
from tests.members.conftest import CAMP, DOCK, TOWN
from tests.members.rows import add_channel, signed_in, words_of
from tests.support.receiver import SECRET


@pytest.fixture
def watch(market, member):
    """Sends the form, and gives the page that follows."""
    browser, usual = signed_in(member), {"good": "Brightore", "channel": add_channel().pk}
    return lambda **form: words_of(browser.post("/alerts/", usual | form, follow=True))


def said():
    return list(Alert.objects.order_by("pk").values_list("body", flat=True))


def test_a_watch_fires_once_for_each_crossing(watch, market):
    watch(kind="above", price="25")
    for price in (25, 26, 30, 24, 27):
        market.report(TOWN, price_sell=price)
    assert said() == [
        "The best price was 25 and is now 26 aUEC, at Town Market. Watched by wren.",
        "The best price was 24 and is now 27 aUEC, at Town Market. Watched by wren.",
    ]


def test_one_that_is_met_already_waits_for_the_next_crossing(watch, market):
    assert "That is so already" in watch(kind="below", price="11")
    market.report(DOCK, price_buy=9)
    assert said() == []


def test_back_in_stock(watch, market):
    watch(kind="stock")
    for stock in (50, 0, 70, 80):
        market.report(DOCK, scu_buy=stock)
    [body] = said()
    assert body.startswith("Stock was 0 SCU and is now 70 SCU, most of it at Dock Office.")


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
    for price in (26, 2600, 26):
        market.report(TOWN, price_sell=price)
    assert len(said()) == 1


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


def test_members_choose_among_their_channels_and_watches_are_limited(watch, other, monkeypatch):
    assert "valid choice" in watch(kind="stock", channel=add_channel("Ops", for_members=False).pk)
    monkeypatch.setattr(watches, "MOST_WATCHES", 1)
    watch(kind="stock")
    assert "Remove one first" in watch(kind="stock")
    assert "Brightore" not in signed_in(other).get("/alerts/").text
    assert signed_in(other).post(f"/alerts/{Watch.objects.get().pk}/remove/").status_code == 404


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


def test_a_dead_channel_is_given_up_on_and_holds_up_no_other(db, receiver):
    dead = add_channel("Dead")
    last_try = dead.alerts.create(body="1", attempts=len(delivery.RETRY_MINUTES))
    dead.alerts.create(body="2")
    add_channel(address=receiver.address).alerts.create(body="3")
    assert tasks.send_alerts() == {"delivered": 1, "failed": 1}
    last_try.refresh_from_db()
    assert (last_try.status, "could not be reached" in last_try.error) == ("failed", True)


def test_a_channel_that_drips_for_ever_is_cut_off_and_takes_one_process(
    transactional_db, receiver, monkeypatch
):
    monkeypatch.setattr(delivery, "SECONDS_A_MESSAGE", 5)
    receiver.drips = True
    add_channel(address=receiver.address).alerts.create(body="1")

    def send_on_a_thread():
        with connection.temporary_connection():
            return tasks.send_alerts()

    with ThreadPoolExecutor() as pool:
        slow = pool.submit(send_on_a_thread)
        assert receiver.was_called.wait(30)
        assert tasks.send_alerts() == {"delivered": 0, "failed": 0}
        assert slow.result() == {"delivered": 0, "failed": 1}
    assert "did not answer" in Alert.objects.get().error


def test_an_operator_adds_a_channel_and_keeps_its_address(operator):
    browser, page = signed_in(operator), "/admin/members/channel/"
    form = {"name": "Ops", "site_url": "https://station.example/"}
    refused = browser.post(f"{page}add/", form | {"new_address": f"nonsense://{SECRET}"}).text
    assert ("cannot read this address" in refused, SECRET in refused) == (True, False)
    browser.post(f"{page}add/", form | {"new_address": "json://127.0.0.1:9/"})
    pk = Channel.objects.get().pk
    browser.post(f"{page}{pk}/change/", form | {"name": "Operations"})
    browser.post(page, {"action": "send_test", "_selected_action": pk})
    channel = Alert.objects.get().channel
    assert (channel.name, channel.address) == ("Operations", "json://127.0.0.1:9/")


def test_an_alert_brings_the_schedule_forward(watch, market):
    later = timezone.now() + timedelta(minutes=1)
    Schedule.objects.create(func=delivery.SEND_TASK, next_run=later)
    watch(kind="above", price="25")
    market.report(TOWN, price_sell=26)
    assert Schedule.objects.get(func=delivery.SEND_TASK).next_run <= timezone.now()


@pytest.fixture
def heard(db):
    """What the operators have been told since this was last called."""
    channel = add_channel("Ops", for_operators=True)
    add_channel()

    def news():
        troubles.check()
        bodies = said()
        assert Alert.objects.filter(channel=channel).delete()[0] == len(bodies)
        return bodies

    return news


def test_operators_hear_once_of_repeated_failures_and_of_the_recovery(heard, sync, tmp_path):
    folder = write_world(tmp_path / "broken", {"companies": []})
    (folder / "companies.json").write_text("{")
    told = []
    for _ in range(3):
        service.sync(source=FolderSource(folder), steps=[step_named("companies")])
        told.append(heard())
    assert told == [[], ["Failing repeatedly: companies-sync."], []]
    sync(companies=many(3))
    assert (heard(), heard()) == (["Well again: companies-sync."], [])


def test_operators_hear_of_a_hold(heard, sync, tmp_path):
    sync(companies=many(40))
    folder = write_world(tmp_path / "halved", {"companies": many(10)})
    service.sync(source=FolderSource(folder), steps=[step_named("companies")])
    assert heard() == ["Held: companies-sync."]
    sync(companies=many(40))
    assert heard() == ["Well again: companies-sync."]


def test_operators_hear_of_overdue_steps_though_no_sync_runs(sync, receiver):
    add_channel(address=receiver.address, for_operators=True)
    sync(companies=many(3), factions=many(3))
    assert tasks.send_alerts()["delivered"] == 0
    with time_machine.travel(timedelta(days=30)):
        tasks.send_alerts()
    [message] = receiver.messages
    assert message["message"] == "Overdue: factions-sync, companies-sync.\nhttp://station/admin/"


def test_old_alerts_are_pruned(db, settings):
    add_channel().alerts.create(body="1")
    assert tasks.prune()["alerts"] == 0
    with time_machine.travel(timedelta(days=settings.STATION_RETENTION_DAYS + 1)):
        assert tasks.prune()["alerts"] == 1

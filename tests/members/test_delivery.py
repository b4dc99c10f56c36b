"""Channels, and delivering alerts to stand-ins for them on loopback."""

import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
import time_machine
from django.db import connection
from django_q.models import Schedule

from members import tasks
from members.alerts import delivery
from members.alerts.services import AddressError, service_for
from members.models import Alert, Channel
from tests.members.rows import add_channel, signed_in
from tests.support.processes import finish, start
from tests.support.receiver import SECRET
from tests.support.server import serving

WEBHOOK = "https://discord.com/api/webhooks/123/abc-DEF_4"


@pytest.fixture
def alert(db, receiver):
    return add_channel(address=receiver.address).alerts.create(title="News", body="1", path="/")


@pytest.fixture
def discord(db, receiver, monkeypatch):
    """Return a Discord channel whose messages go to the receiver."""
    sender = [sys.executable, "-m", "tests.support.discord_sender", receiver.url]
    monkeypatch.setattr(delivery, "SENDER", sender)
    return add_channel(address=WEBHOOK)


def status_after(**wait):
    with time_machine.travel(timedelta(**wait)):
        tasks.send_alerts()
        return Alert.objects.get().status


def test_a_channel_may_take_longer_than_apprise_would_wait(alert, receiver):
    receiver.delay = 4.5
    assert (status_after(), len(receiver.messages)) == ("delivered", 1)


@pytest.mark.parametrize("fault", [{"delay": 60}, {"status": None}])
def test_a_message_that_may_have_arrived_is_repeated_only_once(alert, receiver, monkeypatch, fault):
    monkeypatch.setattr(delivery, "SECONDS_TO_ANSWER", 0.3)
    vars(receiver).update(fault)
    statuses = [status_after(minutes=minutes) for minutes in (0, 2, 16, 600)]
    assert statuses == ["retrying", "retrying", "unconfirmed", "unconfirmed"]
    assert "may have arrived" in Alert.objects.get().error
    assert ["is late" in message["message"] for message in receiver.messages] == [False, True]


@pytest.mark.parametrize("status", [301, 302])
def test_a_redirect_that_would_lose_the_message_is_a_failure(alert, receiver, status):
    Channel.objects.update(address=f"{receiver.address}?redirect=yes&optional=yes&retry=2")
    receiver.answers = [(status, {"Location": "/moved"})]
    assert (status_after(), receiver.paths) == ("retrying", [f"/{SECRET}"])
    assert f"redirects (HTTP status {status})" in Alert.objects.get().error


def test_a_redirect_that_keeps_the_message_is_followed(alert, receiver):
    receiver.answers = [(308, {"Location": "/moved"})]
    assert (status_after(), len(receiver.messages)) == ("delivered", 1)


def test_only_one_of_two_senders_gets_an_alert(alert, receiver):
    rival = Alert.objects.get()
    assert delivery.claim(alert)
    assert (delivery.deliver(rival), status_after(), receiver.messages) == (None, "sending", [])


def test_an_alert_whose_sender_was_killed_says_so_and_is_tried_again(alert, receiver):
    delivery.claim(alert)
    assert (status_after(seconds=40), Alert.objects.get().error) == ("retrying", delivery.CUT_OFF)
    assert (status_after(seconds=61), len(receiver.messages)) == ("delivered", 1)


def test_the_command_finishes_its_delivery_when_stopped(transactional_db, alert, receiver):
    alert.channel.alerts.create(body="2")
    receiver.delay = 60
    process = start("send_alerts")
    assert receiver.was_called.wait(60)
    process.terminate()
    receiver.closing.set()
    assert finish(process).stdout == "1 delivered, 0 failed.\n"
    assert [each.status for each in Alert.objects.order_by("pk")] == ["delivered", "waiting"]


def test_serve_finishes_its_delivery_when_stopped(transactional_db, alert, receiver):
    Schedule.objects.create(func=delivery.SEND_TASK)
    alert.channel.alerts.create(body="2")
    receiver.delay = 60
    with serving(STATION_WORKER_PATIENCE_SECONDS=18) as server:
        assert receiver.was_called.wait(60)
        server.process.terminate()
        assert any("Waiting for the worker" in line for line in server.process.stderr)
        receiver.closing.set()
        server.process.wait(60)
    assert [each.status for each in Alert.objects.order_by("pk")] == ["delivered", "waiting"]


def test_discord_is_left_alone_for_as_long_as_it_asks(discord, receiver):
    discord.alerts.create(body="1")
    # The headers tell of the webhook's limit, and Retry-After of the channel's longer one.
    limit = {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset-After": "1.5", "Retry-After": "300"}
    receiver.answers = [(429, limit)]
    assert tasks.send_alerts() == {"delivered": 0, "failed": 0}
    assert "pause of 300 s (HTTP status 429)" in Alert.objects.get().error
    assert (status_after(seconds=200), len(receiver.paths)) == ("waiting", 1)
    assert (status_after(seconds=301), Alert.objects.get().attempts) == ("delivered", 1)


def test_a_burst_to_discord_is_paced_and_holds_up_no_other_channel(discord, receiver):
    plain = add_channel("Plain", receiver.address)
    first, second, other = (each.alerts.create(body="1") for each in (discord, discord, plain))
    assert tasks.send_alerts() == {"delivered": 3, "failed": 0}
    for alert in (first, second, other):
        alert.refresh_from_db()
    assert second.tried_at - first.delivered_at >= timedelta(seconds=2)
    assert other.tried_at < second.tried_at


def test_a_message_reaches_its_discord_thread(discord, receiver):
    Channel.objects.update(address=f"{WEBHOOK}?thread_id=77".replace("//", "//ptb."))
    discord.alerts.create(title="News", body="1", path="/")
    assert status_after() == "delivered"
    assert receiver.paths == ["/api/v10/webhooks/123/abc-DEF_4?thread_id=77"]
    assert receiver.messages[0]["content"].split() == ["News", "1", "http://station/"]


@pytest.mark.parametrize(
    ("address", "thread"),
    [
        (WEBHOOK, None),
        ("https://canary.discord.com/api/v10/webhooks/123/abc-DEF_4/", None),
        ("https://discordapp.com/api/webhooks/123/abc-DEF_4?wait=true&thread_id=77", "77"),
        ("discord://123/abc-DEF_4?thread=77", "77"),
    ],
)
def test_discords_addresses_are_read_as_pasted(address, thread):
    read = service_for(address)
    assert (read.webhook_id, read.webhook_token, read.thread_id) == ("123", "abc-DEF_4", thread)


@pytest.mark.parametrize("address", ["syslog://", "SYSLOG://user", "cups://Office", "dbus://"])
def test_an_address_may_not_act_on_the_server(address):
    with pytest.raises(AddressError):
        service_for(address)


@pytest.mark.parametrize("separator", [",", ", ", " "])
def test_a_second_address_is_not_taken_for_part_of_the_first(separator):
    with pytest.raises(AddressError, match="has one address"):
        service_for(f"json://127.0.0.1/first{separator}json://127.0.0.1/second")


def test_a_stored_address_loads_no_template(discord, receiver, tmp_path):
    (tmp_path / "private.json").write_text('{"content": "private"}')
    for template in (tmp_path / "private.json", f"{receiver.url}/private.json"):
        Channel.objects.update(address=f"{WEBHOOK}?template={template}")
        alert = Channel.objects.get().alerts.create(body="1")
        assert "names no file or URL" in delivery.deliver(alert).error
    assert receiver.paths == []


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
    monkeypatch.setattr(delivery, "SECONDS_TO_SEND", 5)
    receiver.drips = True
    add_channel(address=receiver.address).alerts.create(body="1")

    def send_on_a_thread():
        with connection.temporary_connection():
            return tasks.send_alerts()

    with ThreadPoolExecutor() as pool:
        slow = pool.submit(send_on_a_thread)
        assert receiver.was_called.wait(30)
        assert tasks.send_alerts() == {"delivered": 0, "failed": 0}
        alert = Alert.objects.get()
        assert (alert.status, alert.last_error) == ("sending", "")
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

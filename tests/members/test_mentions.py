"""Whom an alert mentions in a Discord channel."""

import sys

import pytest

from catalog.models import Commodity
from members.alerts import delivery
from members.models import DiscordAccount, Watch
from tests.members.rows import add_channel

WEBHOOK = "https://discord.com/api/webhooks/123/abc"
LOUD = "@everyone @here <@222> <@&333>"


@pytest.fixture
def sent(market, receiver, monkeypatch, member, other):
    """Return a function that delivers an alert, and returns the message that arrives."""
    sender = [sys.executable, "-m", "tests.support.discord_sender", receiver.url]
    monkeypatch.setattr(delivery, "SENDER", sender)
    DiscordAccount.objects.create(owner=member, discord_id="111", name=LOUD)

    def deliver(address, watcher):
        channel, good = add_channel(address=address), Commodity.objects.first()
        watch = watcher and Watch.objects.create(owner=watcher, channel=channel, commodity=good)
        alert = channel.alerts.create(watch=watch, title=LOUD, body=LOUD, path="/")
        assert delivery.deliver(alert).error == ""
        channel.delete()
        return receiver.messages.pop()

    return deliver


def test_only_the_watcher_is_notified_whatever_the_text_or_address_says(sent, member):
    message = sent(f"{WEBHOOK}?ping=@444", member)
    assert message["allowed_mentions"] == {"parse": [], "users": ["111"]}
    assert message["content"] == f"<@111> {LOUD}\r\n{LOUD}\nhttp://station/"


def test_beside_an_embed_the_mention_is_in_the_content(sent, member):
    message = sent(f"{WEBHOOK}?format=markdown", member)
    assert (message["content"], message["embeds"][0]["title"]) == ("<@111>", LOUD)
    assert message["allowed_mentions"] == {"parse": [], "users": ["111"]}


def test_without_a_linked_watcher_nobody_is_notified(sent, other):
    for watcher in (other, None):
        assert sent(WEBHOOK, watcher)["allowed_mentions"] == {"parse": [], "users": []}


def test_another_service_is_not_told_the_watchers_id(sent, member, receiver):
    assert "111" not in str(sent(receiver.address, member))


def test_a_new_address_that_asks_for_pings_is_refused(admin_client):
    form = {"name": "Traders", "site_url": "http://station/", "new_address": f"{WEBHOOK}?ping=@4"}
    assert "Remove ping=" in admin_client.post("/admin/members/channel/add/", form).text

"""Accounts and members' rows, made directly."""

import html
import re
from datetime import timedelta

from axes.models import AccessAttempt, AccessFailureLog
from django.contrib.auth.models import Group, User
from django.test import Client
from django.utils import timezone

from members.models import Channel, DiscordAccount, Invitation, SheetLink, Token

PASSWORD = "a long walk to Marrowgate"


def account(name, group="Members"):
    user = User.objects.create_user(name, password=PASSWORD, is_staff=group != "Members")
    user.groups.add(Group.objects.get(shipped__role=group))
    return user


def signed_in(user):
    client = Client()
    client.force_login(user)
    return client


def words_of(response):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", response.text)).split())


def invitation(by, **fields):
    return Invitation(created_by=by, **{"note": "Haulers"} | fields).save_with_new_secret()


def add_channel(name="Traders", address="json://127.0.0.1:9/", **fields):
    return Channel.objects.create(name=name, address=address, site_url="http://station/", **fields)


def add_member_rows():
    """Add two rows that differ to each table that this app gives the admin."""
    for number in (1, 2):
        member, name = account(f"hauler{number}"), f"Number {number}"
        soon = timezone.now() + timedelta(days=number)
        invitation(member, most_uses=number, expires_at=soon)
        Token(owner=member, name=name, last_used_on=soon.date()).save_with_new_secret()
        DiscordAccount.objects.create(owner=member, discord_id=str(number), name=name)
        link = SheetLink(owner=member, name=name, address="/api/offers", last_used_on=soon.date())
        link.save_with_new_secret()
        channel = add_channel(name, for_operators=number == 1, for_members=number == 2)
        channel.alerts.create(title=name, body=name, path="/", due_at=None, attempts=number)
        guess = {"username": name, "ip_address": f"192.0.2.{number}"}
        AccessAttempt.objects.create(failures_since_start=number, **guess)
        AccessFailureLog.objects.create(**guess)

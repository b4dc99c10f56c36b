"""Ending an account's sessions, tokens and links, so that they do not return with its access."""

from collections.abc import Collection

from django.contrib.auth import SESSION_KEY
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.db import transaction
from django.utils import timezone

from members import accounts
from members.models import SheetLink, Token
from members.reset_links import revoke_reset_links


@transaction.atomic
def revoke_credentials(users: Collection[User]) -> None:
    """End every way into these accounts but their passwords and Discord accounts."""
    sign_out_everywhere(users)
    Token.objects.filter(owner__in=users).delete()
    SheetLink.objects.filter(owner__in=users).delete()
    accounts.withdraw(accounts.invitations_made_by(users))
    for user in users:
        revoke_reset_links(user)


def sign_out_everywhere(users: Collection[User]) -> None:
    """Delete the accounts' sessions. Each must be decoded, since no column names its account."""
    ids = {str(user.pk) for user in users}
    sessions = Session.objects.filter(expire_date__gt=timezone.now()).iterator()
    keys = [each.pk for each in sessions if each.get_decoded().get(SESSION_KEY) in ids]
    Session.objects.filter(pk__in=keys).delete()

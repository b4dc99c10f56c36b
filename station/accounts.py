"""The first account, and keeping an administrator who can sign in."""

import secrets
from collections.abc import Iterable

from axes.utils import reset as lift_lockout
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.contrib.auth.models import User
from django.db import transaction

from etl.sync.lock import migration_lock
from members.revocation import revoke_credentials
from toolkit.permissions import may_enter

ADMINISTRATOR = "admin"


def new_password() -> str:
    return secrets.token_urlsafe(15)


def create_first_administrator() -> str | None:
    """Create the first account and return its password, or None if there are accounts already."""
    with migration_lock():
        if User.objects.exists():
            return None
        password = new_password()
        User.objects.create_superuser(ADMINISTRATOR, password=password)
    return password


@transaction.atomic
def are_the_last_administrators(users: Iterable[User]) -> bool:
    """Return whether these users are the only administrators who can sign in with a password.

    It locks the administrators until the caller's transaction ends, so that two cannot remove
    each other at once.
    """
    administrators = User.objects.filter(is_active=True, is_staff=True, is_superuser=True)
    able = administrators.exclude(password__startswith=UNUSABLE_PASSWORD_PREFIX)
    ids = set(able.order_by("pk").select_for_update().values_list("pk", flat=True))
    return bool(ids) and ids <= {user.pk for user in users}


def make_administrator(user: User) -> str | None:
    """Make the account an administrator, and return its new password if it had none."""
    if not may_enter(user):
        revoke_credentials([user])
    user.is_active = user.is_staff = user.is_superuser = True
    password = None
    if not user.has_usable_password():
        password = new_password()
        user.set_password(password)
    user.save()
    lift_lockout(username=user.username)
    return password

"""The accounts and groups that Station makes, and keeping an administrator who can log in."""

import secrets
from collections.abc import Iterable
from itertools import count

from django.apps import apps
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.contrib.auth.management import create_permissions
from django.contrib.auth.models import Group, Permission, User
from django.db import transaction
from django.db.models import Q

from etl.sync.lock import migration_lock
from station.models import ShippedGroup

ADMINISTRATOR = "admin"

# By app, so that a new table needs no line here. No app that holds accounts is among them.
OPERATED = Q(content_type__app_label__in=["etl", "django_q"])
VIEWED = (OPERATED | Q(content_type__app_label="catalog")) & Q(codename__startswith="view_")
ROLES = {"Viewers": VIEWED, "Operators": VIEWED | OPERATED}


def new_password() -> str:
    return secrets.token_urlsafe(15)


def create_first_administrator() -> str | None:
    """The new account's password, or None if there are accounts already."""
    with migration_lock():
        if User.objects.exists():
            return None
        password = new_password()
        User.objects.create_superuser(ADMINISTRATOR, password=password)
    return password


@transaction.atomic
def are_the_last_administrators(users: Iterable[User]) -> bool:
    """Whether without them nobody could log in and manage accounts.

    It locks the administrators until the caller's transaction ends, so that two cannot remove
    each other at once.
    """
    administrators = User.objects.filter(is_active=True, is_staff=True, is_superuser=True)
    able = administrators.exclude(password__startswith=UNUSABLE_PASSWORD_PREFIX)
    ids = set(able.order_by("pk").select_for_update().values_list("pk", flat=True))
    return bool(ids) and ids <= {user.pk for user in users}


def make_administrator(user: User) -> str | None:
    """The account's new password, if it had none."""
    user.is_active = user.is_staff = user.is_superuser = True
    password = None
    if not user.has_usable_password():
        password = new_password()
        user.set_password(password)
    user.save()
    return password


@transaction.atomic
def update_groups() -> None:
    """Give Station's own groups exactly the permissions of their roles, for today's tables."""
    for app in apps.get_app_configs():
        create_permissions(app, verbosity=0)
    for role, permissions in ROLES.items():
        group = Group.objects.filter(shipped__role=role).first()
        if group is None:
            group = Group.objects.create(name=free_name(role))
            ShippedGroup.objects.create(role=role, group=group)
        group.permissions.set(Permission.objects.filter(permissions))


def free_name(role: str) -> str:
    """A group that has the role's name already is someone's own, and is left as it is."""
    taken = set(Group.objects.values_list("name", flat=True))
    name, numbers = role, count(2)
    if name in taken:
        name = f"{role} (Station)"
    while name in taken:
        name = f"{role} (Station {next(numbers)})"
    return name

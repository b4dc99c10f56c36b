"""Django's permissions, kept between requests. Looking them up took a quarter of a page's time."""

from functools import cache
from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.models import Group, Permission, User
from django.core.exceptions import PermissionDenied

from catalog.queries.cache import until_changed


def look_up(pk: int, is_superuser: bool) -> frozenset[str]:
    # On a new object, since Django keeps what it once found on the one that it is given.
    return frozenset(ModelBackend().get_all_permissions(User(pk=pk, is_superuser=is_superuser)))


current_look_up = until_changed(
    lambda: cache(look_up),
    Permission,
    Group.permissions.through,
    User.groups.through,
    User.user_permissions.through,
)


def permissions_of(user: Any) -> frozenset[str]:
    if not user.is_active:
        return frozenset()
    if not hasattr(user, "kept_permissions"):
        user.kept_permissions = current_look_up()(user.pk, user.is_superuser)
    permissions: frozenset[str] = user.kept_permissions
    return permissions


class KeptPermissions:
    """A backend that signs no one in. It goes before ModelBackend, and gives the same answers."""

    def authenticate(self, request: Any) -> None:
        return None

    def has_perm(self, user: Any, perm: str, obj: Any = None) -> bool:
        if obj is None and perm in permissions_of(user):
            return True
        raise PermissionDenied  # How a backend says "no, and ask no other".

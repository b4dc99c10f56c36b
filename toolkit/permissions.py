"""Who may come in, and who may view a table: one rule for pages and the API."""

from django.contrib.auth.models import AnonymousUser, User
from django.core.exceptions import PermissionDenied
from django.db import connection
from django.db.models import Model
from django.http import HttpRequest

# The `request.auth` of an API caller who has no account, and may read all that the address gives.
UNRESTRICTED = "unrestricted"
TAKE_PART = "members.take_part"  # What makes an account a member's.
# The names of the permissions of the `auth_user` in the enclosing query, between spaces.
PERMISSION_NAMES = """(
    SELECT coalesce(string_agg(app_label || '.' || codename, ' '), '')
    FROM auth_permission JOIN django_content_type ON django_content_type.id = content_type_id
    WHERE auth_permission.id = ANY(
        ARRAY(SELECT permission_id FROM auth_user_user_permissions WHERE user_id = auth_user.id)
        || ARRAY(
            SELECT permission_id FROM auth_group_permissions
            WHERE group_id IN (SELECT group_id FROM auth_user_groups WHERE user_id = auth_user.id)
        )
    )
)"""


def may_enter(user: User | AnonymousUser) -> bool:
    """Return whether the account may use the site and the API. Every request asks this first."""
    if not user.is_active:
        return False
    if not (user.is_superuser or hasattr(user, "_perm_cache")):
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT {PERMISSION_NAMES} FROM auth_user WHERE id = %s", [user.pk])
            [names] = cursor.fetchone() or [""]
        remember_permissions(user, names)
    return user.is_staff or user.has_perm(TAKE_PART)


def remember_permissions(user: User, names: str) -> None:
    """Fill Django's cache of an account's permissions, which lasts for one request.

    Django would build two queries for it, which take longer than most of Station's replies.
    """
    user._perm_cache = set(names.split())  # type: ignore[attr-defined]


def permission(action: str, model: type[Model]) -> str:
    return f"{model._meta.app_label}.{action}_{model._meta.model_name}"


def may_view(request: HttpRequest, *models: type[Model]) -> bool:
    """Return whether the caller may view every table. As in the admin, changing implies it."""
    if getattr(request, "auth", None) == UNRESTRICTED:
        return True
    return all(
        any(request.user.has_perm(permission(action, model)) for action in ("view", "change"))
        for model in models
    )


def require_view(request: HttpRequest, *models: type[Model]) -> None:
    if lacking := [permission("view", model) for model in models if not may_view(request, model)]:
        raise PermissionDenied(f"This needs the permission {', '.join(lacking)}.")

"""Who may come in, and who may view a table: one rule for pages and the API."""

from django.contrib.auth.models import AnonymousUser, User
from django.core.exceptions import PermissionDenied
from django.db.models import Model
from django.http import HttpRequest

# The `request.auth` of an API caller who has no account, and may read all that the address gives.
UNRESTRICTED = "unrestricted"
TAKE_PART = "members.take_part"  # What makes an account a member's.


def may_enter(user: User | AnonymousUser) -> bool:
    return user.is_active and (user.is_staff or user.has_perm(TAKE_PART))


def permission(action: str, model: type[Model]) -> str:
    return f"{model._meta.app_label}.{action}_{model._meta.model_name}"


def may_view(request: HttpRequest, *models: type[Model]) -> bool:
    """As in Django's admin, whoever may change a table may view it."""
    if getattr(request, "auth", None) == UNRESTRICTED:
        return True
    return all(
        any(request.user.has_perm(permission(action, model)) for action in ("view", "change"))
        for model in models
    )


def require_view(request: HttpRequest, *models: type[Model]) -> None:
    if lacking := [permission("view", model) for model in models if not may_view(request, model)]:
        raise PermissionDenied(f"This needs the permission {', '.join(lacking)}.")

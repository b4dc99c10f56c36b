"""Withdrawing the invitations by which someone who is removed in the admin could join again."""

from collections.abc import Iterable
from typing import Any

from django.contrib import admin, messages
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.text import get_text_list

from members import accounts
from members.models import Invitation
from toolkit.admin.pages import ListAdmin
from toolkit.pages.display import joined, link, list_url, shown
from toolkit.permissions import may_enter

MOST_NAMED = 10
WILL_WITHDRAW = (
    "Station will withdraw these invitations, so that nobody whom you remove can join again: {}."
)
WITHDRAWN = (
    "Station withdrew these invitations, so that nobody whom you removed can join again: {}. "
    "Make a new one for anyone who has yet to join."
)
STILL_OPEN = (
    "These invitations, for one person each, are still open: {}. "
    "Delete any whose link you gave to someone whom you removed."
)


class AccountAdmin(ListAdmin):
    """An admin page for accounts withdraws invitations whenever it takes someone's access away."""

    @admin.display(description="last sign-in", ordering="last_login")
    def last_sign_in(self, user: User) -> str:
        return shown(user.last_login)

    def get_deleted_objects(self, users: Any, request: HttpRequest) -> Any:
        if not request.POST.get("post"):  # The operator has yet to confirm.
            tell(request, WILL_WITHDRAW, accounts.invitations_known_to(users))
        return super().get_deleted_objects(users, request)

    def delete_model(self, request: HttpRequest, user: User) -> None:
        withdraw_invitations(request, [user])
        super().delete_model(request, user)

    @transaction.atomic
    def delete_queryset(self, request: HttpRequest, users: QuerySet[User]) -> None:
        withdraw_invitations(request, users)
        super().delete_queryset(request, users)

    def save_model(self, request: HttpRequest, user: User, form: Any, change: bool) -> None:
        form.had_access = change and has_access(user)
        super().save_model(request, user, form, change)

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        if form.had_access and not has_access(form.instance):
            withdraw_invitations(request, [form.instance])


def has_access(user: User) -> bool:
    """Return whether the account may enter as it is stored, whatever a form has done to `user`."""
    return may_enter(User.objects.get(pk=user.pk))


def withdraw_invitations(request: HttpRequest, removed: Iterable[User]) -> None:
    tell(request, WITHDRAWN, accounts.withdraw_invitations_known_to(removed))
    tell(request, STILL_OPEN, accounts.live_invitations().order_by("pk"))


def tell(request: HttpRequest, sentence: str, invitations: Iterable[Invitation]) -> None:
    """Show the operator a sentence that names these invitations, if there are any."""
    names: list[Any] = [f"“{each}”" for each in invitations]
    if len(names) > MOST_NAMED:
        names[MOST_NAMED:] = [f"{len(names) - MOST_NAMED:,} more"]
    if names:
        review = link(list_url(Invitation), "Review the invitations")
        messages.warning(request, joined([sentence.format(get_text_list(names, "and")), review]))

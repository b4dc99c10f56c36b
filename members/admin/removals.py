"""What follows in the admin when an account is removed, demoted or restored."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from django.contrib import admin, messages
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Model, QuerySet
from django.http import HttpRequest
from django.utils.text import get_text_list

from members import accounts
from members.models import Invitation
from members.reset_links import RESET_PASSWORDS, revoke_reset_links
from members.revocation import revoke_credentials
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
WITHDRAWN_ON_DEMOTION = (
    "Station withdrew these invitations, since whoever made them may no longer invite people: {}. "
    "Make a new one for anyone who has yet to join."
)
REVOKED = "Station signed out {}, and revoked their API tokens, spreadsheet links and reset links."
RESTORED = (
    "{} can sign in again, with the same password or Discord account as before. "
    "Their earlier sessions, API tokens and links no longer work."
)
STILL_OPEN = (
    "These invitations, for one person each, are still open: {}. "
    "Delete any whose link you gave to someone whom you removed."
)


class Rights(NamedTuple):
    """These are the rights on which an account's sessions, tokens and links depend."""

    enter: bool
    invite: bool
    reset_passwords: bool


class RightsAdmin(ListAdmin):
    """This admin page changes accounts' rights, and ends whatever depended on those that go."""

    def accounts_of(self, row: Any) -> Iterable[User]:
        """Return the accounts whose rights depend on the row."""
        raise NotImplementedError

    def rights_given_by(self, rows: Iterable[Any]) -> dict[User, Rights]:
        return {user: stored_rights(user) for row in rows for user in self.accounts_of(row)}

    def save_model(self, request: HttpRequest, row: Any, form: Any, change: bool) -> None:
        form.rights_before = self.rights_given_by([row] if change else [])
        super().save_model(request, row, form, change)

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        apply_changed_rights(request, form.rights_before)


class AccountAdmin(RightsAdmin):
    """An admin page for accounts also withdraws invitations when it deletes someone."""

    @admin.display(description="last sign-in", ordering="last_login")
    def last_sign_in(self, user: User) -> str:
        return shown(user.last_login)

    def accounts_of(self, row: User) -> Iterable[User]:
        return [row]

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


def stored_rights(user: User) -> Rights:
    """Return the account's rights as they are stored, whatever a form has done to `user`."""
    stored = User.objects.get(pk=user.pk)
    return Rights(
        enter=may_enter(stored),
        invite=stored.is_staff and stored.has_perm(accounts.INVITE),
        reset_passwords=stored.is_staff and stored.has_perm(RESET_PASSWORDS),
    )


def apply_changed_rights(request: HttpRequest, rights_before: dict[User, Rights]) -> None:
    """End what depended on the rights that the accounts have lost, and tell the administrator."""
    removed, restored, demoted = [], [], []
    for user, before in rights_before.items():
        after = stored_rights(user)
        if before.enter and not after.enter:
            removed.append(user)
        elif after.enter and not before.enter:
            restored.append(user)
        elif before.invite and not after.invite:
            demoted.append(user)
        if before.reset_passwords != after.reset_passwords:
            revoke_reset_links(user)
    tell(request, WITHDRAWN_ON_DEMOTION, accounts.withdraw(accounts.invitations_made_by(demoted)))
    if removed:
        withdraw_invitations(request, removed)
        revoke_credentials(removed)
        messages.warning(request, REVOKED.format(listed(removed)))
    if restored:  # An earlier version, or a change outside the admin, may have left them theirs.
        revoke_credentials(restored)
    if returning := [user for user in restored if user.last_login]:  # The others are new.
        messages.warning(request, RESTORED.format(listed(returning)))


def withdraw_invitations(request: HttpRequest, removed: Iterable[User]) -> None:
    tell(request, WITHDRAWN, accounts.withdraw(accounts.invitations_known_to(removed)))
    tell(request, STILL_OPEN, accounts.open_invitations())


def tell(request: HttpRequest, sentence: str, invitations: Iterable[Invitation]) -> None:
    """Show the operator a sentence that names these invitations, if there are any."""
    if names := listed(invitations):
        review = link(list_url(Invitation), "Review the invitations")
        messages.warning(request, joined([sentence.format(names), review]))


def listed(rows: Iterable[Model]) -> str:
    """Return the rows' names as a phrase, which only counts those past the first few."""
    names: list[Any] = [f"“{each}”" for each in rows]
    if len(names) > MOST_NAMED:
        names[MOST_NAMED:] = [f"{len(names) - MOST_NAMED:,} more"]
    return str(get_text_list(names, "and"))

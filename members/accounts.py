"""Joining by invitation, and calling by token."""

from django.contrib.auth.models import Group, User
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from members.models import Invitation, Token
from members.models.accounts import MEMBERS, digest_of

MOST_TOKENS = 10


class LimitError(Exception):
    """A member has as many of something as one may. The message says what to do."""


def lock_account(owner: User) -> None:
    """Lock the account until the transaction ends, so two requests cannot both pass a limit."""
    User.objects.select_for_update(no_key=True).get(pk=owner.pk)


def stored_name(typed: str) -> str:
    """Return the name of the account that someone means, whatever case they typed it in.

    An unknown name comes back in lower case, so that a lockout counts its spellings together too
    and does not reveal which names exist.
    """
    names = list(User.objects.filter(username__iexact=typed).values_list("username", flat=True))
    if typed in names:  # An older database can hold names that differ only in case.
        return typed
    return names[0] if len(names) == 1 else typed.lower()


def live_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(
        expires_at__gt=timezone.now(),
        uses__lt=F("most_uses"),
        created_by__is_active=True,
    )


def usable_invitations(secret: str) -> QuerySet[Invitation]:
    return live_invitations().filter(digest=digest_of(secret))


@transaction.atomic
def join(secret: str, newcomer: User) -> bool:
    """Save the account as a member's, unless the invitation has just been used up."""
    if not usable_invitations(secret).update(uses=F("uses") + 1):
        return False
    newcomer.save()
    newcomer.groups.add(Group.objects.get(shipped__role=MEMBERS))
    return True


@transaction.atomic
def make_token(owner: User, name: str) -> str:
    lock_account(owner)
    if owner.tokens.count() >= MOST_TOKENS:
        raise LimitError(f"You may have {MOST_TOKENS} tokens. Revoke one first.")
    return Token(owner=owner, name=name).save_with_new_secret()


def owner_of(secret: str) -> User | None:
    token = Token.objects.select_related("owner").filter(digest=digest_of(secret)).first()
    if token is None:
        return None
    if token.last_used_on != (today := timezone.localdate()):  # One write a day, not one a call.
        Token.objects.filter(pk=token.pk).update(last_used_on=today)
    return token.owner

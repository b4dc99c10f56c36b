"""Joining by invitation, linking Discord accounts, and API tokens."""

from collections.abc import Iterable
from typing import NamedTuple, TypeVar

from django.conf import settings
from django.contrib.auth.models import Group, User
from django.db import connection, transaction
from django.db.models import F, Model, Q, QuerySet
from django.utils import timezone

from members.models import DiscordAccount, Invitation, Token
from members.models.accounts import MEMBERS, digest_of
from toolkit.permissions import PERMISSION_NAMES, may_enter, permission, remember_permissions

Row = TypeVar("Row", bound=Model)

MOST_TOKENS = 10
INVITE = "members.add_invitation"  # The permission to make an invitation.
USER_COLUMNS = [field.attname for field in User._meta.concrete_fields]
OWNER_OF_TOKEN = f"""
SELECT last_used_on, {PERMISSION_NAMES}, {", ".join(f"auth_user.{each}" for each in USER_COLUMNS)}
FROM station_tokens JOIN auth_user ON auth_user.id = owner_id WHERE digest = %s
"""


class LimitError(Exception):
    """A member has reached a limit, such as that on tokens. The message says what to do."""


class DiscordError(Exception):
    """Discord cannot be used to join, sign in or link. The message tells the person why."""


class DiscordUser(NamedTuple):
    """A Discord user is identified by their id alone, since a name can pass to someone else."""

    id: str
    name: str


def lock_account(owner: User) -> None:
    """Lock the account until the transaction ends, so two requests cannot both pass a limit."""
    User.objects.select_for_update(no_key=True).get(pk=owner.pk)


def removable_by(user: User, model: type[Row]) -> QuerySet[Row]:
    """Return the user's own rows of a table, or everyone's if the user may delete those."""
    if user.has_perm(permission("delete", model)):
        return model._default_manager.all()
    return model._default_manager.filter(owner=user)


def stored_name(typed: str) -> str:
    """Return the name of the account that someone means, whatever case they typed it in.

    An unknown name comes back in lower case, so that a lockout counts its spellings together too
    and does not reveal which names exist.
    """
    names = list(User.objects.filter(username__iexact=typed).values_list("username", flat=True))
    if typed in names:  # An older database can hold names that differ only in case.
        return typed
    return names[0] if len(names) == 1 else typed.lower()


def unspent_invitations() -> QuerySet[Invitation]:
    """Return the invitations that are open, or would be if their makers were active."""
    return Invitation.objects.filter(
        withdrawn_at=None, uses__lt=F("most_uses"), expires_at__gt=timezone.now()
    ).order_by("pk")


def open_invitations() -> QuerySet[Invitation]:
    return unspent_invitations().filter(created_by__is_active=True)


def invitations_made_by(users: Iterable[User]) -> QuerySet[Invitation]:
    return unspent_invitations().filter(created_by__in=users)


def usable_invitations(secret: str) -> QuerySet[Invitation]:
    return open_invitations().filter(digest=digest_of(secret))


def note_opening(secret: str, member: User) -> None:
    """Record that a member has an invitation's link, so that removing them withdraws it."""
    for invitation in usable_invitations(secret):
        invitation.opened_by.add(member)


def invitations_known_to(users: Iterable[User]) -> QuerySet[Invitation]:
    """Return the unspent invitations whose links these users have, or may well have.

    A link for several people is posted where members read it, and they may have joined by it.
    """
    ids = [user.pk for user in users]
    is_known = Q(most_uses__gt=1) | Q(created_by__in=ids) | Q(opened_by__in=ids)
    return unspent_invitations().filter(is_known).distinct()


def withdraw(invitations: QuerySet[Invitation]) -> list[Invitation]:
    """Withdraw the invitations, and return them."""
    found = list(invitations)
    rows = Invitation.objects.filter(pk__in=[each.pk for each in found])
    rows.update(withdrawn_at=timezone.now())
    return found


@transaction.atomic
def join(secret: str, newcomer: User, discord_user: DiscordUser | None = None) -> bool:
    """Save the newcomer as a member. Return False if the invitation can no longer be used."""
    # One UPDATE would not do: Django moves its conditions into a subquery, which is not run again
    # after waiting for another newcomer's.
    if not (invitation := usable_invitations(secret).select_for_update(of=["self"]).first()):
        return False
    invitation.uses += 1
    invitation.save(update_fields=["uses"])
    newcomer.save()
    newcomer.groups.add(Group.objects.get(shipped__role=MEMBERS))
    if discord_user:
        link_discord(newcomer, discord_user)
    return True


def discord_is_on() -> bool:
    return bool(settings.STATION_DISCORD_CLIENT_ID)


def member_linked_to(discord_user: DiscordUser) -> User | None:
    """Return the member who has linked this user. Raise DiscordError if they were removed."""
    linked = DiscordAccount.objects.filter(discord_id=discord_user.id)
    if (account := linked.select_related("owner").first()) is None:
        return None
    if account.owner is None or not may_enter(account.owner):
        raise DiscordError(
            f"The Discord account {discord_user.name} belongs to a member who was removed. "
            "Only an operator can let it back in."
        )
    linked.exclude(name=discord_user.name).update(name=discord_user.name)
    return account.owner


@transaction.atomic
def link_discord(owner: User, discord_user: DiscordUser) -> None:
    """Link the two accounts, or raise DiscordError if either is linked to another."""
    lock_account(owner)
    if DiscordAccount.objects.filter(owner=owner).exclude(discord_id=discord_user.id).exists():
        raise DiscordError("You have already linked another Discord account. Unlink it first.")
    DiscordAccount.objects.get_or_create(
        discord_id=discord_user.id, defaults={"owner": owner, "name": discord_user.name}
    )
    if member_linked_to(discord_user) != owner:
        raise DiscordError(f"Another member has linked the Discord account {discord_user.name}.")


def unlink_discord(owner: User) -> None:
    if not owner.has_usable_password():
        raise DiscordError("Set a password first. Discord is your only way to sign in.")
    DiscordAccount.objects.filter(owner=owner).delete()


@transaction.atomic
def make_token(owner: User, name: str) -> str:
    lock_account(owner)
    if owner.tokens.count() >= MOST_TOKENS:
        raise LimitError(f"You may have {MOST_TOKENS} tokens. Revoke one first.")
    return Token(owner=owner, name=name).save_with_new_secret()


def owner_of(secret: str) -> User | None:
    """Return a token's owner with their permissions, in one query, since every call needs both."""
    with connection.cursor() as cursor:
        cursor.execute(OWNER_OF_TOKEN, [digest := digest_of(secret)])
        if not (row := cursor.fetchone()):
            return None
    last_used_on, permissions, *values = row
    Token.note_use(digest, last_used_on)
    owner = User.from_db(connection.alias, USER_COLUMNS, values)
    remember_permissions(owner, permissions)
    return owner

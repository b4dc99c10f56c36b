"""Members, their invitations, tokens, Discord accounts and preferences."""

import hashlib
import secrets
from datetime import date, datetime, timedelta
from typing import Any, ClassVar

from axes.models import AccessAttempt
from django.contrib.auth.models import Group, Permission, User, UserManager
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Q, QuerySet
from django.db.models.expressions import RawSQL
from django.db.models.signals import post_save
from django.dispatch import receiver
from django.utils import timezone

from catalog.models import Vehicle
from toolkit.permissions import TAKE_PART

MEMBERS = "Members"
MEMBER_PERMISSIONS = Q(content_type__app_label="catalog", codename__startswith="view_") | Q(
    content_type__app_label="members", codename="take_part"
)


class ShippedGroup(models.Model):
    """A row marks a group as Station's own, since an operator's group may have the same name."""

    role = models.CharField(max_length=50, primary_key=True)
    group = models.OneToOneField(Group, models.CASCADE, related_name="shipped")

    class Meta:
        db_table = "station_group_roles"
        default_permissions = ()

    def __str__(self) -> str:
        return self.role


PARTICIPANTS = """
WITH granted AS (
    SELECT permission.id FROM auth_permission permission
    JOIN django_content_type type ON type.id = content_type_id
    WHERE app_label = %s AND codename = %s
)
SELECT id FROM auth_user WHERE is_active AND (
    is_superuser
    OR id IN (SELECT user_id FROM auth_user_user_permissions WHERE permission_id IN (TABLE granted))
    OR id IN (
        SELECT user_id FROM auth_user_groups JOIN auth_group_permissions USING (group_id)
        WHERE permission_id IN (TABLE granted)
    )
)
"""


def participants() -> QuerySet[User]:
    """Return the active accounts that may take part. Only their claims, marks and watches count."""
    # Django's `with_perm` gives the same, but runs a subquery for each account.
    return User.objects.filter(pk__in=RawSQL(PARTICIPANTS, TAKE_PART.split(".")))


class MemberManager(UserManager["Member"]):
    def get_queryset(self) -> QuerySet["Member"]:
        """Return only plain members, so that no reset link can take over an operator's account."""
        more = Permission.objects.exclude(MEMBER_PERMISSIONS)
        in_group = User.objects.filter(groups__shipped__role=MEMBERS)
        plain = super().get_queryset().filter(pk__in=in_group, is_staff=False, is_superuser=False)
        return plain.exclude(groups__permissions__in=more).exclude(user_permissions__in=more)


class Member(User):
    """A member is an account in the Members group that has no further rights."""

    objects: ClassVar[MemberManager] = MemberManager()

    class Meta:
        proxy = True
        default_permissions = ("view", "change", "delete")
        permissions = [("take_part", "Can use the site, claim runs, mark offers and watch goods")]


@receiver(post_save, sender=User)
def lift_lockout_on_new_password(instance: Any, **signal: Any) -> None:
    """Forget the failed sign-ins for an account whose password was set, by whichever means."""
    if instance._password is not None:  # Django keeps it from `set_password` until it is saved.
        AccessAttempt.objects.filter(username__iexact=instance.username).delete()


def digest_of(secret: str) -> str:
    """Return the secret's hash. A fast one will do, since the secret is random and long."""
    return hashlib.sha256(secret.encode()).hexdigest()


class HashedSecret(models.Model):
    """A row of this kind is found by a secret, of which only the hash is stored."""

    PREFIX: ClassVar[str] = ""

    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField("made", auto_now_add=True)

    class Meta:
        abstract = True

    def save_with_new_secret(self) -> str:
        """Save the row with the hash of a new secret, and return the secret, which is not kept."""
        secret = self.PREFIX + secrets.token_urlsafe(24)
        self.digest = digest_of(secret)
        self.save()
        return secret


class Credential(HashedSecret):
    """A credential lets a program read as its owner, who is shown the day of its last use."""

    last_used_on = models.DateField(null=True, editable=False)

    class Meta:
        abstract = True

    @classmethod
    def note_use(cls, digest: str, last_used_on: date | None) -> None:
        """Store that a credential was used today. It takes one write a day, not one a call."""
        if last_used_on != (today := timezone.localdate()):
            cls._default_manager.filter(digest=digest).update(last_used_on=today)


def in_a_week() -> datetime:
    return timezone.now() + timedelta(days=7)


class Invitation(HashedSecret):
    note = models.CharField("for whom", max_length=100)
    expires_at = models.DateTimeField("expires", default=in_a_week)
    most_uses = models.PositiveIntegerField(
        "number of uses", default=1, validators=[MinValueValidator(1), MaxValueValidator(1000)]
    )
    uses = models.PositiveIntegerField("used", default=0, editable=False)
    withdrawn_at = models.DateTimeField(null=True, editable=False)
    created_by = models.ForeignKey(
        User, models.CASCADE, editable=False, related_name="+", verbose_name="made by"
    )
    # The members who opened its link while they were signed in, and so know it.
    opened_by = models.ManyToManyField(
        User, editable=False, related_name="+", db_table="station_invitation_openings"
    )

    class Meta:
        db_table = "station_invitations"
        default_permissions = ("view", "add", "delete")

    def __str__(self) -> str:
        return self.note


class ResetLinkRevocation(models.Model):
    """A row says when the reset links that were made for an account, or by it, were revoked."""

    account = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="+")
    revoked_at = models.DateTimeField(auto_now=True)

    class Meta:
        db_table = "station_reset_link_revocations"
        default_permissions = ()

    def __str__(self) -> str:
        return f"Revoked reset links of {self.account}"


class Token(Credential):
    PREFIX = "station_"

    owner = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=60)

    class Meta:
        db_table = "station_tokens"
        default_permissions = ("view", "delete")
        verbose_name = "API token"

    def __str__(self) -> str:
        return self.name


class DiscordAccount(models.Model):
    """A row links a member to Discord. It stays if they are deleted, to stop them rejoining."""

    owner = models.OneToOneField(User, models.SET_NULL, null=True, related_name="discord")
    discord_id = models.CharField("Discord id", max_length=20, unique=True)
    name = models.CharField("Discord name", max_length=100)  # As of their latest sign-in.

    class Meta:
        db_table = "station_discord_accounts"
        default_permissions = ("view", "delete")
        verbose_name = "Discord account"

    def __str__(self) -> str:
        return self.name


class Preferences(models.Model):
    """Preferences are the ship, budget, place and shopping list that a member last used."""

    owner = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="+")
    ship = models.ForeignKey(Vehicle, models.SET_NULL, null=True, related_name="+")
    mining_ship = models.ForeignKey(Vehicle, models.SET_NULL, null=True, related_name="+")
    scu = models.PositiveIntegerField(null=True)  # A hold that was given with no ship.
    budget = models.PositiveBigIntegerField(null=True)
    place = models.UUIDField(null=True)  # Of a location of any kind, which may since have gone.
    shopping_list = models.JSONField(default=list)  # The kind, id and quantity of each good.

    class Meta:
        db_table = "station_preferences"
        default_permissions = ()

    def __str__(self) -> str:
        return f"Preferences of {self.owner}"

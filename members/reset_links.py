"""The links with which operators let members choose a new password."""

from typing import Any

from django.contrib.auth.models import User
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from members.models import ResetLinkRevocation

RESET_PASSWORDS = "members.change_member"  # The permission to make a link.


def reset_path(member: User, maker: User) -> str:
    token = f"{maker.pk}_{signer_for(member, maker).make_token(member)}"
    return reverse("members:reset", args=[urlsafe_base64_encode(b"%d" % member.pk), token])


def revoke_reset_links(account: User) -> None:
    """End for good the links that have been made for the account, and those made by it."""
    ResetLinkRevocation.objects.update_or_create(account=account)


def signer_for(member: User, maker: User) -> PasswordResetTokenGenerator:
    """Return a generator whose tokens name their maker, and end at either account's revocation."""
    revocations = ResetLinkRevocation.objects.filter(account__in=[member.pk, maker.pk])
    signer = PasswordResetTokenGenerator()
    signer.key_salt += str(maker.pk)
    for revocation in revocations.order_by("pk"):
        signer.key_salt += f" {revocation.revoked_at.timestamp()}"
    return signer


class ResetTokens(PasswordResetTokenGenerator):
    """A token works only while its maker may reset passwords, so a removed operator stays out."""

    def check_token(self, user: Any, token: str | None) -> bool:
        maker_id, _, signed = (token or "").partition("_")
        if not (maker_id.isdecimal() and len(maker_id) < 10):
            return False
        maker = User.objects.filter(pk=maker_id, is_staff=True).first()
        if maker is None or not maker.has_perm(RESET_PASSWORDS):
            return False
        return signer_for(user, maker).check_token(user, signed)

"""The links with which operators let members choose a new password."""

from typing import Any

from django.contrib.auth.models import User
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

RESET_PASSWORDS = "members.change_member"  # The permission to make a link.


def reset_path(member: User, maker: User) -> str:
    token = f"{maker.pk}_{signer_for(maker).make_token(member)}"
    return reverse("members:reset", args=[urlsafe_base64_encode(b"%d" % member.pk), token])


def signer_for(maker: User) -> PasswordResetTokenGenerator:
    """Return a generator whose tokens cannot be passed off as another operator's."""
    signer = PasswordResetTokenGenerator()
    signer.key_salt += str(maker.pk)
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
        return signer_for(maker).check_token(user, signed)

"""The accounts that Station makes and protects."""

import secrets

from django.contrib.auth.models import User

from etl.sync.lock import migration_lock

ADMINISTRATOR = "admin"


def create_first_administrator() -> str | None:
    """The new account's password, or None if there are accounts already."""
    with migration_lock():
        if User.objects.exists():
            return None
        password = secrets.token_urlsafe(15)
        User.objects.create_superuser(ADMINISTRATOR, password=password)
    return password

"""Station's settings for a server that a test starts. They differ only in a quick password hash."""

from django.conf import global_settings

from station.settings import *  # noqa: F403

PASSWORD_HASHERS = [
    "django.contrib.auth.hashers.MD5PasswordHasher",
    *global_settings.PASSWORD_HASHERS,
]

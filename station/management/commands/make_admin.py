from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management.base import BaseCommand, CommandError, CommandParser

from etl.schema import migrate_if_needed
from station import accounts


class Command(BaseCommand):
    help = "Make an account an active administrator: the way back in, when nobody can sign in."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")

    def handle(self, *, username: str, **options: Any) -> None:
        migrate_if_needed()
        command = settings.STATION_COMMAND
        user = User.objects.filter(username=username).first()
        if user is None:
            raise CommandError(
                f"There is no account named {username!r}. To make one: {command} createsuperuser"
            )
        password = accounts.make_administrator(user)
        self.stdout.write(f"{username} is an active administrator.")
        if password:
            self.stdout.write(f"Sign in as {username} with password {password}")
        else:
            self.stdout.write(f"To set a new password: {command} changepassword {username}")

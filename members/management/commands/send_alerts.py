import signal
from contextlib import ExitStack
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from etl.schema import migrate_if_needed
from members import tasks
from members.alerts import shutdown


class Command(BaseCommand):
    help = "Deliver the alerts that are due, as the worker does every minute."
    requires_system_checks = []

    def handle(self, **options: Any) -> None:
        migrate_if_needed()
        with ExitStack() as restore:
            for number in (signal.SIGINT, signal.SIGTERM):  # A delivery under way may finish.
                usual = signal.signal(number, lambda *_: shutdown.request())
                restore.callback(signal.signal, number, usual)
            counts = tasks.send_alerts()
        said = f"{counts['delivered']} delivered, {counts['failed']} failed."
        if counts["failed"]:
            raise CommandError(said)
        self.stdout.write(said)

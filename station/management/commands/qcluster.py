import sys
from typing import Any

from django.core.management.base import BaseCommand

from etl.schema import migrate_if_needed
from station.heartbeat import Worker
from station.postgres.lifetime import stopping_private_database
from station.supervisor import on_stop_signals, supervise


class Command(BaseCommand):
    help = "Run the worker, which syncs on a schedule and when the admin asks. `serve` starts one."
    requires_system_checks = []

    def handle(self, **options: Any) -> None:
        on_stop_signals(sys.exit)
        with stopping_private_database():
            migrate_if_needed()
            supervise([Worker()], when_started=self.announce)

    def announce(self) -> None:
        self.stdout.write("The worker is running (Ctrl-C stops it)")
        self.stdout.flush()

import sys
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser

from etl.schema import migrate_if_needed
from etl.sync.lock import migration_lock
from members.groups import update_groups
from station import accounts, web
from station.heartbeat import Worker
from station.postgres.lifetime import stopping_private_database
from station.supervisor import Service, on_stop_signals, supervise


class Command(BaseCommand):
    help = "Serve the members' site, the admin and the API, and run the worker. Ctrl-C stops all."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
        parser.add_argument("--port", type=int, default=8000, help="default: %(default)s")
        parser.add_argument("--no-worker", action="store_true", help="run only the web server")

    def handle(self, *, host: str, port: int, no_worker: bool, **options: Any) -> None:
        try:
            reserved = web.reserve_port(host, port)
        except (OSError, OverflowError) as error:
            reason = getattr(error, "strerror", error)
            raise CommandError(
                f"Cannot listen on {host} port {port}: {reason}. Try another --port or --host."
            ) from None
        on_stop_signals(sys.exit)
        with stopping_private_database():
            migrate_if_needed()
            with migration_lock():
                update_groups()
            server = web.WebServer(reserved)
            services: list[Service] = [server] if no_worker else [server, Worker()]
            self.create_first_administrator()
            supervise(services, when_started=lambda: self.announce(server))

    def create_first_administrator(self) -> None:
        if password := accounts.create_first_administrator():
            self.say(f"Sign in as {accounts.ADMINISTRATOR} with password {password}")
            self.say(
                "It is shown only this once. To set another: "
                f"{settings.STATION_COMMAND} changepassword {accounts.ADMINISTRATOR}"
            )

    def announce(self, server: web.WebServer) -> None:
        self.say(f"Station is at {server.url} (Ctrl-C stops it)")
        if server.host != "127.0.0.1":
            self.say(f"It answers to STATION_ALLOWED_HOSTS: {' '.join(settings.ALLOWED_HOSTS)}")

    def say(self, line: str) -> None:
        self.stdout.write(line)
        self.stdout.flush()

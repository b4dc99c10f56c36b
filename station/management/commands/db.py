from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import connection

from station.postgres.address import ENGINE, private_url
from station.postgres.cluster import Cluster


class Command(BaseCommand):
    help = "Manage the private PostgreSQL cluster. `url` starts it and prints its address."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("action", choices=["status", "stop", "url"])

    def handle(self, *, action: str, **options: Any) -> None:
        if connection.settings_dict["ENGINE"] != ENGINE:
            raise CommandError("DATABASE_URL is set, so Station runs no database of its own.")
        cluster = Cluster(settings.STATION_DATA_DIR)
        if action == "url":
            cluster.start()
            self.stdout.write(private_url(cluster.data_dir))
        elif action == "stop":
            self.stdout.write("Stopped." if cluster.stop() else "Already stopped.")
        else:
            state = "running" if cluster.is_running() else "stopped"
            self.stdout.write(f"The private database is {state}. Its files are in {cluster.home}.")

import signal
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import connection
from django.template.defaultfilters import filesizeformat, pluralize

from station.postgres import backup
from station.postgres.address import private_url
from station.postgres.lifetime import private_cluster

PRIVATE_ACTIONS = {
    "status": "say whether the private database is running",
    "stop": "stop the private database",
    "url": "start the private database and print its address",
}
FILE_ACTIONS = {
    "backup": "write the whole database to a file",
    "restore": "fill a new, empty database from a backup",
}


class Command(BaseCommand):
    help = "Back up or restore the database, or start and stop the private one."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        for name, purpose in PRIVATE_ACTIONS.items():
            actions.add_parser(name, help=purpose)
        for name, purpose in FILE_ACTIONS.items():
            actions.add_parser(name, help=purpose).add_argument("file", type=Path)

    def handle(self, *, action: str, **options: Any) -> str:
        if action in PRIVATE_ACTIONS:
            return manage_cluster(action)
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that a draft is removed.
        file: Path = options["file"].expanduser()
        if file == Path("-"):  # In a pipe, the report would otherwise pass for the backup.
            raise CommandError("Name a file. A backup is checked, so it cannot go through a pipe.")
        try:
            return back_up(file) if action == "backup" else restore(file)
        except backup.BackupError as error:
            raise CommandError(str(error)) from None
        except OSError as error:
            raise CommandError(f"Cannot use {file}: {error.strerror}.") from None


def manage_cluster(action: str) -> str:
    cluster = private_cluster()
    if cluster is None:
        raise CommandError("DATABASE_URL is set, so Station runs no database of its own.")
    if action == "url":
        require_data()
        return private_url(cluster.data_dir)
    if action == "stop":
        return "Stopped." if cluster.stop() else "Already stopped."
    if not cluster.files.exists():
        return f"The private database is stopped. It has not been made yet, in {cluster.home}."
    state = "running" if cluster.is_running() else "stopped"
    return f"The private database is {state}. Its files are in {cluster.home}."


def back_up(file: Path) -> str:
    require_data()
    backup.back_up(file)
    accounts, size = User.objects.count(), filesizeformat(file.stat().st_size)
    return f"Backed up {location()} to {file}: {size}, {accounts} account{pluralize(accounts)}."


def restore(file: Path) -> str:
    backup.restore(file)
    return f"Restored {file} into {location()}."


def require_data() -> None:
    """Refuse a database that is missing or unused, whose dump could replace a good one."""
    cluster = private_cluster()
    if (cluster and not cluster.files.exists()) or not backup.has_data():
        raise CommandError(
            f"Station has no data in {location()}. "
            "Set STATION_DATA_DIR or DATABASE_URL as the service has them."
        )


def location() -> str:
    if private_cluster():
        return str(settings.STATION_DATA_DIR)
    connection.ensure_connection()
    return f"the database {connection.connection.info.dbname} on {connection.connection.info.host}"

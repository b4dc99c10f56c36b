from typing import Any

from django.db import connection
from django_q.management.commands import qcluster

from etl.schema import migrate_if_needed
from etl.worker import APPLICATION_NAME


class Command(qcluster.Command):  # type: ignore[misc]
    help = "Run the worker, which syncs on a schedule and when the admin asks. `serve` starts one."
    requires_system_checks: list[str] = []

    def handle(self, *args: Any, **options: Any) -> None:
        migrate_if_needed()
        connection.close()  # Forked processes must not share it.
        connection.settings_dict["OPTIONS"]["application_name"] = APPLICATION_NAME
        super().handle(*args, **options)

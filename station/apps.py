from typing import Any

from django.apps import AppConfig
from django.contrib.admin import apps
from django.db import connection
from django.db.models.signals import post_migrate


class StationConfig(AppConfig):
    default = True
    name = "station"

    def ready(self) -> None:
        post_migrate.connect(update_groups, sender=self)


class AdminConfig(apps.SimpleAdminConfig):
    default = False
    default_site = "toolkit.admin.site.StationSite"


def update_groups(**signal: Any) -> None:
    """After every `migrate`, whichever apps it had work for."""
    from station import accounts, models

    # `migrate contenttypes`, say, leaves the table unmade.
    if models.ShippedGroup._meta.db_table in connection.introspection.table_names():
        accounts.update_groups()

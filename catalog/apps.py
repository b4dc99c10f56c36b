from django.apps import AppConfig
from django.db.models.signals import post_migrate

from catalog.schema import install_views, watch_tables


class CatalogConfig(AppConfig):
    name = "catalog"

    def ready(self) -> None:
        post_migrate.connect(watch_tables, sender=self)
        post_migrate.connect(install_views, sender=self)

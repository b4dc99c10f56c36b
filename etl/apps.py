"""Where this app hooks into the catalog. Every command runs this, so the work is imported late."""

from typing import Any

from django.apps import AppConfig

from catalog.signals import price_syncs_wanted


class EtlConfig(AppConfig):
    name = "etl"

    def ready(self) -> None:
        price_syncs_wanted.connect(report_price_syncs)


def report_price_syncs(models: list[Any], **signal: Any) -> Any:
    from etl.sync.freshness import price_syncs

    return price_syncs(models)

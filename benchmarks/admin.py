"""Time the admin on the current database, worst first: `python -m benchmarks.admin`."""

import os
import statistics
import time
from collections.abc import Iterator
from typing import Any

import django
from django.db import transaction
from django.test import Client

from benchmarks.api import RUNS, SHOWN, busiest, milliseconds


def pages() -> Iterator[str]:
    from django.contrib import admin

    from catalog import models
    from toolkit.pages.display import list_url, page_url

    busy = {
        model: model.objects.get(uex_id=busiest(rows, reference))
        for model, rows, reference in [
            (models.StarSystem, models.Terminal, "star_system"),
            (models.Terminal, models.CommodityPrice, "terminal"),
            (models.Commodity, models.CommodityPrice, "commodity"),
            (models.Item, models.ItemPrice, "item"),
        ]
    }
    for page in ("", "locations/", "commodities/", f"locations/{busy[models.StarSystem].pk}/"):
        yield f"/admin/{page}"
    for page in ("locations", "commodities", "search"):
        yield from (f"/admin/{page}/?q={text}" for text in ("a", "port", "refinry+stn"))
    yield "/admin/locations/?all=on&pad=L&facility=has_refuel"
    yield "/admin/etl/mapping/add/?step_name=item-prices-sync&uex_id=1&key=id_terminal"
    for model, listing in admin.site._registry.items():
        yield from (list_url(model), list_url(model, q="port"), list_url(model, q="nowhere"))
        yield list_url(model, pad="L")
        yield from (list_url(model, o=n) for n in range(len(listing.list_display or ()) + 5))
        yield from (list_url(model, **{row._meta.model_name: row.pk}) for row in busy.values())
        if row := busy.get(model) or model.objects.first():
            yield page_url(model, row.pk)


def exports(client: Any) -> Iterator[tuple[float, int, str]]:
    from catalog.models.base import PUBLISHED

    for model in PUBLISHED:
        if not model._meta.is_composite_pk:
            started = time.perf_counter()
            response = client.get(f"/admin/catalog/{model._meta.model_name}/export.csv")
            rows = sum(chunk.count(b"\n") for chunk in response.streaming_content) - 1
            yield 1000 * (time.perf_counter() - started), rows, model._meta.db_table


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "station.settings")
    os.environ["STATION_ALLOWED_HOSTS"] = "testserver"
    django.setup()
    from django.contrib.auth.models import User

    with transaction.atomic():  # Rolled back, so that no account is left behind.
        client = Client()
        client.force_login(User.objects.create_superuser("benchmark"))
        for address in ("/admin/login/", "/admin/locations/", "/admin/search/?q=port"):
            print(f"{milliseconds(client, address):7.1f} ms  {address}, the first time")
        times = {
            address: min(milliseconds(client, address) for _ in range(RUNS))
            for address in pages()
            if client.get(address).status_code == 200
        }
        for address, taken in sorted(times.items(), key=lambda pair: -pair[1])[:SHOWN]:
            print(f"{taken:7.1f} ms  {address}")
        print(f"{statistics.median(times.values()):7.1f} ms  the median of {len(times)} pages")
        for taken, rows, table in sorted(exports(client), reverse=True)[:5]:
            print(f"{taken:7.1f} ms  the CSV of {table}, {rows:,} rows")
        transaction.set_rollback(True)


if __name__ == "__main__":
    main()

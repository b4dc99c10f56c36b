"""Time the API on the current database, worst first: `python -m benchmarks.api`."""

import logging
import os
import secrets
import statistics
import time
from collections.abc import Iterator
from typing import Any

import django
from django.db.models import Count
from django.test import Client

RUNS, SHOWN = 5, 15


def busiest(model: Any, reference: str) -> int:
    """Return the UEX id of the row that most of the model's rows refer to."""
    counts = model.objects.values_list(f"{reference}__uex_id").annotate(rows=Count("*"))
    return int(counts.latest("rows")[0])


def addresses(client: Any) -> Iterator[str]:
    from catalog.models import CommodityPrice, ItemPrice, Terminal

    commodity, item = busiest(CommodityPrice, "commodity"), busiest(ItemPrice, "item")
    keys = {"commodities": commodity, "items": item}
    values = {
        "system": busiest(Terminal, "star_system"),
        "terminal": busiest(CommodityPrice, "terminal"),
        "commodity": commodity,
        "item": item,
        "live": "true",
        "pad": "L",
        "facility": "has_refinery",
        "name": "an",
        "q": "port",
        "changed_since": "2000-01-01",
    }
    for path, methods in client.get("/api/openapi.json").json()["paths"].items():
        if (
            path.startswith(("/api/plan/", "/api/flights/"))
            or "{terminal}" in path
            or "get" not in methods
        ):
            continue
        path = path.format(key=keys.get(path.split("/")[2], 1))
        yield path
        for parameter in methods["get"]["parameters"]:
            if (name := parameter["name"]) in values:
                yield f"{path}?{name}={values[name]}"


def milliseconds(client: Any, address: str) -> float:
    started = time.perf_counter()
    client.get(address)
    return 1000 * (time.perf_counter() - started)


def main() -> None:
    token = os.environ["STATION_API_TOKEN"] = secrets.token_hex()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "station.settings")
    os.environ["STATION_ALLOWED_HOSTS"] = "testserver"
    django.setup()
    logging.getLogger("django.request").setLevel(logging.ERROR)

    client = Client(headers={"Authorization": f"Bearer {token}"})
    times = {
        address: min(milliseconds(client, address) for _ in range(RUNS))
        for address in addresses(client)
        if client.get(address).status_code == 200
    }
    for address in sorted(times, key=times.__getitem__, reverse=True)[:SHOWN]:
        print(f"{times[address]:7.1f} ms  {address}")
    print(f"{statistics.median(times.values()):7.1f} ms  the median of {len(times)} addresses")


if __name__ == "__main__":
    main()

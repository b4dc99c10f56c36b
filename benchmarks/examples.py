"""The rows that the benchmarks ask about. Each is the busiest of its kind, and so the slowest."""

from collections.abc import Iterable
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Count

from benchmarks.members import PREFIX
from catalog import models
from catalog.queries.refineries import metal_of


def most_referred_to(model: Any, reference: str, count: int = 1) -> list[int]:
    """Return the UEX ids of the rows that most of the model's rows refer to."""
    uex_id = f"{reference}__uex_id"
    counts = model.objects.browsable().exclude(**{reference: None}).values_list(uex_id)
    return [each for each, _ in counts.annotate(rows=Count("*")).order_by("-rows", uex_id)[:count]]


def busiest(model: Any, reference: str) -> int:
    """Return the UEX id of the row that most of the model's rows refer to, or 0 if it is empty."""
    return next(iter(most_referred_to(model, reference)), 0)


def ids_query(uex_ids: Iterable[int]) -> str:
    return "&".join(f"id={each}" for each in uex_ids)


def examples() -> dict[str, Any]:
    """Return what fills each {name} in the benchmarks' addresses and commands."""
    member = User.objects.get(username=f"{PREFIX}0")
    flight = member.flights.get(ended_at=None)
    first_stop = flight.progress["stops"][0]
    items = most_referred_to(models.ItemPrice, "item", 15)
    haulers = models.Vehicle.objects.filter(scu__gte=46, is_ground_vehicle=False, is_mining=False)
    ores = [each for each in models.Commodity.objects.order_by("uex_id") if metal_of(each.pk)]
    return {
        "at": flight.parameters["at"],
        "terminal": busiest(models.CommodityPrice, "terminal"),
        "shop": busiest(models.ItemPrice, "terminal"),
        "system": busiest(models.Terminal, "star_system"),
        "planet": busiest(models.Terminal, "planet"),
        "commodity": busiest(models.CommodityPrice, "commodity"),
        "ore": busiest(models.RefineryYield, "commodity"),
        "item": busiest(models.ItemPrice, "item"),
        "vehicle": busiest(models.VehicleRentalPrice, "vehicle"),
        "category": busiest(models.Item, "category"),
        "four_items": ids_query(items[:4]),
        "four_ships": ids_query(haulers.order_by("uex_id").values_list("uex_id", flat=True)[:4]),
        "four_ores": ",".join(f"commodity:{each.uex_id}=10" for each in ores[:4]),
        "fifteen_items": ",".join(f"item:{each}" for each in items),
        "flight": flight.pk,
        "bought": first_stop["buy"][0]["commodity"],
        "first_stop": first_stop["terminal"],
        "claim": member.claims.get().pk,
        "mark": member.marks.earliest("pk").pk,
        "watch": member.watches.earliest("pk").pk,
        "channel": member.watches.earliest("pk").channel_id,
        "token": member.tokens.get().pk,
    }


# Each planner is asked these, as a page and through the API.
QUESTIONS = [
    ("route", "from={at}&to=terminal:{shop}"),
    ("nearest", "from={at}&sell=commodity:{commodity}"),
    ("trade", "at={at}&scu=696&budget=2m"),
    ("trade", "scu=696&budget=2m&rank=profit&top=20"),
    ("sell", "at={at}&cargo=commodity:{commodity}=200"),
    ("session", "at={at}&scu=696&budget=2m&minutes=120"),
    ("session", "at={at}&scu=696&budget=2m&minutes=480"),
    ("refine", "at={at}&cargo={four_ores}"),
    ("shop", "at={at}&goods={fifteen_items}"),
]

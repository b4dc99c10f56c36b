"""A shopping trip as an answer gives it, and how it reads in a terminal."""

from collections.abc import Iterator
from datetime import datetime

from typing_extensions import TypedDict

from catalog.queries.offers import Offer, age_in_days
from planner.cautions import OLD_AFTER_DAYS
from planner.fields.shopping_list import quantity_of
from planner.itinerary import (
    FlightLine,
    HandlingLine,
    SeenFigure,
    Whereabouts,
    flight_line,
    handling_line,
    seen_figures,
    whereabouts,
)
from planner.itinerary_text import cautions_line, seen_by, way_to
from planner.shopping import ListedGood, Shopping, listed
from planner.solver.boxes import NO_BOXES
from planner.solver.clock import Passage
from planner.solver.shopping.purchases import Purchase, Stop, Trip
from planner.solver.units import from_parts
from planner.travel import Number
from planner.wording import (
    boxes,
    counted,
    duration,
    elapsed,
    figure,
    handled,
    indented_table,
    money,
    placed,
)
from toolkit.columns import Column


class PurchaseLine(ListedGood):
    price: Number
    total: Number
    boxes: dict[int, int]  # Empty for an item or a ship.
    available: int | None  # A commodity's stock, less claims.
    illegal: bool
    risks: list[str]
    reported_at: datetime | None
    seen: list[SeenFigure]


class ShoppingStop(Whereabouts, FlightLine):
    """One terminal. Its distance and jumps are from the stop before."""

    terminal: int
    pads: list[str]  # Empty is unknown.
    shares_landing: bool  # It is in the same place as the stop before.
    arrival_minute: float
    buy: list[PurchaseLine]
    loading: HandlingLine
    cost: Number
    minute: float  # On leaving.


class ShoppingTrip(TypedDict):
    cost: Number  # Of the goods.
    fees: Number  # For auto-loading.
    minutes: float
    exact: bool  # Whether it is proven that no trip is better by the rank.
    price_age_days: float | None
    marks: list[str]  # Cautions, as in an itinerary.
    stops: list[ShoppingStop]


def offer_behind(purchase: Purchase, shopping: Shopping) -> Offer:
    return shopping.sellers[shopping.buyable[purchase.line]][purchase.supply]


def planned_trip(trip: Trip, shopping: Shopping, *, is_exact: bool) -> ShoppingTrip:
    offers = [offer_behind(each, shopping) for stop in trip.stops for each in stop.purchases]
    stops, days = [shopping_stop(stop, shopping) for stop in trip.stops], age_in_days(offers)
    applies = {
        "pads unknown": not all(stop["pads"] for stop in stops),
        "estimated distance": any(stop["estimated_gm"] for stop in stops),
        "old prices": days is None or days > OLD_AFTER_DAYS,
        "before the patch": any(offer.is_before_patch for offer in offers),
    }
    return {
        "cost": from_parts(trip.cost),
        "fees": sum(stop["loading"]["fee"] for stop in stops),
        "minutes": round(trip.seconds / 60, 2),
        "exact": is_exact,
        "price_age_days": days,
        "marks": [caution for caution, is_so in applies.items() if is_so],
        "stops": stops,
    }


def shopping_stop(stop: Stop, shopping: Shopping) -> ShoppingStop:
    terminal = offer_behind(stop.purchases[0], shopping).terminal
    return {
        "terminal": terminal.uex_id,
        **whereabouts(terminal),
        "pads": list(terminal.pads),
        **flight_line(stop.passage or Passage(0)),
        "shares_landing": stop.passage is None,
        "arrival_minute": round(stop.arrives / 60, 2),
        "buy": [purchase_line(each, shopping) for each in stop.purchases],
        "loading": handling_line(stop.loading, shopping.market),
        "cost": from_parts(sum(each.quantity * each.supply.price for each in stop.purchases)),
        "minute": round(stop.leaves / 60, 2),
    }


def purchase_line(purchase: Purchase, shopping: Shopping) -> PurchaseLine:
    (_, supply, quantity), offer = purchase, offer_behind(purchase, shopping)
    return {
        **listed(offer.good, quantity),
        "price": from_parts(supply.price),
        "total": from_parts(supply.price * quantity),
        "boxes": {} if supply.boxes is NO_BOXES else dict(supply.boxes.pack(quantity)),
        "available": offer.scu,
        "illegal": offer.good.id in shopping.market.catalog.illegal,
        "risks": [risk.label for risk in shopping.market.risks.get(offer.good.id, ())],
        "reported_at": offer.reported_at,
        "seen": seen_figures(offer, shopping.market),
    }


def so_many(good: ListedGood) -> str:
    return quantity_of(good["kind"], good["quantity"], good["name"])


def way_to_shop(stop: ShoppingStop) -> str:
    return "same landing" if stop["shares_landing"] else way_to(stop)


def trip_summary(trip: ShoppingTrip) -> str:
    landings = sum(not stop["shares_landing"] for stop in trip["stops"])
    parts = [counted(len(trip["stops"]), "terminal"), counted(landings, "landing")]
    return " · ".join(parts + [f"plus {money(trip['fees'])} in fees"] * bool(trip["fees"]))


def unit_terms(line: PurchaseLine) -> str:
    """Return a purchase's price and, for a commodity, its boxes and the seller's stock."""
    if not line["boxes"]:
        return f"{figure(line['price'])} each" if line["quantity"] > 1 else ""
    return f"{boxes(line['boxes'])} at {figure(line['price'])} · stock {figure(line['available'])}"


def trip_lines(trip: ShoppingTrip) -> Iterator[str]:
    yield ""
    yield f"{money(trip['cost'])} in {duration(trip['minutes'])} · {trip_summary(trip)}"
    yield cautions_line(trip)
    rows = [
        [so_many(line), money(line["total"]), " · ".join(filter(None, remarks_on(line)))]
        for stop in trip["stops"]
        for line in stop["buy"]
    ]
    # One table, so that its columns line up.
    _, *table = indented_table(["", Column("", align="right"), ""], rows)
    for stop in trip["stops"]:
        name = placed(stop["name"], stop["system"])
        yield f"    {elapsed(stop['arrival_minute'])}  {name} · {way_to_shop(stop)}"
        yield from (f"      {table.pop(0)}" for _ in stop["buy"])
        if loading := handled("load", stop["loading"]):
            yield f"          {loading}"


def remarks_on(line: PurchaseLine) -> list[str]:
    labels = ["illegal"] * line["illegal"] + line["risks"]
    return [unit_terms(line), *labels, *map(seen_by, line["seen"])]

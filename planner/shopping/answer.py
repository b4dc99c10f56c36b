"""The answer to the shopping question: the trip, what cannot be bought, and any notes."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime

from typing_extensions import TypedDict

from catalog.queries.offers import Offer, age_in_days
from planner.cautions import price_cautions
from planner.itinerary import (
    FlightLine,
    HandlingLine,
    SeenFigure,
    Whereabouts,
    flight_line,
    handling_line,
    in_minutes,
    seen_figures,
    whereabouts,
)
from planner.question import Answer, answer_with
from planner.reservations import Claimed
from planner.shopping.sellers import ListedGood, MissingGood, Shopping, listed
from planner.solver.boxes import NO_BOXES
from planner.solver.clock import Passage
from planner.solver.shopping.purchases import Purchase, Rank, Stop, Trip
from planner.solver.units import Number, from_parts
from planner.terms import TimingTerms, remarks_on, timing_figures

RANKS = {"time": "Quickest tour", "stops": "Fewest terminals", "price": "Lowest bill"}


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


class ShoppingPlan(Answer):
    at: str
    ship: str | None
    rank: Rank
    goods: list[ListedGood]
    avoid: list[str]
    only: list[str]
    timing: TimingTerms
    plans: list[ShoppingTrip]  # The best by the rank, or none if nothing can be bought.
    missing: list[MissingGood]
    claimed: list[Claimed]


def shopping_plan(
    shopping: Shopping, rank: Rank, trip: Trip | None, *, is_exact: bool
) -> ShoppingPlan:
    haul, best = shopping.market.haul, trip and planned_trip(trip, shopping, is_exact=is_exact)
    assert haul.at
    return {
        "at": haul.at.name,
        "ship": haul.vehicle.name if haul.vehicle else None,
        "rank": rank,
        "goods": [listed(*line) for line in shopping.lines],
        "avoid": [each.name for each in haul.stops.avoid],
        "only": list(haul.stops.only),
        "timing": timing_figures(haul.timing),
        "plans": [best] if best else [],
        "missing": list(shopping.missing()),
        "claimed": shopping.market.reserved.described(shopping.listings),
        **answer_with(*notes_on(best, shopping, rank)),
    }


def offer_behind(purchase: Purchase, shopping: Shopping) -> Offer:
    return shopping.sellers[shopping.buyable[purchase.line]][purchase.supply]


def planned_trip(trip: Trip, shopping: Shopping, *, is_exact: bool) -> ShoppingTrip:
    offers = [offer_behind(each, shopping) for stop in trip.stops for each in stop.purchases]
    stops, days = [shopping_stop(stop, shopping) for stop in trip.stops], age_in_days(offers)
    applies = {
        "pads unknown": not all(stop["pads"] for stop in stops),
        "estimated distance": any(stop["estimated_gm"] for stop in stops),
        **price_cautions(offers, days),
    }
    return {
        "cost": from_parts(trip.cost),
        "fees": sum(stop["loading"]["fee"] for stop in stops),
        "minutes": in_minutes(trip.seconds),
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
        "arrival_minute": in_minutes(stop.arrives),
        "buy": [purchase_line(each, shopping) for each in stop.purchases],
        "loading": handling_line(stop.loading, shopping.market),
        "cost": from_parts(sum(each.quantity * each.supply.price for each in stop.purchases)),
        "minute": in_minutes(stop.leaves),
    }


def purchase_line(purchase: Purchase, shopping: Shopping) -> PurchaseLine:
    (_, supply, quantity), offer = purchase, offer_behind(purchase, shopping)
    return {
        **listed(offer.good, quantity),
        "price": from_parts(supply.price),
        "total": from_parts(supply.price * quantity),
        "boxes": {} if supply.boxes is NO_BOXES else dict(supply.boxes.pack(quantity)),
        "available": offer.scu,
        "illegal": shopping.market.is_illegal(offer.good),
        "risks": shopping.market.risks_of(offer.good),
        "reported_at": offer.reported_at,
        "seen": seen_figures(offer, shopping.market),
    }


def notes_on(trip: ShoppingTrip | None, shopping: Shopping, rank: Rank) -> Iterator[str]:
    """Yield whatever a shopper should know beyond the trip and what is missing."""
    yield from remarks_on(shopping.market.haul)
    if not trip:
        no_way = "No known way links all the sellers."
        yield no_way if shopping.buyable else "Nothing on this list can be bought."
        return
    if not trip["exact"]:
        yield (
            f"This is the best plan that was found, but it is not proven to be the "
            f"{RANKS[rank].lower()}: the list has too many ways to buy it."
        )
    cargo = Counter[int]()
    for line in (line for stop in trip["stops"] for line in stop["buy"] if line["boxes"]):
        cargo[line["uex_id"]] += line["quantity"]
    for good, quantity in shopping.lines:
        if good.kind == "commodity" and cargo[good.uex_id] > quantity:
            yield f"{good.name} is rounded up to {cargo[good.uex_id]:,} SCU, to make whole boxes."
    if (haul := shopping.market.haul).vehicle and cargo.total() > haul.hold:
        yield f"This buys {cargo.total():,} SCU, but the {haul.vehicle} holds {haul.hold:,}."

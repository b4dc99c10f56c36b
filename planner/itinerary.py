"""An itinerary as every answer gives it: stops in order, with time and cash as they run."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from math import inf
from typing import Literal

from typing_extensions import TypedDict

from catalog.queries.atlas import LocationNode, atlas
from catalog.queries.kinds import Named
from catalog.queries.offers import Basis, Offer, age_in_days
from planner.market import Market
from planner.solver.clock import SHORTEST_TRIP, Handling
from planner.solver.evaluate import Itinerary, Parcel, Visit
from planner.solver.units import PARTS, from_parts
from planner.travel import Length, Number

OLD_AFTER_DAYS = 7


class GoodAboard(TypedDict):
    commodity: int
    name: str
    scu: int


class ParcelLine(GoodAboard):
    boxes: dict[int, int]
    price: Number
    total: Number
    available: int | None  # The stock or the room, less what earlier stops here have used.
    basis: Basis
    illegal: bool
    risks: list[str]
    reported_at: datetime | None
    before_patch: bool


class HandlingLine(TypedDict):
    """The loading at a stop, or the unloading."""

    by: Literal["hand", "auto"] | None  # None if there is nothing to move, or it is not counted.
    boxes: int
    minutes: float
    fee: Number


class PlannedStop(Length):
    """One stop. Its distance and jumps are from the stop before, and times are null with no way."""

    terminal: int
    name: str
    orbit: str | None
    system: str | None
    pads: list[str]  # Empty is unknown.
    jumps: int
    arrival_minute: float | None
    sell: list[ParcelLine]
    unloading: HandlingLine
    buy: list[ParcelLine]
    loading: HandlingLine
    # On leaving:
    minute: float | None
    cash: Number
    aboard: int


class PlannedItinerary(TypedDict):
    """A trade, a session or a sale."""

    profit: Number
    fees: Number
    net_profit: Number
    net_per_hour: int | None
    minutes: float | None
    price_age_days: float | None
    marks: list[str]  # Cautions: what a pilot should know before relying on the plan.
    stops: list[PlannedStop]
    unsold: list[GoodAboard]


def good_aboard(good: Named, scu: int) -> GoodAboard:
    return {"commodity": good.uex_id, "name": good.name, "scu": scu}


def minutes_of(seconds: float) -> float | None:
    return round(seconds / 60, 2) if seconds < inf else None


def planned(itinerary: Itinerary, market: Market) -> PlannedItinerary:
    visits, known = list(itinerary.visits()), atlas().by_kind["terminal"]
    stops = [planned_stop(visit, known[visit.terminal], market) for visit in visits]
    offers = [market.offer_behind(each.quote) for v in visits for each in (*v.sell, *v.buy)]
    days, seconds = age_in_days(offers), itinerary.seconds
    per_hour = round(itinerary.net / PARTS * 3600 / max(seconds, SHORTEST_TRIP))
    return {
        "profit": from_parts(itinerary.net + itinerary.fees),
        "fees": from_parts(itinerary.fees),
        "net_profit": from_parts(itinerary.net),
        "net_per_hour": per_hour if seconds < inf else None,
        "minutes": minutes_of(seconds),
        "price_age_days": days,
        "marks": cautions(visits, stops, offers, days),
        "stops": stops,
        "unsold": unsold_by(itinerary, market),
    }


def unsold_by(itinerary: Itinerary | None, market: Market) -> list[GoodAboard]:
    """Return what is left of the starting cargo after an itinerary, or with none."""
    left: Counter[int] = Counter()
    for stock in market.ship.cargo:
        left[stock.commodity] += itinerary.left(stock) if itinerary else stock.scu
    goods = (each.good for each in market.haul.cargo)
    return [good_aboard(good, left[good.uex_id]) for good in goods if left[good.uex_id]]


def planned_stop(visit: Visit, terminal: LocationNode, market: Market) -> PlannedStop:
    def handling_line(handling: Handling) -> HandlingLine:
        is_counted = handling.pile.boxes and market.haul.timing.loading != "ignore"
        return {
            "by": ("auto" if handling.is_auto else "hand") if is_counted else None,
            "boxes": int(handling.pile.boxes),
            "minutes": round(handling.seconds / 60, 2),
            "fee": from_parts(int(handling.fee)),
        }

    way = visit.passage
    return {
        "terminal": terminal.uex_id,
        "name": terminal.name,
        "orbit": terminal.orbit.name if terminal.orbit else None,
        "system": terminal.system.name if terminal.system else None,
        "pads": list(terminal.pads),
        "distance_gm": from_parts(way.distance) if way and not way.is_estimated else None,
        "estimated_gm": from_parts(way.distance) if way and way.is_estimated else None,
        "jumps": way.jumps if way else 0,
        "arrival_minute": minutes_of(visit.arrives),
        "sell": [parcel_line(parcel, market) for parcel in visit.sell],
        "unloading": handling_line(visit.unloading),
        "buy": [parcel_line(parcel, market) for parcel in visit.buy],
        "loading": handling_line(visit.loading),
        "minute": minutes_of(visit.leaves),
        "cash": from_parts(visit.cash),
        "aboard": visit.aboard,
    }


def parcel_line(parcel: Parcel, market: Market) -> ParcelLine:
    offer = market.offer_behind(parcel.quote)
    return {
        **good_aboard(offer.good, parcel.scu),
        "boxes": dict(parcel.boxes),
        "price": from_parts(parcel.quote.price),
        "total": from_parts(parcel.quote.price * parcel.scu),
        "available": None if offer.scu is None else offer.scu - parcel.traded_before,
        "basis": offer.basis,
        "illegal": offer.good.id in market.catalog.illegal,
        "risks": [risk.label for risk in market.risks.get(offer.good.id, ())],
        "reported_at": offer.reported_at,
        "before_patch": offer.is_before_patch,
    }


def cautions(
    visits: list[Visit], stops: list[PlannedStop], offers: Sequence[Offer], age: float | None
) -> list[str]:
    """Return what a pilot should know before relying on a plan."""
    bases = {offer.basis for offer in offers if offer.side == "sell"}
    handlings = [each["by"] for stop in stops for each in (stop["loading"], stop["unloading"])]
    applies = {
        "hand loading": "hand" in handlings,
        "pads unknown": not all(stop["pads"] for stop in stops),
        "estimated room": "estimated" in bases,
        "unknown room": "unknown" in bases,
        "estimated distance": any(each.passage and each.passage.is_estimated for each in visits),
        "old prices": age is None or age > OLD_AFTER_DAYS,
        "before the patch": any(offer.is_before_patch for offer in offers),
    }
    lines = (line for stop in stops for line in (*stop["sell"], *stop["buy"]))
    applies |= {f"{risk} cargo": True for line in lines for risk in line["risks"]}
    return [caution for caution, is_so in applies.items() if is_so]

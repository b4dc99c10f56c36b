"""An itinerary as every answer gives it: stops in order, with time and cash as they run."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from decimal import Decimal
from math import inf
from typing import Literal

from typing_extensions import TypedDict

from catalog.queries.atlas import LocationNode
from catalog.queries.kinds import Named
from catalog.queries.offers import Basis, Offer, age_in_days
from planner.cautions import cautions, money_at_risk
from planner.hauling import Cargo
from planner.lean import on_a_lean_day
from planner.market import Market
from planner.solver.clock import SHORTEST_TRIP, Handling, Passage
from planner.solver.evaluate import Itinerary, Parcel, Visit
from planner.solver.units import PARTS, Number, as_number, from_parts
from planner.travel import Length

Figure = Literal["price", "stock", "room"]


class GoodAboard(TypedDict):
    commodity: int
    name: str
    scu: Number  # Only cargo that was aboard at the start can have a fraction.


class SeenFigure(TypedDict):
    """A figure that a member saw at the kiosk, which the plan uses in place of UEX's."""

    figure: Figure
    by: str | None  # None if the asker may not know.
    at: datetime | None


class ParcelLine(GoodAboard):
    boxes: dict[int, int]  # Empty for ore in pods.
    price: Number
    total: Number
    available: int | None  # The stock or the room, less what earlier stops here have used.
    basis: Basis
    illegal: bool
    risks: list[str]
    reported_at: datetime | None
    before_patch: bool
    seen: list[SeenFigure]


class HandlingLine(TypedDict):
    """The loading at a stop, or the unloading."""

    by: Literal["hand", "auto"] | None  # None if there is nothing to move, or it is not counted.
    boxes: int
    minutes: float
    fee: Number


class Whereabouts(TypedDict):
    """A location, and what it lies in."""

    name: str
    place: str | None
    body: str | None  # The moon, or else the planet.
    orbit: str | None
    system: str | None


class FlightLine(Length):
    """The flight to a stop from the one before."""

    jumps: int


class PlannedStop(Whereabouts, FlightLine):
    """One stop. Its distance and jumps are from the stop before, and times are null with no way."""

    terminal: int
    pads: list[str]  # Empty is unknown.
    at_risk: Number | None  # The cargo's cost, if most of the money comes here unmonitored.
    arrival_minute: float | None
    sell: list[ParcelLine]
    unloading: HandlingLine
    buy: list[ParcelLine]
    loading: HandlingLine
    # On leaving:
    minute: float | None
    cash: Number
    aboard: Number


class PlannedItinerary(TypedDict):
    """A trade, a session or a sale."""

    profit: Number  # The takings, less what the goods that are sold cost.
    fees: Number
    net_profit: Number
    lean_profit: Number  # What `net_profit` would be on a lean day.
    takings: Number
    cargo_cost: Number  # What was paid for as much of the starting cargo as is sold.
    unpriced: list[str]  # The goods of that cargo with no price paid, which count as free.
    net_per_hour: int | None
    minutes: float | None
    price_age_days: float | None
    marks: list[str]  # Cautions: what a pilot should know before relying on the plan.
    start: Whereabouts | None  # None is at the first stop.
    stops: list[PlannedStop]
    unsold: list[GoodAboard]


def good_aboard(good: Named, scu: Decimal | int) -> GoodAboard:
    return {"commodity": good.uex_id, "name": good.name, "scu": as_number(scu)}


def whereabouts(node: LocationNode) -> Whereabouts:
    bodies = [each.name for each in (*node.ancestors(), node) if each.kind in ("planet", "moon")]
    return {
        "name": node.name,
        "place": node.place.name if node.place else None,
        "body": bodies[-1] if bodies else None,
        "orbit": node.orbit.name if node.orbit else None,
        "system": node.system.name if node.system else None,
    }


def in_minutes(seconds: float) -> float:
    return round(seconds / 60, 2)


def minutes_of(seconds: float) -> float | None:
    """Return a time in minutes, or None if it is infinite because no way is known."""
    return in_minutes(seconds) if seconds < inf else None


def planned(itinerary: Itinerary, market: Market) -> PlannedItinerary:
    visits, known = list(itinerary.visits()), market.terminals
    stops, aboard = [], Decimal(sum(each.scu for each in market.haul.cargo))
    for visit, at_risk in zip(visits, money_at_risk(itinerary, market), strict=True):
        aboard += sum(map(scu_of, visit.buy)) - sum(map(scu_of, visit.sell))
        stops.append(planned_stop(visit, known[visit.terminal], market, aboard, at_risk))
    offers = [market.offer_behind(each.quote) for v in visits for each in (*v.sell, *v.buy)]
    days, seconds, sold = age_in_days(offers), itinerary.seconds, cargo_sold(itinerary, market)
    cost = cost_of(sold)
    net, lean = itinerary.net - cost, on_a_lean_day(itinerary, market)
    per_hour = round(net / PARTS * 3600 / max(seconds, SHORTEST_TRIP))
    return {
        "profit": from_parts(net + itinerary.fees),
        "fees": from_parts(itinerary.fees),
        "net_profit": from_parts(net),
        "lean_profit": from_parts(lean.net - cost),
        "takings": from_parts(sum(value_of(each) for visit in visits for each in visit.sell)),
        "cargo_cost": from_parts(cost),
        "unpriced": [each.good.name for each in sold if each.scu and each.paid is None],
        "net_per_hour": per_hour if seconds < inf else None,
        "minutes": minutes_of(seconds),
        "price_age_days": days,
        "marks": cautions(itinerary, market, offers, days),
        "start": whereabouts(market.haul.at) if market.haul.at else None,
        "stops": stops,
        "unsold": unsold_by(itinerary, market),
    }


def scu_of(parcel: Parcel) -> Decimal:
    return Decimal(parcel.cscu) / 100


def value_of(parcel: Parcel) -> int:
    return parcel.quote.price * parcel.cscu // 100


def cargo_sold(itinerary: Itinerary | None, market: Market) -> list[Cargo]:
    """Return each good of the starting cargo, with as many SCU as the itinerary sells."""
    cscu: Counter[int] = Counter()
    for stock in market.ship.cargo:
        cscu[stock.commodity] += itinerary.traded.get(stock, 0) * stock.cscu if itinerary else 0
    return [each._replace(scu=Decimal(cscu[each.good.uex_id]) / 100) for each in market.haul.cargo]


def cost_of(cargo: Iterable[Cargo]) -> int:
    return round(sum(each.scu * (each.paid or 0) for each in cargo) * PARTS)


def unsold_by(itinerary: Itinerary | None, market: Market) -> list[GoodAboard]:
    """Return what is left of the starting cargo after an itinerary, or with none."""
    pairs = zip(market.haul.cargo, cargo_sold(itinerary, market), strict=True)
    return [good_aboard(had.good, had.scu - sold.scu) for had, sold in pairs if had.scu > sold.scu]


def planned_stop(
    visit: Visit, terminal: LocationNode, market: Market, aboard: Decimal, at_risk: int | None
) -> PlannedStop:
    return {
        "terminal": terminal.uex_id,
        **whereabouts(terminal),
        "pads": list(terminal.pads),
        **flight_line(visit.passage),
        "at_risk": from_parts(at_risk) if at_risk else None,
        "arrival_minute": minutes_of(visit.arrives),
        "sell": [parcel_line(parcel, market) for parcel in visit.sell],
        "unloading": handling_line(visit.unloading, market),
        "buy": [parcel_line(parcel, market) for parcel in visit.buy],
        "loading": handling_line(visit.loading, market),
        "minute": minutes_of(visit.leaves),
        "cash": from_parts(visit.cash + market.reserve),
        "aboard": as_number(aboard),
    }


def flight_line(way: Passage | None) -> FlightLine:
    return {
        "distance_gm": from_parts(way.distance) if way and not way.is_estimated else None,
        "estimated_gm": from_parts(way.distance) if way and way.is_estimated else None,
        "jumps": way.jumps if way else 0,
    }


def handling_line(handling: Handling, market: Market) -> HandlingLine:
    is_counted = handling.pile.boxes and market.haul.timing.loading != "ignore"
    return {
        "by": ("auto" if handling.is_auto else "hand") if is_counted else None,
        "boxes": int(handling.pile.boxes),
        "minutes": in_minutes(handling.seconds),
        "fee": from_parts(int(handling.fee)),
    }


def seen_figures(offer: Offer, market: Market) -> list[SeenFigure]:
    figures: tuple[Figure, Figure] = "price", "stock" if offer.side == "buy" else "room"
    marks = zip(figures, market.reserved.seen(offer), strict=True)
    return [{"figure": figure, "by": m.by, "at": m.at} for figure, m in marks if m]


def parcel_line(parcel: Parcel, market: Market) -> ParcelLine:
    offer = market.offer_behind(parcel.quote)
    return {
        **good_aboard(offer.good, scu_of(parcel)),
        "boxes": dict(parcel.boxes),
        "price": from_parts(parcel.quote.price),
        "total": from_parts(value_of(parcel)),
        "available": None if offer.scu is None else offer.scu - parcel.traded_before,
        "basis": offer.basis,
        "illegal": market.is_illegal(offer.good),
        "risks": market.risks_of(offer.good),
        "reported_at": offer.reported_at,
        "before_patch": offer.is_before_patch,
        "seen": seen_figures(offer, market),
    }

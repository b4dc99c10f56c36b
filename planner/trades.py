"""A trade in an answer: an itinerary of two stops, with its figures also gathered by good."""

from datetime import datetime

from typing_extensions import TypedDict

from catalog.queries.offers import Basis
from planner.itinerary import (
    GoodAboard,
    HandlingLine,
    ParcelLine,
    PlannedItinerary,
    in_minutes,
    planned,
)
from planner.market import Market
from planner.solver.model import START
from planner.solver.ranking import Trade
from planner.solver.units import Number, from_parts
from planner.travel import Length


class CargoLine(GoodAboard):
    boxes: dict[int, int]
    buy_price: Number
    sell_price: Number
    cost: Number
    profit: Number
    stock: int | None
    demand: int | None
    demand_known: bool
    demand_basis: Basis
    illegal: bool
    risks: list[str]
    buy_reported_at: datetime | None
    sell_reported_at: datetime | None


TerminalPair = TypedDict("TerminalPair", {"from": int, "to": int})  # "from" is a keyword.


class PlannedTrade(PlannedItinerary, TerminalPair, Length):
    from_name: str
    to_name: str
    from_system: str | None
    to_system: str | None
    from_pads: list[str]  # Empty is unknown.
    to_pads: list[str]
    scu: Number
    cost: Number
    profit_at_most: Number
    profit_per_gm: float | None
    minutes_parts: dict[str, float] | None  # None if no way is known.
    loading: HandlingLine
    unloading: HandlingLine
    cargo: list[CargoLine]


def planned_trade(trade: Trade, market: Market, stop_cost: int) -> PlannedTrade:
    """Return a trade for an answer. In its profit per Gm, both stops count as `stop_cost`."""
    trip, plan = trade.itinerary, planned(trade.itinerary, market)
    clock, (seller, buyer) = trip.clock, plan["stops"]
    ends = seller["terminal"], buyer["terminal"]
    flight, jumps = clock.flight_and_jumps(*ends)
    seconds = {
        "approach": sum(clock.flight_and_jumps(START, ends[0])),
        "flight": flight,
        "jumps": jumps,
        "stops": sum(map(clock.stop, ends)),
        "loading": trip.loading[1].seconds,
        "unloading": trip.unloading[2].seconds,
    }
    parts = {part: in_minutes(time) for part, time in seconds.items()}
    per_gm = None
    if seller["distance_gm"] is not None and buyer["distance_gm"] is not None:
        length = seller["distance_gm"] + buyer["distance_gm"] + from_parts(stop_cost)
        per_gm = round(plan["profit"] / length, 2)
    bought, sold = (
        {line["commodity"]: line for line in lines} for lines in (seller["buy"], buyer["sell"])
    )
    goods = [(lot.spread.supply.commodity, lot.spread.margin * lot.scu) for lot in trip.lots]
    return {
        "from": seller["terminal"],
        "to": buyer["terminal"],
        "from_name": seller["name"],
        "to_name": buyer["name"],
        "from_system": seller["system"],
        "to_system": buyer["system"],
        "from_pads": seller["pads"],
        "to_pads": buyer["pads"],
        "scu": seller["aboard"],
        "cost": from_parts(sum(lot.spread.supply.price * lot.scu for lot in trip.lots)),
        **plan,
        "profit_at_most": from_parts(trade.bound),
        "distance_gm": buyer["distance_gm"],
        "estimated_gm": buyer["estimated_gm"] or None,
        "profit_per_gm": per_gm,
        "minutes_parts": None if plan["minutes"] is None else parts,
        "loading": seller["loading"],
        "unloading": buyer["unloading"],
        "cargo": [cargo_line(bought[good], sold[good], profit) for good, profit in goods],
    }


def cargo_line(bought: ParcelLine, sold: ParcelLine, profit: int) -> CargoLine:
    return {
        "commodity": bought["commodity"],
        "name": bought["name"],
        "scu": bought["scu"],
        "boxes": bought["boxes"],
        "buy_price": bought["price"],
        "sell_price": sold["price"],
        "cost": bought["total"],
        "profit": from_parts(profit),
        "stock": bought["available"],
        "demand": sold["available"],
        "demand_known": sold["basis"] == "reported",
        "demand_basis": sold["basis"],
        "illegal": bought["illegal"],
        "risks": bought["risks"],
        "buy_reported_at": bought["reported_at"],
        "sell_reported_at": sold["reported_at"],
    }

"""A session as an answer gives it: stops in order, with time and cash as they run."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any

from typing_extensions import TypedDict

from catalog.queries.atlas import LocationNode, atlas
from catalog.queries.kinds import Named
from catalog.queries.offers import Basis, Side, age_in_days
from planner.hauling import (
    HandlingLine,
    handling_line,
    marks_of,
    minutes_of,
    per_hour,
)
from planner.market import Haulage
from planner.solver.sessions.plans import Parcel, Session, Visit
from planner.solver.timing import Clock
from planner.solver.units import PARTS, from_parts
from planner.travel import Length, Number
from planner.wording import (
    boxes,
    cautions,
    distance,
    duration,
    elapsed,
    figure,
    good_name,
    handled,
    indented_table,
    placed,
    volume,
)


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
    reported_at: datetime | None


class PlannedStop(Length):
    """Its distance and jumps are from the stop before."""

    terminal: int
    name: str
    orbit: str | None
    system: str | None
    pads: list[str]  # Empty is unknown.
    jumps: int
    arrival_minute: float
    sell: list[ParcelLine]
    unloading: HandlingLine
    buy: list[ParcelLine]
    loading: HandlingLine
    # On leaving:
    minute: float
    cash: Number
    aboard: int


class PlannedSession(TypedDict):
    profit: Number
    fees: Number
    net_profit: Number
    net_per_hour: int
    minutes: float
    price_age_days: float | None
    marks: list[str]
    stops: list[PlannedStop]
    unsold: list[GoodAboard]


def good_aboard(good: Named, scu: int) -> GoodAboard:
    return {"commodity": good.uex_id, "name": good.name, "scu": scu}


def planned_session(
    session: Session, haulage: Haulage, clock: Clock, cargo: Mapping[Named, int]
) -> PlannedSession:
    visits, seconds = session.visits, session.visits[-1].leaves
    known = atlas().by_kind["terminal"]
    terminals = [known[visit.terminal] for visit in visits]
    stops = [planned_stop(each, known[each.terminal], haulage, clock) for each in visits]
    sold = [haulage.offer_behind(each.quote, "sell") for visit in visits for each in visit.sell]
    bought = [haulage.offer_behind(each.quote, "buy") for visit in visits for each in visit.buy]
    days = age_in_days(sold + bought)
    return {
        "profit": from_parts(session.net + session.fees),
        "fees": from_parts(session.fees),
        "net_profit": from_parts(session.net),
        "net_per_hour": per_hour(session.net, seconds),
        "minutes": minutes_of(seconds),
        "price_age_days": days,
        "marks": marks_of(
            [each for stop in stops for each in (stop["loading"], stop["unloading"])],
            terminals,
            sold,
            is_estimated=any(visit.passage.is_estimated for visit in visits),
            age=days,
        ),
        "stops": stops,
        "unsold": [
            good_aboard(good, session.unsold[good.uex_id])
            for good in cargo
            if good.uex_id in session.unsold
        ],
    }


def planned_stop(
    visit: Visit, terminal: LocationNode, haulage: Haulage, clock: Clock
) -> PlannedStop:
    def line(parcel: Parcel, side: Side) -> ParcelLine:
        offer = haulage.offer_behind(parcel.quote, side)
        return {
            **good_aboard(offer.good, parcel.scu),
            "boxes": dict(parcel.boxes),
            "price": from_parts(parcel.quote.price),
            "total": from_parts(parcel.quote.price * parcel.scu),
            "available": parcel.left,
            "basis": offer.basis,
            "illegal": offer.good.id in haulage.illegal,
            "reported_at": offer.reported_at,
        }

    def count(parcels: list[Parcel]) -> int:
        return sum(sum(parcel.boxes.values()) for parcel in parcels)

    gm, jumps, is_estimated = visit.passage
    length = from_parts(round(gm * PARTS))
    return {
        "terminal": terminal.uex_id,
        "name": terminal.name,
        "orbit": terminal.orbit.name if terminal.orbit else None,
        "system": terminal.system.name if terminal.system else None,
        "pads": list(terminal.pads),
        "distance_gm": None if is_estimated else length,
        "estimated_gm": length if is_estimated else None,
        "jumps": jumps,
        "arrival_minute": minutes_of(visit.arrives),
        "sell": [line(parcel, "sell") for parcel in visit.sell],
        "unloading": handling_line(visit.unloading, count(visit.sell), clock),
        "buy": [line(parcel, "buy") for parcel in visit.buy],
        "loading": handling_line(visit.loading, count(visit.buy), clock),
        "minute": minutes_of(visit.leaves),
        "cash": from_parts(visit.cash),
        "aboard": visit.aboard,
    }


def goods_list(goods: list[GoodAboard]) -> str:
    *first, last = (f"{each['scu']:,} SCU of {each['name']}" for each in goods)
    return f"{', '.join(first)} and {last}" if first else last


def flight_to(stop: PlannedStop) -> str:
    if stop["distance_gm"] == 0 and not stop["jumps"]:
        return "same orbit"
    jumps = {0: "", 1: ", 1 jump"}.get(stop["jumps"], f", {stop['jumps']} jumps")
    return f"fly {distance(stop)}{jumps}"


def session_headline(session: Mapping[str, Any]) -> str:
    return f"{figure(session['net_profit'])} in {duration(session['minutes'])}"


def session_lines(heading: str, session: PlannedSession) -> Iterator[str]:
    yield ""
    facts = [f"{session['net_per_hour']:,} an hour", f"fees {figure(session['fees'])}"]
    yield " · ".join([f"{heading} {session_headline(session)}", *facts])
    yield f"    {cautions(session)}"
    rows = [
        [
            side,
            good_name(line),
            f"{line['scu']:,} SCU",
            boxes(line["boxes"]),
            f"at {figure(line['price'])}",
            f"{limit} {volume(line['available'], line['basis'])}",
        ]
        for stop in session["stops"]
        for side, limit, lines in (("sell", "room", stop["sell"]), ("buy", "stock", stop["buy"]))
        for line in lines
    ]
    # One table for all the stops, so that its columns line up.
    _, *table = indented_table(["", "", ">", "", ">", ""], rows)
    for stop in session["stops"]:
        facts = [placed(stop["name"], stop["system"]), flight_to(stop)]
        facts += [] if stop["pads"] else ["pads unknown"]
        yield f"    {elapsed(stop['arrival_minute'])}  {' · '.join(facts)}"
        yield from (f"      {table.pop(0)}" for _ in [*stop["sell"], *stop["buy"]])
        facts = [handled("unload", stop["unloading"]), handled("load", stop["loading"])]
        facts.append(f"leave at {elapsed(stop['minute'])} with {figure(stop['cash'])}")
        yield f"          {' · '.join(filter(None, facts))}"
    if session["unsold"]:
        yield f"    Still aboard: {goods_list(session['unsold'])}."

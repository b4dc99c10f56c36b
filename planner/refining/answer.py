"""The answer to the refining question, with what it has to say of data that is missing."""

from collections.abc import Iterator
from datetime import datetime
from typing import Literal

from typing_extensions import TypedDict

from catalog.queries.kinds import Named
from catalog.queries.refineries import TOP_YIELD, Method, methods
from planner.hauling import Schedule, space_for
from planner.itinerary import (
    GoodAboard,
    PlannedItinerary,
    good_aboard,
    in_minutes,
    minutes_of,
    planned,
    unsold_by,
)
from planner.itinerary_text import goods_list
from planner.reasons import why_unsold
from planner.refining.sales import Sale
from planner.refining.trips import Batch, Refining, Trip
from planner.solver.clock import Clock
from planner.solver.model import START
from planner.solver.units import Number, from_parts
from planner.terms import HaulTerms, UnsoldGood, haul_terms, remarks_on
from planner.travel import Length, length_of
from planner.wording import figure, tally

A_DAY = Schedule(minutes=24 * 60)  # No sale here is short of time, but a reason needs a limit.
TOO_FAR = "It would fetch too little to be worth the trip to a buyer."


class RawSale(TypedDict):
    """The whole load, sold as it is."""

    value: Number | None  # None if none of it can be sold.
    minutes: float | None
    sale: PlannedItinerary | None
    unsold: list[UnsoldGood]  # What the value leaves out.


class OreLine(GoodAboard):
    """One ore at one refinery."""

    bonus: int | None  # In percent. None is no report, which counts as no bonus.
    reported_at: datetime | None
    metal: GoodAboard  # What comes out, or would if it were refined.
    is_refined: bool


class RefineryOption(Length):
    """One refinery. Its distance, jumps and `flight_minutes` are of the direct way there."""

    refinery: int
    name: str
    system: str | None
    pads: list[str]
    method: str | None  # None if no methods are loaded.
    value: Number | None  # Of the metal and the raw ore, less auto-load. None if nothing sells.
    minutes: float | None  # All of the flying, stopping and loading, but not the refinery's wait.
    minutes_parts: dict[str, float]  # What `minutes` is the sum of.
    jumps: int
    flight_minutes: float | None
    loading_minutes: float | None
    loading_fee: Number  # For auto-loading the metal. It is 0 if that is done by hand.
    ores: list[OreLine]
    refined: list[GoodAboard]
    unrefined: list[GoodAboard]
    raw_sale: PlannedItinerary | None  # Of `unrefined`.
    is_raw_first: bool  # That sale is on the way to the refinery. Otherwise it starts there.
    sale: PlannedItinerary | None  # Of `refined`, from the refinery.
    unsold: list[GoodAboard]  # What the value leaves out.


MethodLine = TypedDict(
    "MethodLine",
    {
        "name": str,
        "code": str | None,
        "yield": float | None,  # SCU of metal from one of ore, before the bonus.
        "wait": float | None,  # This and the fee are ratios between the methods.
        "fee": int | None,
        "rating_speed": int | None,
        "rating_cost": int | None,
        "value": Number | None,  # Of the load, at the best option's refinery.
        "is_chosen": bool,
    },
)


class RefiningPlan(HaulTerms):
    cargo: list[GoodAboard]
    hauler: str | None
    hauler_speed: float
    best: Literal["raw", "refine"] | None  # None if nothing can be sold either way.
    raw: RawSale
    options: list[RefineryOption]  # The best first, weighing value against time.
    methods: list[MethodLine]
    # The sentences of `note`, in two parts.
    warnings: list[str]  # What is odd about the question itself.
    notes: list[str]  # What the answer assumes or leaves out.


def refining_plan(
    refining: Refining, method: Method | None, most: int, *notes: str | None
) -> RefiningPlan:
    trips = refining.trips((method and method.metal_per_scu) or TOP_YIELD, most)
    best, raw_sale, hauling = next(iter(trips), None), refining.raw_sale, refining.hauler.market
    sale = itinerary_of(raw_sale)
    raw: RawSale = {
        "value": from_parts(raw_sale.itinerary.net) or None,
        "minutes": sale["minutes"] if sale else None,
        "sale": sale,
        "unsold": [{**each, "reason": reason} for each, reason in unsold_in(raw_sale)],
    }
    found = *refinery_notes(refining, method, best), *unsold_notes(refining, raw, best)
    all_notes = [*filter(None, notes), *found]
    terms = haul_terms(refining.miner.market, *all_notes)
    terms["claimed"] += hauling.reserved.described(hauling.reserved_offers())
    return {
        "best": "refine" if best and refining.beats_raw(best) else "raw" if sale else None,
        "raw": raw,
        "options": [option_of(trip, refining, method) for trip in trips],
        "methods": [method_line(each, each == method, refining, best) for each in methods()],
        "cargo": [good_aboard(each.good, each.scu) for each in refining.haul.cargo],
        "hauler": hauling.haul.vehicle.name if hauling.haul.vehicle else None,
        "hauler_speed": hauling.haul.timing.speed,
        "warnings": list(remarks_on(refining.haul)),
        "notes": all_notes,
        **terms,
    }


def itinerary_of(sale: Sale) -> PlannedItinerary | None:
    return planned(sale.itinerary, sale.market) if sale.itinerary.lots else None


def option_of(trip: Trip, refining: Refining, method: Method | None) -> RefineryOption:
    def ore_line(batch: Batch) -> OreLine:
        return {
            **good_aboard(batch.ore.good, batch.ore.scu),
            "bonus": batch.report.value if batch.report else None,
            "reported_at": batch.report.reported_at if batch.report else None,
            "metal": good_aboard(batch.metal.good, batch.metal.scu),
            "is_refined": batch.ore not in order.raw,
        }

    order, refinery, haul = trip.order, trip.order.refinery, refining.haul
    way = haul.stops.navigator.way(haul.at, refinery) if haul.at else None
    flight = sum(refining.miner.clock.flight_and_jumps(START, refinery.uex_id))
    sales = trip.sale, trip.raw_sale
    return {
        "refinery": refinery.uex_id,
        "name": refinery.name,
        "system": refinery.system.name if refinery.system else None,
        "pads": list(refinery.pads),
        "method": method.name if method else None,
        "value": from_parts(trip.value) or None,
        "minutes": minutes_of(trip.seconds),
        "minutes_parts": minutes_parts(trip, refining.miner.clock),
        **length_of(way),
        "jumps": way.jumps if way else 0,
        "flight_minutes": minutes_of(flight),
        "loading_minutes": minutes_of(trip.loading.seconds),
        "loading_fee": from_parts(int(trip.loading.fee)),
        "ores": list(map(ore_line, order.batches)),
        "refined": [good_aboard(each.good, each.scu) for each in order.metals],
        "unrefined": [good_aboard(each.good, each.scu) for each in order.raw],
        "raw_sale": itinerary_of(trip.raw_sale),
        "is_raw_first": trip.is_raw_first,
        "sale": itinerary_of(trip.sale),
        "unsold": [each for sale in sales for each in unsold_by(sale.itinerary, sale.market)],
    }


def minutes_parts(trip: Trip, clock: Clock) -> dict[str, float]:
    """Return the parts of a trip's time. Its flight starts where any sale on the way ends."""
    raw_sale, refinery = trip.raw_sale.itinerary, trip.order.refinery.uex_id
    start = raw_sale.tour[-1] if trip.is_raw_first else START
    flight = sum(clock.flight_and_jumps(start, refinery))
    seconds = {
        "flight": flight,
        "stop": clock.hop(start, refinery) - flight,
        "raw_sale": raw_sale.seconds,
        "loading": trip.loading.seconds,
        "sale": trip.sale.itinerary.seconds,
    }
    return {part: in_minutes(time) for part, time in seconds.items()}


def method_line(
    method: Method, is_chosen: bool, refining: Refining, best: Trip | None
) -> MethodLine:
    row, metal_per_scu, wait, fee = method
    trip = refining.trip_to(best.order.refinery, metal_per_scu) if best and metal_per_scu else None
    return {
        "name": row.name,
        "code": row.code,
        "yield": None if metal_per_scu is None else float(metal_per_scu),
        "wait": wait,
        "fee": fee,
        "rating_speed": row.rating_speed,
        "rating_cost": row.rating_cost,
        "value": from_parts(trip.value) if trip and trip.value else None,
        "is_chosen": is_chosen,
    }


def why_left(sale: Sale, good: Named) -> str:
    if good.uex_id in sale.too_far:
        return TOO_FAR
    return why_unsold(sale.market, sale.market.session(A_DAY), sale.itinerary, good)


def unsold_in(sale: Sale) -> Iterator[tuple[GoodAboard, str]]:
    """Yield what a sale leaves aboard, with the reason."""
    goods = {each.good.uex_id: each.good for each in sale.market.haul.cargo}
    for each in unsold_by(sale.itinerary, sale.market):
        yield each, why_left(sale, goods[each["commodity"]])


def refinery_notes(refining: Refining, method: Method | None, best: Trip | None) -> Iterator[str]:
    """Yield what is missing or odd about the refineries, the method and the hauler."""
    if not refining.ores:
        return
    left_out = refining.left_out
    if not refining.known:
        yield f"No refinery is known{f' in {refining.within.name}' if refining.within else ''}."
    elif not best:
        yield f"Every refinery is left out: {tally(left_out.values())}."
    elif reasons := [each for each in left_out.values() if each != "not live"]:
        yield f"Some refineries are left out: {tally(reasons)}."
    if not best:
        return
    if not method:
        yield f"No refining methods are loaded, so this assumes the top yield of {TOP_YIELD}."
    if not any(refining.bonuses.values()):
        yield "No refinery bonuses are loaded, so none is counted."
    ship, hauler = refining.haul.vehicle, refining.hauler.market.haul.vehicle
    if ship and not hauler and best.order.metals:
        yield f"The {ship} cannot carry metal, so another ship must collect it."
    if hauler and (scu := space_for(best.order.metals)) > hauler.scu:
        holds = f"The {hauler} holds {figure(hauler.scu)} SCU and the metal takes {scu:,}"
        yield f"{holds}, but its sale is timed as one trip."


def unsold_notes(refining: Refining, raw: RawSale, best: Trip | None) -> Iterator[str]:
    """Yield what the values leave out and why, so that no missing price is taken for zero."""
    refinable = [ore for ores in refining.ores.values() for ore in ores]
    if others := [each.good for each in refining.haul.cargo if each not in refinable]:
        names = " or ".join(each.name for each in others)
        yield f"UEX lists nothing that {names} refines into, so it is sold as it is."
    yield from leaving_out("The raw value", [(each, each["reason"]) for each in raw["unsold"]])
    if best:
        # A metal that nobody buys is not in the sale if its ore is sold raw for that reason.
        buyers, metals = refining.hauler.market.book.buyers, best.order.metals
        unpriced = {each.metal.good: each.metal for each in best.order.batches}
        for good, metal in unpriced.items():
            if not buyers.get(good.uex_id) and good not in [each.good for each in metals]:
                reason = why_left(refining.hauler.sale(best.order.refinery, (metal,), 0), good)
                yield f"{good.name} has no price to compare, so its ore stays raw. {reason}"
        # Any other ore that is left aboard has been explained with the raw value.
        too_far = [each for each in unsold_in(best.raw_sale) if each[1] == TOO_FAR]
        yield from leaving_out("The refined value", [*unsold_in(best.sale), *too_far])


def leaving_out(value: str, unsold: list[tuple[GoodAboard, str]]) -> Iterator[str]:
    for reason in dict.fromkeys(reason for _, reason in unsold):
        goods = goods_list([good for good, its in unsold if its == reason])
        yield f"{value} leaves out {goods}. {reason}"

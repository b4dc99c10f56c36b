"""The terms of a question about cargo: its ship, money and limits, which its answer repeats."""

from collections.abc import Iterator, Mapping
from typing import Any

from typing_extensions import TypedDict

from catalog.queries.ships import has_ore_hold
from planner.hauling import Haul, Schedule
from planner.itinerary import GoodAboard, good_aboard, unsold_by
from planner.itinerary_text import goods_list
from planner.market import Market
from planner.question import Answer, answer_with
from planner.reasons import why_unsold
from planner.reservations import Claimed
from planner.solver.clock import STOP_MINUTES, Loading, Timing
from planner.solver.evaluate import Itinerary
from planner.solver.sessions.problem import Problem
from planner.solver.units import Number, as_number
from planner.wording import figure


class TimingTerms(TypedDict):
    """The figures that an answer's times and fees rest on."""

    speed: float
    jump_minutes: float
    stop_minutes: dict[str, float]  # By the kind of place.
    box_seconds: float
    loading: Loading


class HaulTerms(Answer):
    ship: str | None
    hold: int
    budget: Number
    reserve: Number
    at: str | None
    avoid: list[str]
    only: list[str]  # Kinds of stop.
    only_goods: list[str]
    timing: TimingTerms
    claimed: list[Claimed]


class StartingGood(GoodAboard):
    paid: Number | None  # For each SCU.


class UnsoldGood(GoodAboard):
    reason: str


class CargoTerms(HaulTerms):
    """The terms of a question that has a time limit, and may start with cargo."""

    minutes: float
    cargo: list[StartingGood]
    unsold: list[UnsoldGood]  # Of that cargo, by the best plan.


def haul_terms(market: Market, *notes: str | None) -> HaulTerms:
    haul = market.haul
    return {
        "ship": haul.vehicle.name if haul.vehicle else None,
        "hold": haul.hold,
        "budget": as_number(haul.budget),
        "reserve": as_number(haul.reserve),
        "at": haul.at.name if haul.at else None,
        "avoid": [each.name for each in haul.stops.avoid],
        "only": list(haul.stops.only),
        "only_goods": [each.name for each in haul.only_goods],
        "timing": timing_figures(haul.timing),
        "claimed": market.reserved.described(market.reserved_offers()),
        **answer_with(*remarks_on(haul), *notes),
    }


def timing_figures(timing: Timing) -> TimingTerms:
    return {
        "speed": timing.speed,
        "jump_minutes": timing.jump_minutes,
        "stop_minutes": {kind: timing.minutes_at(kind) for kind in STOP_MINUTES},
        "box_seconds": timing.box_seconds,
        "loading": timing.loading,
    }


def remarks_on(haul: Haul) -> Iterator[str]:
    """Yield whatever is odd about the ship or the start, though it does not stop the plan."""
    if haul.at and not haul.at.is_live:
        yield f"{haul.at.name} is not in the live game."
    if (ship := haul.vehicle) and ship.is_concept:
        yield f"The {ship} is a concept ship, which cannot be flown yet."
    if ship and haul.hold > ship.scu and not has_ore_hold(ship):
        yield f"UEX lists {figure(ship.scu)} SCU for the {ship}, but this plan uses {haul.hold:,}."
    aboard = sum(each.scu for each in haul.cargo)
    if ship and has_ore_hold(ship) and 0 < ship.scu < aboard:
        yield (
            f"UEX lists {figure(ship.scu)} SCU for the {ship}, but this load is {figure(aboard)}. "
            "If your figures are in cSCU, write that after each."
        )


def cargo_terms(
    market: Market, schedule: Schedule, problem: Problem, best: Itinerary | None, *notes: str | None
) -> CargoTerms:
    goods = {each.good.uex_id: each.good for each in market.haul.cargo}
    unsold: list[UnsoldGood] = [
        {**each, "reason": why_unsold(market, problem, best, goods[each["commodity"]])}
        for each in unsold_by(best, market)
    ]
    reasons = (f"{goods_list([each])} cannot be sold. {each['reason']}" for each in unsold)
    return {
        **haul_terms(market, *notes, *reasons),
        "minutes": schedule.minutes,
        "cargo": [
            {**good_aboard(good, scu), "paid": None if paid is None else as_number(paid)}
            for good, scu, _, paid in market.haul.cargo
        ],
        "unsold": unsold,
    }


def ship_and_budget_phrases(plan: HaulTerms) -> list[str | None]:
    """Return the ship, the hold, the money and the goods that a plan could use, as phrases."""
    reserve = f" with {figure(plan['reserve'])} in reserve" if plan["reserve"] else ""
    goods = f"buying only {' or '.join(plan['only_goods'])}" if plan["only_goods"] else None
    return [
        plan["ship"],
        f"{plan['hold']:,} SCU",
        f"budget {figure(plan['budget'])}{reserve}",
        goods,
    ]


def timing_terms(plan: Mapping[str, Any]) -> str:
    """Return the assumptions about time that an answer rests on, as a sentence."""
    timing = plan["timing"]
    station, city, other = map(figure, timing["stop_minutes"].values())
    stops = f"{station} min per stop"
    if len({station, city, other}) > 1:
        stops = f"stops of {station} min at a station, {city} in a city and {other} elsewhere"
    by_hand = f"{figure(timing['box_seconds'])} s per box by hand"
    loading = {
        "auto": f"{by_hand} or auto-load where it pays",
        "hand": by_hand,
        "ignore": "no time or fees for loading",
    }
    flying = f"{figure(timing['speed'])} Gm/s, {figure(timing['jump_minutes'])} min per jump"
    return f"Timed at {flying}, {stops}, and {loading[timing['loading']]}."

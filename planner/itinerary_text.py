"""How an itinerary reads: phrases for its page, and the whole of it for a terminal."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any

from django.utils import timezone

from planner.cautions import ROUTINE
from planner.itinerary import (
    FlightLine,
    GoodAboard,
    ParcelLine,
    PlannedItinerary,
    PlannedStop,
    SeenFigure,
)
from planner.wording import (
    age,
    boxes,
    counted,
    distance,
    duration,
    elapsed,
    figure,
    handled,
    indented_table,
    money,
    placed,
    volume,
)
from toolkit.columns import Column

# The JSON gives each caution by its key. One that is not here reads well as it is.
CAUTION_WORDS = {
    "most of your money unmonitored": "risks most of your money in unmonitored space",
    "hand loading": "boxes are moved by hand",
    "pads unknown": "some pad sizes are unknown",
    "estimated room": "a buyer's room is estimated",
    "unknown room": "a buyer's room is unknown",
    "estimated distance": "a distance is estimated",
    "before the patch": "some prices are from before the patch",
}


def caution_words(caution: str) -> str:
    return CAUTION_WORDS.get(caution, caution)


def cautions_line(plan: Mapping[str, Any]) -> str:
    """Return the age of a plan's prices and its cautions, as a terminal shows them."""
    cautions = (caution_words(each) for each in plan["marks"] if each != "old prices")
    return " · ".join([f"    prices {age(plan['price_age_days'])}", *cautions])


def goods_list(goods: Sequence[GoodAboard]) -> str:
    *first, last = (f"{each['scu']:,} SCU of {each['name']}" for each in goods)
    return f"{', '.join(first)} and {last}" if first else last


def way_to(stop: FlightLine) -> str:
    if stop["distance_gm"] is None and stop["estimated_gm"] is None:
        return "no known way"
    if stop["distance_gm"] == 0 and not stop["jumps"]:
        return "same orbit"
    jumps = f", {counted(stop['jumps'], 'jump')}" if stop["jumps"] else ""
    return f"fly {distance(stop)}{jumps}"


def where(stop: PlannedStop) -> str:
    """Return the place, the moon or planet and the system of a stop, less what its name says."""
    place = stop["place"] if (stop["place"] or "") not in stop["name"] else None
    return ", ".join(dict.fromkeys(filter(None, [place, stop["body"], stop["system"]])))


def outcome(plan: PlannedItinerary) -> str:
    """Return what a plan's `net_profit` is: a profit, a loss, or takings if no cost is known."""
    if plan["net_profit"] < 0:
        return "loss"
    return "takings" if plan["unpriced"] and plan["profit"] == plan["takings"] else "profit"


def amount(plan: PlannedItinerary) -> str:
    return money(abs(plan["net_profit"]))


def lean_day(plan: PlannedItinerary) -> str:
    lean = plan["lean_profit"]
    if lean == plan["net_profit"]:
        return "the same on a lean day"
    return f"{'a loss of ' * (lean < 0)}{money(abs(lean))} on a lean day"


def summary(plan: Mapping[str, Any]) -> str:
    """Return a plan's other figures. A trade has a few that a session lacks."""
    parts = [f"{plan['net_per_hour']:,} an hour"] if (plan["net_per_hour"] or 0) > 0 else []
    parts.append(
        f"cost {money(plan['cost'])}" if "cost" in plan else counted(len(plan["stops"]), "stop")
    )
    if plan["cargo_cost"]:
        parts.append(f"takings {money(plan['takings'])} · cargo cost {money(plan['cargo_cost'])}")
    parts.append(f"fees {money(plan['fees'])}" if plan["fees"] else "no fees")
    if plan.get("profit_per_gm") is not None:
        parts.append(f"{plan['profit_per_gm']:,.0f} per Gm")
    if plan.get("profit_at_most", plan["profit"]) != plan["profit"]:
        parts.append(f"unproven: at most {money(plan['profit_at_most'])} before fees")
    if plan["unpriced"] and plan["profit"] != plan["takings"]:
        parts.append(f"counts the {' and '.join(plan['unpriced'])} aboard as free")
    return " · ".join(parts)


def warnings(plan: PlannedItinerary) -> list[str]:
    """Return the cautions that could change a pilot's mind."""
    return [caution for caution in plan["marks"] if caution not in ROUTINE]


def routine_cautions(plan: PlannedItinerary) -> list[str]:
    return [caution for caution in plan["marks"] if caution in ROUTINE]


def main_goods(plan: PlannedItinerary) -> str:
    """Return the goods that a plan sells, with the one that brings in most first."""
    totals: dict[str, float] = {}
    for line in (line for stop in plan["stops"] for line in stop["sell"]):
        totals[line["name"]] = totals.get(line["name"], 0) + line["total"]
    names = sorted(totals, key=lambda name: -totals[name])
    return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if names[3:] else "")


def course(plan: PlannedItinerary) -> str:
    """Return where a plan goes: both of two stops, or else how many and the last."""
    stops = plan["stops"]
    if len(stops) <= 2:
        return " → ".join(stop["name"] for stop in stops)
    return f"{len(stops)} stops, ending at {stops[-1]['name']}"


def seen_by(seen: SeenFigure) -> str:
    """Return whose figure a plan uses, and its age. A time that was stored as JSON is text."""
    words = f"{seen['figure']} seen by {seen['by'] or 'a member'}"
    if not seen["at"]:
        return words
    since = timezone.now() - datetime.fromisoformat(str(seen["at"]))
    return f"{words} {duration(max(since / timedelta(minutes=1), 0.1))} ago"


def cargo_labels(line: Mapping[str, Any]) -> list[str]:
    """Return what a good in a plan is labelled with: "illegal", and its risks."""
    return [*["illegal"] * line["illegal"], *line["risks"]]


def good_name(line: ParcelLine) -> str:
    labels = cargo_labels(line)
    return f"{line['name']} ({', '.join(labels)})" if labels else line["name"]


def itinerary_lines(heading: str, plan: PlannedItinerary) -> Iterator[str]:
    yield ""
    time = "" if plan["minutes"] is None else f" in {duration(plan['minutes'])}"
    yield f"{heading:<3} {amount(plan)} {outcome(plan)}{time}, or {lean_day(plan)}"
    yield f"    {summary(plan)}"
    yield cautions_line(plan)
    rows = [
        [
            side,
            good_name(line),
            f"{line['scu']:,} SCU",
            boxes(line["boxes"]),
            f"at {figure(line['price'])}",
            f"{limit} {volume(line['available'], line['basis'])}",
            ", ".join(map(seen_by, line["seen"])),
        ]
        for stop in plan["stops"]
        for side, limit, lines in (("sell", "room", stop["sell"]), ("buy", "stock", stop["buy"]))
        for line in lines
    ]
    # One table for all the stops, so that its columns line up.
    number = Column("", align="right")
    _, *table = indented_table(["", "", number, "", number, "", ""], rows)
    for stop in plan["stops"]:
        facts = [placed(stop["name"], stop["system"]), way_to(stop)]
        facts += [] if stop["pads"] else ["pads unknown"]
        if stop["at_risk"]:
            facts.append(f"{money(stop['at_risk'])} of cargo in unmonitored space")
        yield f"    {elapsed(stop['arrival_minute'])}  {' · '.join(facts)}"
        yield from (f"      {table.pop(0)}" for _ in [*stop["sell"], *stop["buy"]])
        facts = [handled("unload", stop["unloading"]), handled("load", stop["loading"])]
        facts.append(f"leave at {elapsed(stop['minute'])} with {money(stop['cash'])}")
        yield f"          {' · '.join(filter(None, facts))}"
    if plan["unsold"]:
        yield f"    Still aboard: {goods_list(plan['unsold'])}."

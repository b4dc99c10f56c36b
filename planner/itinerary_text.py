"""How an itinerary reads: phrases for its page, and the whole of it for a terminal."""

from collections.abc import Iterator, Mapping
from typing import Any

from planner.itinerary import GoodAboard, ParcelLine, PlannedItinerary, PlannedStop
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
    placed,
    volume,
)


def goods_list(goods: list[GoodAboard]) -> str:
    *first, last = (f"{each['scu']:,} SCU of {each['name']}" for each in goods)
    return f"{', '.join(first)} and {last}" if first else last


def way_to(stop: PlannedStop) -> str:
    if stop["distance_gm"] is None and stop["estimated_gm"] is None:
        return "no known way"
    if stop["distance_gm"] == 0 and not stop["jumps"]:
        return "same orbit"
    jumps = f", {counted(stop['jumps'], 'jump')}" if stop["jumps"] else ""
    return f"fly {distance(stop)}{jumps}"


def headline(plan: Mapping[str, Any]) -> str:
    """Return what a plan earns after fees, and in how long."""
    time = "" if plan["minutes"] is None else f" in {duration(plan['minutes'])}"
    return figure(plan["net_profit"]) + time


def summary(plan: Mapping[str, Any]) -> str:
    """Return a plan's other figures. A trade has a few that a session lacks."""
    parts = [] if plan["minutes"] is None else [f"{plan['net_per_hour']:,} an hour"]
    parts.append(
        f"cost {figure(plan['cost'])}" if "cost" in plan else counted(len(plan["stops"]), "stop")
    )
    parts.append(f"fees {figure(plan['fees'])}" if plan["fees"] else "no fees")
    if plan.get("profit_per_gm") is not None:
        parts.append(f"{plan['profit_per_gm']:,.0f} per Gm")
    if plan.get("profit_at_most", plan["profit"]) != plan["profit"]:
        parts.append(f"unproven: at most {figure(plan['profit_at_most'])} before fees")
    return " · ".join(parts)


def good_name(line: ParcelLine) -> str:
    labels = ["illegal"] * line["illegal"] + line["risks"]
    return f"{line['name']} ({', '.join(labels)})" if labels else line["name"]


def itinerary_lines(heading: str, plan: PlannedItinerary) -> Iterator[str]:
    yield ""
    yield f"{heading:<3} {headline(plan)} · {summary(plan)}"
    yield " · ".join([f"    prices {age(plan['price_age_days'])}", *plan["marks"]])
    rows = [
        [
            side,
            good_name(line),
            f"{line['scu']:,} SCU",
            boxes(line["boxes"]),
            f"at {figure(line['price'])}",
            f"{limit} {volume(line['available'], line['basis'])}",
        ]
        for stop in plan["stops"]
        for side, limit, lines in (("sell", "room", stop["sell"]), ("buy", "stock", stop["buy"]))
        for line in lines
    ]
    # One table for all the stops, so that its columns line up.
    _, *table = indented_table(["", "", ">", "", ">", ""], rows)
    for stop in plan["stops"]:
        facts = [placed(stop["name"], stop["system"]), way_to(stop)]
        facts += [] if stop["pads"] else ["pads unknown"]
        yield f"    {elapsed(stop['arrival_minute'])}  {' · '.join(facts)}"
        yield from (f"      {table.pop(0)}" for _ in [*stop["sell"], *stop["buy"]])
        facts = [handled("unload", stop["unloading"]), handled("load", stop["loading"])]
        facts.append(f"leave at {elapsed(stop['minute'])} with {figure(stop['cash'])}")
        yield f"          {' · '.join(filter(None, facts))}"
    if plan["unsold"]:
        yield f"    Still aboard: {goods_list(plan['unsold'])}."

"""How the shopping question's answer reads: phrases for its page, and all of it for a terminal."""

from collections.abc import Iterator

from planner.fields.shopping_list import quantity_of
from planner.itinerary_text import cargo_labels, cautions_line, seen_by, way_to
from planner.shopping.answer import RANKS, PurchaseLine, ShoppingPlan, ShoppingStop, ShoppingTrip
from planner.shopping.sellers import ListedGood
from planner.terms import timing_terms
from planner.wording import (
    boxes,
    counted,
    duration,
    elapsed,
    figure,
    handled,
    indented_table,
    keeping_to,
    money,
    placed,
)
from toolkit.columns import Column


def shopping_terms(plan: ShoppingPlan) -> str:
    """Return the question as it was understood."""
    ship = f" by {plan['ship']}" if plan["ship"] else ""
    goods = counted(len(plan["goods"]), "good")
    return f"{RANKS[plan['rank']]} for {goods}, from {plan['at']}{ship}{keeping_to(plan)}."


def quantity_and_name(good: ListedGood) -> str:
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


def shopping_lines(plan: ShoppingPlan) -> Iterator[str]:
    yield from (shopping_terms(plan), timing_terms(plan))
    for trip in plan["plans"]:
        yield from trip_lines(trip)
    if plan["missing"]:
        yield from ("", "Not bought:")
        yield from (f"    {quantity_and_name(each)}. {each['reason']}" for each in plan["missing"])


def trip_lines(trip: ShoppingTrip) -> Iterator[str]:
    yield ""
    yield f"{money(trip['cost'])} in {duration(trip['minutes'])} · {trip_summary(trip)}"
    yield cautions_line(trip)
    rows = [
        [quantity_and_name(line), money(line["total"]), " · ".join(filter(None, details_of(line)))]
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


def details_of(line: PurchaseLine) -> list[str]:
    return [unit_terms(line), *cargo_labels(line), *map(seen_by, line["seen"])]

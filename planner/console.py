"""How the planners' answers look in a terminal."""

from collections.abc import Iterator, Sequence

from planner.answers import NearestPlan, PlannedTrade, RoutePlan, TradePlan, Waypoint
from planner.wording import age, boxes, figure, gm, leg_kind, terms, trip


def table(heading: str, rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """The heading's titles lie between bars, and a title that starts with > is aligned right."""
    titles = heading.split("|")
    lines = [[title.lstrip(">") for title in titles], *rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines if rows else ():
        cells = (
            cell.rjust(width) if title.startswith(">") else cell.ljust(width)
            for cell, width, title in zip(line, widths, titles, strict=True)
        )
        yield f"    {'  '.join(cells)}".rstrip()


def placed(name: str, system: str | None) -> str:
    return f"{name} [{system}]" if system and system not in name else name


def named(waypoint: Waypoint) -> str:
    return placed(waypoint["name"], waypoint["system"])


def route_lines(plan: RoutePlan) -> Iterator[str]:
    yield f"{named(plan['from'])} → {named(plan['to'])}: {gm(plan['distance_gm'])}"
    rows = [
        [leg_kind(leg["kind"]), named(leg["from"]), named(leg["to"]), gm(leg["distance_gm"])]
        for leg in plan["legs"]
    ]
    yield from table("leg|from|to|>distance", rows)


def nearest_lines(plan: NearestPlan) -> Iterator[str]:
    yield f"Nearest to {named(plan['from'])}"
    heading, rows = ">distance|>jumps|place|pads", []
    for place in plan["places"]:
        pads = " ".join(place["pads"]) or "unknown"
        rows.append([gm(place["distance_gm"]), figure(place["jumps"]), named(place), pads])
        if place["price"]:
            heading = ">distance|>jumps|terminal|pads|>price|price is"
            rows[-1] += [figure(place["price"]), age(place["price_age_days"])]
    yield from table(heading, rows)


def trade_lines(plan: TradePlan) -> Iterator[str]:
    yield terms(plan)
    for place, trade in enumerate(plan["trades"], 1):
        seller = placed(trade["from_name"], trade["from_system"])
        yield ""
        yield f"{f'{place}.':<3} {seller} → {placed(trade['to_name'], trade['to_system'])}"
        yield f"    {summary_of(trade)}"
        rows = [
            [
                line["name"] + " (illegal)" * line["illegal"],
                figure(line["scu"]),
                boxes(line["boxes"]),
                *map(figure, (line["buy_price"], line["sell_price"], line["profit"])),
                figure(line["demand"]),
            ]
            for line in trade["cargo"]
        ]
        yield from table("commodity|>SCU|boxes|>buy|>sell|>profit|>demand", rows)


def summary_of(trade: PlannedTrade) -> str:
    profit = f"profit {figure(trade['profit'])}"
    if trade["profit_at_most"] != trade["profit"]:
        profit += f" (unproven: at most {figure(trade['profit_at_most'])})"
    prices = f"prices {age(trade['price_age_days'])}"
    return " · ".join([profit, f"cost {figure(trade['cost'])}", trip(trade), prices])

"""How the figures in an answer read, in a terminal and on a page alike."""

from planner.answers import PlannedTrade, TradePlan

LEG_KINDS = {
    "flight": "fly",
    "derived_flight": "fly (derived)",
    "jump": "jump",
    "synthetic_jump": "jump (synthetic)",
    "unlisted": "way not listed",
}


def figure(number: float | None) -> str:
    return "unknown" if number is None else f"{number:,.4f}".rstrip("0").rstrip(".")


def gm(distance: float | None) -> str:
    return "unknown" if distance is None else f"{figure(distance)} Gm"


def age(days: float | None) -> str:
    if days is None:
        return "of unknown age"
    return f"{max(round(days * 24), 1)} h old" if days < 2 else f"{days:.0f} days old"


def boxes(counts: dict[int, int]) -> str:
    return " + ".join(f"{count:,}\u00d7{size}" for size, count in counts.items())


def facility(flag: str) -> str:
    return flag.removeprefix("has_").replace("_", " ")


def leg_kind(kind: str) -> str:
    return LEG_KINDS[kind]


def trip(trade: PlannedTrade) -> str:
    if (per_gm := trade["profit_per_gm"]) is None:
        return "distance unknown"
    return f"{gm(trade['distance_gm'])}, {per_gm:,.0f} per Gm"


def terms(plan: TradePlan) -> str:
    """The question as it was understood."""
    parts = [plan["ship"], f"{plan['hold']:,} SCU", f"budget {figure(plan['budget'])}"]
    parts += [plan["origin"] and f"from {plan['origin']}"]
    parts += [plan["destination"] and f"to {plan['destination']}"]
    stops = f" Profit per Gm counts each of the two stops as {gm(plan['stop_gm'])}."
    return f"{', '.join(filter(None, parts))}.{stops if plan['trades'] else ''}"

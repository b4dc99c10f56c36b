"""What the planners answer. `--json` and the API send these as they are."""

from datetime import datetime

from typing_extensions import TypedDict  # Pydantic cannot read typing's before Python 3.12.

from planner.solver.legs import Kind

Number = int | float


class Waypoint(TypedDict):
    kind: str
    uex_id: int
    name: str
    system: str | None


# These are spelt as calls because "from" is a keyword.
RouteLeg = TypedDict(
    "RouteLeg",
    {
        "from": Waypoint,
        "to": Waypoint,
        "kind": Kind,
        "distance_gm": Number | None,
    },
)
RoutePlan = TypedDict(
    "RoutePlan",
    {
        "from": Waypoint,
        "to": Waypoint,
        "distance_gm": Number | None,
        "legs": list[RouteLeg],
        "note": str | None,
    },
)


class NearbyPlace(Waypoint):
    distance_gm: Number | None
    jumps: int | None
    pads: list[str]
    price: Number | None
    price_age_days: float | None


NearestPlan = TypedDict(
    "NearestPlan", {"from": Waypoint, "places": list[NearbyPlace], "note": str | None}
)


class CargoLine(TypedDict):
    commodity: int
    name: str
    scu: int
    boxes: dict[int, int]
    buy_price: Number
    sell_price: Number
    cost: Number
    profit: Number
    stock: int | None
    demand: int | None
    demand_known: bool
    illegal: bool
    buy_reported_at: datetime | None
    sell_reported_at: datetime | None


PlannedTrade = TypedDict(
    "PlannedTrade",
    {
        "from": int,
        "to": int,
        "from_name": str,
        "to_name": str,
        "from_system": str | None,
        "to_system": str | None,
        "scu": int,
        "cost": Number,
        "profit": Number,
        "profit_at_most": Number,
        "distance_gm": Number | None,
        "profit_per_gm": float | None,
        "price_age_days": float | None,
        "cargo": list[CargoLine],
    },
)


class TradePlan(TypedDict):
    trades: list[PlannedTrade]
    exact: bool
    note: str | None
    ship: str | None
    hold: int
    budget: Number
    origin: str | None
    destination: str | None
    stop_gm: Number

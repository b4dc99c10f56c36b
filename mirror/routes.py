"""UEX's trade routes: one commodity from one terminal to another, with UEX's own arithmetic."""

import heapq
from collections import defaultdict
from dataclasses import dataclass
from operator import attrgetter

from catalog.queries.offers import cached_offers
from etl.engine.memo import once
from etl.engine.values import BadValueError, json_number, read_number
from etl.uex.envelope import to_json
from mirror.filters import Parameters, Refusal, ids_in
from mirror.history import versions_in
from mirror.prices import commodity_keys
from mirror.records import Record, newest_of_each, number, reported_at, text
from mirror.snapshot import Snapshot
from mirror.terminals import ENDS, distance_between, place_of, terminal_keys

MOST_ROUTES = 500  # As at UEX.
# An offer that plans leave out for one of these reasons is on no route.
UNSOUND = ("not live", "unlisted", "repriced", "suspect")
SIDES = dict(zip(ENDS, ("buy", "sell"), strict=True))
TERMINAL_FLAGS = ("has_docking_port", "has_freight_elevator", "has_loading_dock")
PLACE_FLAGS = ("has_refuel", "has_cargo_center", "has_quantum_marker", "is_monitored")
PARENTS = ("star_system", "planet", "orbit", "faction")


@dataclass(frozen=True)
class End:
    """An end of a route is a terminal that sells a commodity to the player, or buys it."""

    commodity: int
    price: float
    scu: float
    status: int
    ids: dict[str, int]  # Of the terminal and its parents, by the keys that a call filters on.
    record: Record


class Route:
    __slots__ = ("destination", "investment", "origin", "profit", "room", "scu")

    def __init__(self, origin: End, destination: End) -> None:
        self.origin, self.destination = origin, destination
        self.room = destination.scu or origin.scu
        self.scu = min(origin.scu, self.room)
        self.investment = origin.price * self.scu
        self.profit = (destination.price - origin.price) * self.scu

    @property
    def id(self) -> int:
        """Return a number made of the three ids, which is the same in every reply and Station.

        Their low bits fill 31 bits, since some clients hold an id in 32. The rest go above those,
        which tells routes apart up to commodity 65,535 and terminal 262,143.
        """
        low = high = 0
        terminals = [(end.ids["id_terminal"], 11) for end in (self.origin, self.destination)]
        for uex_id, bits in [(self.origin.commodity, 9), *terminals]:
            above, below = divmod(int(uex_id), 2**bits)
            low, high = low << bits | below, high << 7 | above
        return high << 31 | low

    def score(self, distance: float) -> int:
        """Return UEX's score, by a formula that was fitted to its replies."""
        origin, destination = self.origin, self.destination
        score = 0.1 * self.profit * origin.status / (destination.status or 1)
        for key in ("id_star_system", "id_orbit"):
            if origin.ids[key] and origin.ids[key] == destination.ids[key]:
                score *= 2.2
        if distance:
            score *= 1 - 1 / distance
        return round(score if destination.scu else score * 0.6)


def commodities_routes(snapshot: Snapshot, parameters: Parameters) -> bytes:
    """Return the routes that match, by id. Of more than 500, the most profitable are given."""
    budget = investment_in(parameters)
    buyers = defaultdict(list)
    for destination in ends_asked_for(snapshot, "destination", parameters):
        buyers[destination.commodity].append(destination)
    routes = (
        Route(origin, destination)
        for origin in ends_asked_for(snapshot, "origin", parameters)
        for destination in buyers[origin.commodity]
        if origin.ids["id_terminal"] != destination.ids["id_terminal"]
    )
    affordable = (route for route in routes if not budget or route.investment <= budget)
    best = heapq.nlargest(MOST_ROUTES, affordable, key=attrgetter("profit"))
    return to_json([describe(snapshot, route) for route in sorted(best, key=attrgetter("id"))])


def investment_in(parameters: Parameters) -> float:
    try:
        return float(read_number(parameters.get("investment", 0), 0) or 0)
    except BadValueError as fault:
        raise Refusal("invalid_investment", f"investment {fault}.") from None


def ends_asked_for(snapshot: Snapshot, which: str, parameters: Parameters) -> list[End]:
    ends = sound_ends(snapshot, which)
    for name in parameters:
        if name == "id_commodity" or name.endswith(f"_{which}"):
            key, wanted = name.removesuffix(f"_{which}"), ids_in(parameters, name)
            ends = [end for end in ends if end.ids[key] in wanted]
    return ends


@once
def sound_ends(snapshot: Snapshot, which: str) -> list[End]:
    """Return the origins or the destinations, but for those that Station's checks find unsound."""
    side, ends = SIDES[which], []
    unsound = {
        (offer.terminal.uex_id, offer.good.uex_id, round(float(offer.price), 2))
        for offer in cached_offers("commodity").everything
        if offer.side == side and offer.usually_left_out in UNSOUND
    }
    terminals, commodities = snapshot.records("terminals"), snapshot.records("commodities")
    prices = snapshot.records("commodities_prices_all").all
    for pair, record in newest_of_each(prices, "id_terminal", "id_commodity").items():
        (terminal, commodity), price = pair, number(record, f"price_{side}")
        is_known = terminals.with_id(terminal) and commodities.with_id(commodity)
        if price and is_known and (*pair, round(price, 2)) not in unsound:
            keys = terminal_keys(snapshot, terminal)
            ids = {f"id_{kind}": keys[f"id_{kind}"] for kind in PARENTS}
            ids |= {"id_terminal": terminal, "id_commodity": commodity}
            scu, status = (number(record, f"{figure}_{side}") for figure in ("scu", "status"))
            ends.append(End(commodity, price, scu, status, ids, record))
    return ends


def describe(snapshot: Snapshot, route: Route) -> Record:
    origin, destination = route.origin, route.destination
    margin = destination.price - origin.price
    distance = distance_between(snapshot, origin.ids["id_orbit"], destination.ids["id_orbit"]) or 0
    record = {"id": route.id, "id_commodity": origin.commodity, "code": ""}
    record |= commodity_keys(snapshot, origin.commodity)
    for which, end in zip(ENDS, (origin, destination), strict=True):
        record |= terminal_of_route(snapshot, which, end.ids["id_terminal"])
        record |= {
            f"price_{which}": end.price,
            f"status_{which}": end.status,
            f"container_sizes_{which}": text(end.record, "container_sizes"),
            f"game_version_{which}": versions_in(snapshot).at(reported_at(end.record)),
        }
    return record | {
        "scu_origin": origin.scu,
        "scu_destination": route.room,
        "scu_reachable": route.scu,
        "price_margin": percent(margin, destination.price),
        "price_roi": percent(margin, origin.price),
        "scu_margin": percent(route.room - origin.scu, origin.scu),
        "investment": json_number(round(route.investment, 2)),
        "profit": json_number(round(route.profit, 2)),
        "distance": distance,
        "score": route.score(distance),
        "date_added": max(reported_at(origin.record), reported_at(destination.record)),
    }


def percent(part: float, whole: float) -> float:
    """Return a percentage to six significant digits, as UEX does, or 0 if the whole is 0."""
    return json_number(float(f"{100 * part / whole:.6g}")) if whole else 0


@once
def terminal_of_route(snapshot: Snapshot, which: str, uex_id: int) -> Record:
    """Return the keys of a route that depend only on the terminal at one of its ends."""
    terminal, keys = snapshot.records("terminals").with_id(uex_id), terminal_keys(snapshot, uex_id)
    place, is_station = place_of(snapshot, terminal), int(bool(keys["id_space_station"]))
    suffixed = {
        "id_terminal": uex_id,
        **{f"id_{kind}": keys[f"id_{kind}"] for kind in PARENTS},
        **{flag: number(terminal, flag) or number(place, flag) for flag in TERMINAL_FLAGS},
        **{flag: number(place, flag) for flag in PLACE_FLAGS},
        "is_space_station": is_station,
        "is_on_ground": 1 - is_station,
    }
    prefixed = [f"{kind}_name" for kind in PARENTS]
    prefixed += [f"terminal_{key}" for key in ("name", "code", "slug", "is_player_owned")]
    return {
        **{f"{key}_{which}": value for key, value in suffixed.items()},
        **{f"{which}_{key}": keys[key] for key in prefixed},
        **{f"{of}_{which}_users{rows}": 0 for of in ("price", "scu") for rows in ("", "_rows")},
    }

"""The nearest question: where is the closest pad, facility, seller or buyer?"""

from collections.abc import Iterator
from functools import partial
from typing import Any

from django.db.models import Model
from typing_extensions import TypedDict

from catalog.models import PAD_SIZES, Terminal
from catalog.queries.atlas import LocationNode, atlas
from catalog.queries.facilities import facility_label
from catalog.queries.kinds import GOODS, PLACES, Named
from catalog.queries.offers import (
    Basis,
    Offer,
    Side,
    age_in_days,
    best_prices,
    missing_prices,
    price_tables,
)
from planner.fields import ChoiceField, FacilitiesField, NameField, SwitchField
from planner.question import Answer, Question, answer_with, place_field, top_field
from planner.questions.options import StopOptions, avoid_places_field
from planner.reservations import Claimed, reservations_binding
from planner.solver.routes import Way
from planner.solver.units import Number, as_number
from planner.travel import Length, Waypoint, length_of, waypoint, waypoint_name
from planner.wording import age, distance, figure, indented_table, keeping_to, tally, volume
from toolkit.columns import Column

good_field = partial(NameField, GOODS.values(), "commodity, item or ship")


class NearbyPlace(Waypoint, Length):
    jumps: int | None
    pads: list[str]  # Empty is unknown.
    price: Number | None
    price_age_days: float | None
    scu: int | None  # The seller's stock or the buyer's room.
    basis: Basis | None


Start = TypedDict("Start", {"from": Waypoint})  # "from" is a keyword.


class NearestPlan(Start, Answer):
    good: str | None
    side: Side | None
    pad: str | None
    facilities: list[str]
    avoid: list[str]
    only: list[str]
    places: list[NearbyPlace]
    claimed: list[Claimed]


class NearestQuestion(StopOptions, Question):
    name, title, icon = "nearest", "Find the nearest", "near_me"
    purpose = "Find the closest places that have a pad or a facility, or sell or buy something."
    answer_type, needs, positional = NearestPlan, (Terminal,), ("from",)
    field_order = ["origin", "commodity", "sell", "facility", "pad", "known_pads", "avoid"]
    usual, results = 5, "places"

    origin = place_field(
        required=True, label="From", help_text="The place or terminal to start from."
    )
    commodity = good_field(
        label="To buy", help_text="A commodity, fuel, item or ship that you want to buy."
    )
    sell = good_field(label="To sell", help_text="A commodity, ore or item that you want to sell.")
    facility = FacilitiesField(
        help_text="What the place must offer, such as refuel. Put commas between several."
    )
    pad = ChoiceField(
        {"": "Any"} | {size: size for size in PAD_SIZES},
        help_text=f"The size of landing pad that your ship needs: {', '.join(PAD_SIZES)}.",
    )
    known_pads = SwitchField(
        label="Known pads only", help_text="Leave out places whose pad sizes UEX does not list."
    )
    avoid = avoid_places_field()
    top = top_field()

    @property
    def good(self) -> Named | None:
        good: Named | None = self.cleaned_data.get("commodity") or self.cleaned_data.get("sell")
        return good

    @property
    def side(self) -> Side:
        return "sell" if self.cleaned_data["sell"] else "buy"

    def tables(self) -> list[type[Model]]:
        if not (self.data.get("commodity") or self.data.get("sell")):
            return [Terminal]
        self.is_valid()  # Reads the good, if it can be read.
        return [Terminal, price_tables(self.good.kind if self.good else "commodity")[0]]

    def clean(self) -> None:
        if self.cleaned_data.get("commodity") and self.cleaned_data.get("sell"):
            self.add_error("sell", "Give something to buy or something to sell, not both.")

    def work_out(self) -> NearestPlan:
        given, good = self.cleaned_data, self.good
        start, navigator = given["origin"], self.stop_limits.navigator
        reserved = reservations_binding(self.asker)
        offers: dict[LocationNode, Offer] = {}
        left_out: list[str] = []
        listed = best_prices(good)[self.side] if good else []
        for offer in listed:
            left = reserved.left_of(offer)
            if reason := left.left_out(given["max_age"]):
                left_out.append(reason)
            else:
                offers[left.terminal] = left
        places = (node for kind in PLACES for node in atlas().by_kind[kind].values())
        suiting = list(filter(self.suits, offers if good else places))
        ways = {node: navigator.way(start, node) for node in suiting}
        found = [node for node in suiting if ways[node] or not navigator.avoid]
        found.sort(key=lambda node: nearest_first(start, node, ways[node]))
        found = found[: int(given["top"])]

        notes = [
            missing_prices(good) if good else None,
            order_warning([ways[node] for node in found]),
        ]
        if left_out:
            notes.append(f"Offers left out: {tally(left_out)}.")
        if not suiting:
            notes.insert(0, self.why_none(has_offers=bool(offers)))
        elif not found:
            notes.insert(0, navigator.why_no_way(start))
        return {
            "from": waypoint(start),
            "good": good.name if good else None,
            "side": self.side if good else None,
            "pad": given["pad"],
            "facilities": [facility_label(flag) for flag in given["facility"]],
            "avoid": [each.name for each in given["avoid"]],
            "only": list(self.stop_limits.only),
            "places": [nearby_place(n, ways[n], offers.get(n)) for n in found],
            "claimed": reserved.described(listed) if listed else [],
            **answer_with(*notes),
        }

    def suits(self, node: LocationNode) -> bool:
        given = self.cleaned_data
        if given["known_pads"] and not node.pads:
            return False
        if not all(rule.allows(node) for rule in self.stop_limits.rules):
            return False
        may_land = not given["pad"] or node.may_land(given["pad"])
        is_open = node.is_live and node.is_reachable
        return is_open and may_land and node.facilities.issuperset(given["facility"])

    def why_none(self, *, has_offers: bool) -> str:
        given = self.cleaned_data
        needs = [facility_label(flag) for flag in given["facility"]]
        if given["pad"] or given["known_pads"]:
            needs.append(f"a pad of size {given['pad'] or PAD_SIZES[0]} or larger")
        having = f"is known to have {' and '.join(needs)}" if needs else "is known"
        if self.stop_limits.rules:
            reasons = " or ".join(rule.reason for rule in self.stop_limits.rules)
            having += f", apart from any that is {reasons}"
        if not self.good:
            return f"No live place {having}."
        name = self.good.name
        deals = f"room for {name}" if self.side == "sell" else f"{name} in stock"
        if has_offers:
            return f"No live terminal with {deals} {having}."
        return f"No terminal is known to have {deals}."

    def lines(self, answer: NearestPlan) -> Iterator[str]:
        yield search_terms(answer)
        columns: list[Column | str] = [
            Column("distance", align="right"),
            Column("jumps", align="right"),
            "place",
            "pads",
        ]
        rows = []
        for place in answer["places"]:
            pads = " ".join(place["pads"]) or "unknown"
            rows.append([distance(place), figure(place["jumps"]), waypoint_name(place), pads])
            if basis := place["basis"]:
                scu = volume(place["scu"], basis)
                rows[-1] += [figure(place["price"]), scu, age(place["price_age_days"])]
        if answer["good"]:
            amount = "room" if answer["side"] == "sell" else "stock"
            columns += [Column("price", align="right"), Column(amount, align="right"), "price age"]
        yield from indented_table(columns, rows)


def nearest_first(start: LocationNode, node: LocationNode, way: Way | None) -> tuple[Any, ...]:
    # Where distances cannot tell, what shares the place, moon, orbit or system is nearer.
    shared = len({start, *start.ancestors()} & {node, *node.ancestors()})
    return not way, way.estimate if way else 0, -shared, not node.pads, node.name, node.uex_id


def order_warning(ways: list[Way | None]) -> str | None:
    """Return a warning if some of the places that are listed have no known distance."""
    unknown = sum(way is None or way.distance is None for way in ways)
    if unknown and len(ways) > 1:
        return f"UEX has no distance to {unknown} of these places, so the order is unknown."
    return None


def nearby_place(node: LocationNode, way: Way | None, offer: Offer | None) -> NearbyPlace:
    return {
        **waypoint(node),
        **length_of(way),
        "jumps": way.jumps if way else None,
        "pads": list(node.pads),
        "price": as_number(offer.price) if offer else None,
        "price_age_days": age_in_days([offer]) if offer else None,
        "scu": offer.scu if offer else None,
        "basis": offer.basis if offer else None,
    }


def search_terms(answer: NearestPlan) -> str:
    """Return the question as it was understood."""
    parts = [f"Nearest to {waypoint_name(answer['from'])}"]
    if answer["good"]:
        parts.append(f"to {answer['side']} {answer['good']}")
    if answer["facilities"]:
        parts.append(f"with {' and '.join(answer['facilities'])}")
    if answer["pad"]:
        parts.append(f"for a ship of size {answer['pad']}")
    return ", ".join(parts) + keeping_to(answer)

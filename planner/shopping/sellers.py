"""The sellers of a shopping list, taken from the catalog and put as the solver takes them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from typing_extensions import TypedDict

from catalog.queries.atlas import LocationNode
from catalog.queries.kinds import GOODS, Named
from catalog.queries.offers import Offer, cached_offers, missing_prices
from planner.fields.shopping_list import ListLine
from planner.market import Market
from planner.solver.boxes import NO_BOXES, Boxes, accepted_by
from planner.solver.model import UNLIMITED
from planner.solver.shopping.purchases import Demand, Problem, Rank, Supply
from planner.solver.units import to_parts
from planner.stops import ship_rules
from planner.wording import tally


class ListedGood(TypedDict):
    kind: str  # "item", "vehicle" or "commodity".
    uex_id: int
    name: str
    quantity: int  # In SCU for a commodity.


class MissingGood(ListedGood):
    """The quantity of a listed good that cannot be bought, and the reason."""

    reason: str


def listed(good: Named, quantity: int) -> ListedGood:
    return {"kind": good.kind, "uex_id": good.uex_id, "name": good.name, "quantity": quantity}


@dataclass(frozen=True)
class Shopping:
    """A list, and everything that decides where it may be bought."""

    lines: Sequence[ListLine]
    market: Market

    @cached_property
    def listings(self) -> list[Offer]:
        """Return every offer to sell or to rent one of the goods, as UEX has it."""
        ids = {
            kind: [each.good.id for each in self.lines if each.good.kind == kind] for kind in GOODS
        }
        offers = (o for kind, goods in ids.items() if goods for o in cached_offers(kind).of(goods))
        return [offer for offer in offers if offer.side != "sell"]

    @cached_property
    def sellers(self) -> dict[ListLine, dict[Supply, Offer]]:
        """Return the offers that each line may use, less claims and marks."""
        return {
            line: {self.supply_of(o): o for o in self.offers_of(line.good) if not self.why_not(o)}
            for line in self.lines
        }

    @cached_property
    def buyable(self) -> list[ListLine]:
        """Return the lines that have a seller, in the order of the solver's demands."""
        return [line for line in self.lines if self.sellers[line]]

    def offers_of(self, good: Named) -> list[Offer]:
        return [
            self.market.reserved.left_of(each) for each in self.listings if each.good.id == good.id
        ]

    def why_not(self, offer: Offer) -> str | None:
        """Return why an offer cannot be used, as words that follow a count, or None if it can."""
        haul = self.market.haul
        if offer.side == "rent" or offer.market == "fuel":
            return "for rent" if offer.side == "rent" else "of fuel for a tank"
        if reason := offer.left_out(haul.max_age):
            return reason
        for_ship = ship_rules(haul.vehicle, moves_cargo=offer.good.kind == "commodity")
        for rule in (*haul.stops.rules, *for_ship):
            if not rule.allows(offer.terminal):
                return rule.short_reason
        way = haul.at and haul.stops.navigator.way(haul.at, offer.terminal)
        if not (offer.terminal.is_reachable and way):
            return "with no known way there"
        if not self.boxes_of(offer):
            return "in boxes that the ship cannot take"
        return None if self.supply_of(offer).stock else "with less than a box"

    def boxes_of(self, offer: Offer) -> Boxes | None:
        if offer.good.kind != "commodity":
            return NO_BOXES
        return accepted_by(offer.sizes, self.market.ship.sizes)

    def supply_of(self, offer: Offer) -> Supply:
        boxes = self.boxes_of(offer) or NO_BOXES
        stock = boxes.at_most(UNLIMITED if offer.scu is None else offer.scu)
        return Supply(offer.terminal.uex_id, to_parts(offer.price), stock, boxes)

    def on_sale(self, line: ListLine) -> int:
        """Return how much of a line its sellers have between them."""
        return min(line.quantity, sum(supply.stock for supply in self.sellers[line]))

    def problem(self, rank: Rank) -> Problem:
        terminals = {o.terminal for offers in self.sellers.values() for o in offers.values()}
        first_in: dict[LocationNode, int] = {}
        landings = {
            each.uex_id: first_in.setdefault(each.place or each, each.uex_id)
            for each in sorted(terminals, key=lambda each: each.uex_id)
        }
        demands = [Demand(self.on_sale(line), tuple(self.sellers[line])) for line in self.buyable]
        return Problem(demands, self.market.clock_for(terminals), landings, rank)

    def missing(self) -> Iterator[MissingGood]:
        for line in self.lines:
            if lacking := line.quantity - self.on_sale(line):
                yield {**listed(line.good, lacking), "reason": self.why_missing(line)}

    def why_missing(self, line: ListLine) -> str:
        offers = self.offers_of(line.good)
        left_out = tally(filter(None, map(self.why_not, offers)))
        if stock := self.on_sale(line):
            cause = f"Its sellers have only {stock:,} SCU between them."
        elif any(offer.side == "buy" for offer in offers):
            cause = "None of its sellers can be used."
        else:
            cause = missing_prices(line.good) or "No terminal is known to sell it."
        return f"{cause} Offers left out: {left_out}." if left_out else cause

"""What a pilot should know before relying on a plan."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from catalog.queries.offers import Offer
from planner.market import Market
from planner.solver.evaluate import Itinerary
from planner.solver.units import to_parts

OLD_AFTER_DAYS = 7
# Nearly every plan has some of these, so a page mentions them without raising an alarm.
ROUTINE = ("hand loading", "pads unknown", "estimated room", "unknown room", "estimated distance")


def cautions(
    plan: Itinerary, market: Market, offers: Sequence[Offer], age: float | None
) -> list[str]:
    """Return the cautions for a plan that uses these offers, the oldest `age` days old."""
    known, paid = market.terminals, prices_paid(market)
    bases = {offer.basis for offer in offers if offer.side == "sell"}
    passages = (plan.clock.passage(*ends) for ends in pairwise(plan.tour))
    by_hand = (each.pile.boxes and not each.is_auto for each in plan.loading + plan.unloading)
    cargo_bids = (lot.spread.demand for lot in plan.lots if not lot.bought)
    applies = {
        "sells below cost": any(bid.price < paid.get(bid.commodity, 0) for bid in cargo_bids),
        "most of your money unmonitored": any(money_at_risk(plan, market)),
        "hand loading": market.haul.timing.loading != "ignore" and any(by_hand),
        "pads unknown": not all(known[terminal].pads for terminal in plan.tour[1:]),
        "estimated room": "estimated" in bases,
        "unknown room": "unknown" in bases,
        "estimated distance": any(each and each.is_estimated for each in passages),
        **price_cautions(offers, age),
    }
    applies |= {f"{risk} cargo": True for offer in offers for risk in market.risks_of(offer.good)}
    return [caution for caution, is_so in applies.items() if is_so]


def price_cautions(offers: Sequence[Offer], age: float | None) -> dict[str, bool]:
    """Return whether each caution about the age of prices applies to these offers."""
    return {
        "old prices": age is None or age > OLD_AFTER_DAYS,
        "before the patch": any(offer.is_before_patch for offer in offers),
    }


def prices_paid(market: Market) -> dict[int, int]:
    return {each.good.uex_id: to_parts(each.paid) for each in market.haul.cargo if each.paid}


def money_at_risk(itinerary: Itinerary, market: Market) -> Iterator[int | None]:
    """Yield for each leg its cargo's cost, if that is most of the money and an end is unmonitored.

    Cargo with no price paid counts at what it sells for. A sale does not know the pilot's money.
    """
    haul, known = market.haul, market.terminals
    paid = prices_paid(market)
    costs = []
    for (supply, _, margin, _), bought, sold, scu in itinerary.lots:
        price = paid.get(supply.commodity, 0) * supply.cscu // 100 or margin
        costs.append((range(bought, sold), scu * (supply.price if bought else price)))
    # Only places and their terminals say whether they are monitored.
    start = haul.at if haul.at and (haul.at.place or haul.at.kind == "terminal") else None
    for leg, ends in enumerate(pairwise([start, *(known[each] for each in itinerary.tour[1:])])):
        cost = sum(cost for legs, cost in costs if leg in legs)
        is_unmonitored = any(end and not end.is_monitored for end in ends)
        is_most = haul.may_buy and cost > itinerary.cash[leg] + market.reserve
        yield cost if is_unmonitored and is_most else None

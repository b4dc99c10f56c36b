"""Why a plan is empty, or leaves cargo unsold: which limit is the cause."""

from collections.abc import Iterable
from itertools import permutations
from math import ceil, inf

from catalog.queries.kinds import Named
from catalog.queries.offers import Offer, missing_prices
from planner.hauling import Schedule
from planner.market import Market
from planner.solver.boxes import accepted_by
from planner.solver.evaluate import Itinerary
from planner.solver.model import START, OrderBook, Quote
from planner.solver.sessions.problem import Problem
from planner.solver.units import from_parts
from planner.wording import counted, duration, tally


def why_no_trade(market: Market) -> str | None:
    """Return the restriction, or the limit of the ship, that leaves no trade, if one does."""
    offers, vehicle = market.catalog.offers, market.haul.vehicle
    if not offers:
        return "There are no commodity prices yet. Sync them first."
    if vehicle and vehicle.scu < 1 and not market.ship.hold:
        return f"The {vehicle} has no hold for cargo."
    if not has_trade(offers):
        return "Nothing sells for more than it costs."
    if has_trade(market.offers):
        return why_no_box(market, market.book)

    # Name a restriction that would leave a trade if it alone were lifted. If there is none, apply
    # them in order and name the one that takes away the last trade.
    rules = market.restrictions
    broken = {
        offer: {n for n, rule in enumerate(rules) if not rule.allows(offer)} for offer in offers
    }
    for n in reversed(range(len(rules))):
        if not rules[n].is_scope and has_trade(o for o in offers if broken[o] <= {n}):
            return rules[n].note
    still = (
        has_trade(o for o in offers if min(broken[o], default=inf) > n) for n in range(len(rules))
    )
    return next(rule.note for rule, is_left in zip(rules, still, strict=True) if not is_left)


def has_trade(offers: Iterable[Offer]) -> bool:
    """Return whether one terminal sells any good for less than another pays."""
    sellers: dict[Named, list[Offer]] = {}
    buyers: list[Offer] = []
    for offer in offers:
        (sellers.setdefault(offer.good, []) if offer.side == "buy" else buyers).append(offer)
    return any(
        seller.price < buyer.price and seller.terminal is not buyer.terminal
        for buyer in buyers
        for seller in sellers.get(buyer.good, ())
    )


def why_no_box(market: Market, book: OrderBook) -> str | None:
    """Return what keeps even one profitable box off the ship, if anything does."""
    ship = market.ship
    spreads = [
        spread
        for stocks in book.sellers.values()
        for spreads in book.spreads_by_buyer(stocks, ship.sizes).values()
        for spread in spreads
    ]
    if not spreads:
        parties = "seller, buyer and ship all" if ship.sizes else "seller and buyer both"
        return f"No profitable good here comes in a box size that the {parties} accept."
    boxes = [
        (boxes.sizes[-1], supply.price)
        for supply, demand, _, boxes in spreads
        if min(supply.scu, demand.scu) >= boxes.sizes[-1]
    ]
    if not boxes:
        others = ", after other members' claims" if market.reserved_offers() else ""
        return f"No profitable good here has the stock and the demand to fill one box{others}."
    if not (costs := [size * price for size, price in boxes if size <= ship.hold]):
        return f"The hold is too small: the smallest profitable box here is {min(boxes)[0]} SCU."
    if min(costs) > ship.cash:
        cheapest = from_parts(min(costs))
        budget = "budget, less the reserve," if market.haul.reserve else "budget"
        return f"The {budget} is too small: the cheapest profitable box here costs {cheapest:,}."
    return None


def why_no_session(market: Market, schedule: Schedule, problem: Problem) -> str:
    if cause := why_no_trade(market):
        return cause
    if schedule.most_stops == 1:
        return "A trade needs two stops, one to buy and one to sell."
    at, clock, rules = market.haul.at, problem.clock, problem.rules
    assert at
    required = [*zip(schedule.via, rules.vias, strict=True), (schedule.end, rules.ends)]
    for place, terminals in required:
        if place and (seconds := min(clock.hop(START, each) for each in terminals)) > rules.seconds:
            if seconds == inf:
                avoided = market.haul.stops.navigator.avoid
                avoiding = " and keeps out of what you avoid" if avoided else ""
                return f"No known way leads from {at.name} to {place.name}{avoiding}."
            time = duration(ceil(seconds / 60))
            return f"It takes {time} just to get to {place.name} and stop there."
    way = [f"from {at.name}"]
    way += [f"by way of {' and '.join(each.name for each in schedule.via)}"] if schedule.via else []
    way += [f"to {schedule.end.name}"] if schedule.end else []
    limits = duration(schedule.minutes)
    if seconds_for_required_stops(problem) > rules.seconds:
        return f"Even with no trading, it takes more than {limits} to go {' '.join(way)}."
    if schedule.most_stops < 2 + len(schedule.via) + bool(schedule.end):
        limits += f" and {counted(schedule.most_stops, 'stop')}"
    return f"No trade fits into {limits} on a known way {' '.join(way)}."


def seconds_for_required_stops(problem: Problem) -> float:
    """Return the least time that it takes to call at every via and then at the end."""
    hop, rules, least = problem.clock.hop, problem.rules, inf
    for vias in permutations(rules.vias):
        reached: dict[int, float] = {START: 0}
        for terminals in filter(None, (*vias, rules.ends)):
            reached = {
                there: min(t if at == there else t + hop(at, there) for at, t in reached.items())
                for there in terminals.intersection(problem.terminals)
            }
        least = min(least, *reached.values())
    return least


def why_unsold(market: Market, problem: Problem, best: Itinerary | None, good: Named) -> str:
    """Return why the best plan leaves some of a good aboard."""
    buyers = [o for o in market.catalog.offers if o.good.id == good.id and o.side == "sell"]
    if not buyers:
        return missing_prices(good) or "No terminal is known to buy it."
    if not (quotes := market.book.buyers.get(good.uex_id)):
        reasons = (next(r.reason for r in market.restrictions if not r.allows(o)) for o in buyers)
        return f"Every buyer is left out: {tally(reasons)}."
    clock = problem.clock
    if not (quotes := [each for each in quotes if clock.hop(START, each.terminal) < inf]):
        return "No known way leads to any of its buyers."
    plan = best or Itinerary(clock, market.ship, (START,))
    if not (quotes := [each for each in quotes if plan.left(each)]):
        return "Its buyers have no more room."
    stocks = [each for each in market.ship.cargo if each.commodity == good.uex_id]
    if not (quotes := [q for q in quotes if any(takes_a_box(plan, each, q) for each in stocks)]):
        return "No buyer with room takes boxes as small as what is left."
    limit = why_no_stop_at(quotes, problem, plan)
    if (room := sum(map(plan.left, quotes))) < sum(map(plan.left, stocks)):
        return f"{limit} In any case, its buyers have room for only {room:,} SCU of it."
    return limit


def why_no_stop_at(quotes: list[Quote], problem: Problem, plan: Itinerary) -> str:
    """Return a sentence on whether a plan lacks the time or the stops to reach these buyers."""
    clock, rules = problem.clock, problem.rules
    time = duration(rules.seconds / 60)
    detour = min(
        0 if each.terminal in plan.tour else min(clock.detours(plan.tour, each.terminal))
        for each in quotes
    )
    if len(plan.tour) <= rules.most_stops or not detour:
        return f"There is no time to sell it within {time}."
    stops = counted(rules.most_stops, "stop")
    if plan.seconds + detour < rules.seconds:
        return f"Selling it would take more than {stops}."
    return f"Selling it would take more than {stops}, and more than {time}."


def takes_a_box(plan: Itinerary, stock: Quote, buyer: Quote) -> bool:
    boxes = accepted_by(stock.sizes, buyer.sizes, plan.ship.sizes)
    return bool(boxes and boxes.at_most(min(plan.left(stock), plan.left(buyer))))

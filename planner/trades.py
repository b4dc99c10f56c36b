"""The most profitable trades for a ship and a budget, or why there are none."""

from decimal import Decimal
from functools import cache

from planner.answers import CargoLine, PlannedTrade, TradePlan
from planner.charts import current_chart
from planner.market import (
    Exchange,
    Voyage,
    age_in_days,
    current_exchange,
    offers_for,
    rules_for,
)
from planner.routes import gigametres
from planner.solver.boxes import accepted_by
from planner.solver.trades import Distance, Limits, OrderBook, Spread, Trade, best_trades
from planner.solver.units import from_parts, to_parts

INEXACT = (
    "These goods are so alike that the search reached its limit of work. Each load is the best "
    "found, beside the most that any load could earn, and a close trade may be missing."
)


def plan_trade(
    voyage: Voyage, *, hold: int, budget: Decimal, top: int, per_gm: bool, stop_gm: Decimal
) -> TradePlan:
    exchange, ship = current_exchange(), voyage.ship
    market = OrderBook(*offers_for(voyage, exchange))
    limits = Limits(hold, to_parts(budget), tuple(ship.container_sizes) if ship else ())
    stops = 2 * to_parts(stop_gm)
    trades, is_exact = best_trades(
        market, limits, distances_in(exchange), top=top, stops=stops if per_gm else None
    )
    note = None if is_exact else INEXACT
    return {
        "trades": [described(trade, exchange, stops) for trade in trades],
        "exact": is_exact,
        "note": note if trades else why_none(voyage, exchange, limits),
        "ship": ship.name if ship else None,
        "hold": hold,
        "budget": from_parts(limits.budget),
        "origin": voyage.origin.name if voyage.origin else None,
        "destination": voyage.destination.name if voyage.destination else None,
        "stop_gm": from_parts(stops // 2),
    }


def distances_in(exchange: Exchange) -> Distance:
    chart, stops = current_chart(), exchange.stops
    orbits = {terminal: chart.locate(stop.orbit, stop.system) for terminal, stop in stops.items()}
    way_between = cache(chart.way)

    def distance(seller: int, buyer: int) -> int | None:
        if (place := stops[seller].place) and place == stops[buyer].place:
            return 0
        start, end = orbits[seller], orbits[buyer]
        way = None if start is None or end is None else way_between(start, end)
        return way.distance if way else None

    return distance


def described(trade: Trade, exchange: Exchange, stops: int) -> PlannedTrade:
    seller, buyer, gm = exchange.stops[trade.seller], exchange.stops[trade.buyer], trade.distance
    return {
        "from": trade.seller,
        "to": trade.buyer,
        "from_name": seller.name,
        "to_name": buyer.name,
        "from_system": seller.system_name,
        "to_system": buyer.system_name,
        "scu": sum(scu for _, scu in trade.cargo),
        "cost": from_parts(trade.cost),
        "profit": from_parts(trade.profit),
        "profit_at_most": from_parts(trade.bound),
        "distance_gm": gigametres(gm),
        "profit_per_gm": None if gm is None else round(trade.profit / (gm + stops), 2),
        "price_age_days": age_in_days(o for d, _ in trade.cargo for o in (d.supply, d.demand)),
        "cargo": [cargo_line(deal, scu, exchange) for deal, scu in trade.cargo],
    }


def cargo_line(deal: Spread, scu: int, exchange: Exchange) -> CargoLine:
    supply, demand, good = deal
    return {
        "commodity": supply.commodity,
        "name": exchange.names[supply.commodity],
        "scu": scu,
        "boxes": good.boxes.pack(scu),
        "buy_price": from_parts(supply.price),
        "sell_price": from_parts(demand.price),
        "cost": from_parts(good.price * scu),
        "profit": from_parts(good.margin * scu),
        "stock": supply.scu,
        "demand": demand.scu,
        "demand_known": demand.scu is not None,
        "illegal": supply.commodity in exchange.illegal,
        "buy_reported_at": supply.reported_at,
        "sell_reported_at": demand.reported_at,
    }


def why_none(voyage: Voyage, exchange: Exchange, limits: Limits) -> str:
    """Applies the limits one by one, and names the one that leaves no trade."""
    offers = exchange.supply, exchange.demand
    if not any(offers):
        return "There are no commodity prices yet. Sync them first."
    if not any(OrderBook(*offers).bids()):
        return "Nothing sells for more than it costs."
    for rule in rules_for(voyage, exchange):
        offers = rule.applied(*offers)
        if not any((market := OrderBook(*offers)).bids()):
            return rule.blame

    first_boxes = {
        (boxes.sizes[-1], supply.price, supply.scu, demand.scu)
        for supply, demand in market.bids()
        if (boxes := accepted_by(supply.sizes, demand.sizes, limits.sizes))
    }
    if not first_boxes:
        parties = "seller, buyer and ship all" if limits.sizes else "seller and buyer both"
        return f"No profitable good here comes in a box size that the {parties} accept."
    on_offer = [
        (size, price)
        for size, price, *caps in first_boxes
        if all(cap is None or cap >= size for cap in caps)
    ]
    if not on_offer:
        return "No profitable good here has the stock and the demand to fill one box."
    if costs := [size * price for size, price in on_offer if size <= limits.hold]:
        cheapest = from_parts(min(costs))
        return f"The budget is too small: the cheapest profitable box here costs {cheapest:,}."
    return f"The hold is too small: the smallest profitable box here is {min(on_offer)[0]} SCU."

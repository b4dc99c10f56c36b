"""What do I haul?"""

from collections.abc import Iterator
from datetime import datetime
from decimal import Decimal
from functools import cache
from math import inf
from typing import cast

from typing_extensions import TypedDict

from catalog.queries.atlas import LocationNode
from catalog.queries.offers import Basis, age_in_days
from planner.fields import AmountField, ChoiceField
from planner.hauling import (
    HandlingLine,
    HaulQuestion,
    HaulTerms,
    budget_field,
    handling_line,
    hold_field,
    illegal_field,
    marks_of,
    minutes_of,
    per_hour,
    position_of,
    timing_terms,
)
from planner.market import Haulage, OfferFilter, why_no_trade
from planner.question import location_field, place_field, top_field
from planner.solver.hourly_trades import best_hourly_trades
from planner.solver.routes import Way
from planner.solver.timing import Clock
from planner.solver.trades import Ranking, Spread, Trade, best_trades
from planner.solver.units import from_parts, to_parts
from planner.travel import Length, Number, length_of
from planner.wording import (
    boxes,
    cautions,
    distance,
    duration,
    figure,
    good_name,
    handled,
    indented_table,
    keeping_to,
    placed,
    volume,
)

INEXACT = (
    "These goods are so alike that the search reached its limit of work. Each load is the best "
    "found, beside the most that any load could earn, and a close trade may be missing."
)
NONE_PAYS = "No profitable trade here has a known way, and pays for its own loading."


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
    demand_basis: Basis
    illegal: bool
    buy_reported_at: datetime | None
    sell_reported_at: datetime | None


class MinuteParts(TypedDict):
    approach: float  # The empty flight to the seller, with its jumps.
    flight: float
    jumps: float
    stops: float
    loading: float
    unloading: float


TerminalPair = TypedDict("TerminalPair", {"from": int, "to": int})  # "from" is a keyword.


class PlannedTrade(TerminalPair, Length):
    from_name: str
    to_name: str
    from_system: str | None
    to_system: str | None
    from_pads: list[str]  # Empty is unknown.
    to_pads: list[str]
    scu: int
    cost: Number
    profit: Number
    profit_at_most: Number
    profit_per_gm: float | None
    fees: Number
    net_profit: Number
    # These three are None if no way is known.
    minutes: float | None
    minutes_parts: MinuteParts | None
    net_per_hour: int | None
    loading: HandlingLine
    unloading: HandlingLine
    price_age_days: float | None
    marks: list[str]
    cargo: list[CargoLine]


class TradePlan(HaulTerms):
    trades: list[PlannedTrade]
    exact: bool
    rank: str
    origin: str | None
    destination: str | None
    stop_gm: Number


class TradeQuestion(HaulQuestion):
    name, title, icon = "trade", "Plan a trade", "local_shipping"
    purpose = "The mixed loads that earn the most, for a ship or a hold, and a budget."
    answer_type = TradePlan
    field_order = ["at", "ship", "scu", "budget", "origin", "destination", "rank"]
    usual = 7

    at = place_field(
        label="I am at",
        hint="Wherever the seller is",
        help_text="where you are, to count the flight to the seller",
    )
    scu = hold_field()
    budget = budget_field()
    origin = location_field(
        label="Buy in", hint="Anywhere", help_text="buy at this terminal, or in this place"
    )
    destination = location_field(label="Sell in", hint="Anywhere", help_text="sell there")
    rank = ChoiceField(
        {"per-hour": "Profit per hour", "profit": "Profit", "per-gm": "Profit per Gm"},
        initial="per-hour",
        label="Rank by",
        help_text="per-hour, profit or per-gm",
    )
    stop_gm = AmountField(
        least=Decimal("0.01"),
        most=1_000_000,
        units=["gm"],
        initial=5,
        label="A stop costs (Gm)",
        help_text="what each of the two stops adds to the distance, for profit per Gm",
    )
    illegal = illegal_field()
    top = top_field()

    def clean(self) -> None:
        super().clean()
        self.check_size("origin", "Say where to buy or to sell.")

    @property
    def offer_filter(self) -> OfferFilter:
        ends = {name: self.cleaned_data[name] for name in ("origin", "destination")}
        return super().offer_filter._replace(**ends)

    @property
    def start(self) -> LocationNode | None:
        return position_of(self.cleaned_data["at"]) if self.cleaned_data["at"] else None

    @property
    def stop_cost(self) -> int:
        """Of both stops, as a distance."""
        return 2 * to_parts(self.cleaned_data["stop_gm"])

    def answer(self) -> TradePlan:
        given, clock = self.cleaned_data, self.clock_for()
        trades, is_exact = self.ranking(clock)
        note = None if is_exact else INEXACT
        if not trades:
            note = why_no_trade(self.offer_filter, self.haulage, self.limits) or NONE_PAYS
        return {
            "trades": [self.described(trade, clock) for trade in trades],
            "exact": is_exact,
            **self.terms(note),
            "rank": given["rank"],
            "origin": given["origin"].name if given["origin"] else None,
            "destination": given["destination"].name if given["destination"] else None,
            "stop_gm": from_parts(self.stop_cost // 2),
        }

    def ranking(self, clock: Clock) -> Ranking:
        rank, top = self.cleaned_data["rank"], int(self.cleaned_data["top"])
        market, start = self.haulage.order_book(self.offers), self.start
        if rank == "per-hour":
            return best_hourly_trades(market, self.limits, clock, top=top, at=start)

        @cache
        def between(first: LocationNode, last: LocationNode) -> int | None:
            ways = self.ways(first, last)
            return sum(way.estimate for way in ways if way) if all(ways) else None

        def estimate(seller: int, buyer: int) -> int | None:
            return between(clock.position(seller), clock.position(buyer))

        def is_linked(seller: int, buyer: int) -> bool:
            """A pair with no known way is still listed, unless the way was asked about."""
            is_asked = start or self.navigator.avoid
            return not is_asked or estimate(seller, buyer) is not None

        stops = self.stop_cost if rank == "per-gm" else None
        return best_trades(market, self.limits, estimate, top=top, stops=stops, is_linked=is_linked)

    def ways(self, seller: LocationNode, buyer: LocationNode) -> list[Way | None]:
        """With the load, and then the empty flight before it, if there is one."""
        ends = [(seller, buyer), (self.start, seller)] if self.start else [(seller, buyer)]
        return [self.navigator.way(start, end) for start, end in ends]

    def described(self, trade: Trade, clock: Clock) -> PlannedTrade:
        haulage, pile = self.haulage, trade.pile
        supply = [haulage.offer_behind(spread.supply, "buy") for spread, _ in trade.cargo]
        demand = [haulage.offer_behind(spread.demand, "sell") for spread, _ in trade.cargo]
        seller, buyer = supply[0].terminal, demand[0].terminal
        ways, days = self.ways(seller, buyer), age_in_days(supply + demand)
        lengths = [way.distance for way in ways if way and way.distance is not None]
        is_measured = len(lengths) == len(ways)
        per_gm = round(trade.profit / (sum(lengths) + self.stop_cost), 2)

        on, off = clock.handling(trade.seller, pile), clock.handling(trade.buyer, pile)
        loading, unloading = (handling_line(each, int(pile.boxes), clock) for each in (on, off))
        net = trade.profit - on.fee - off.fee
        time = clock.trip(self.start, trade.seller, trade.buyer, pile)
        is_timed = sum(time) < inf
        parts = {part: minutes_of(seconds) for part, seconds in time._asdict().items()}
        is_estimated = is_timed and not is_measured
        marks = marks_of(
            [loading, unloading], [seller, buyer], demand, is_estimated=is_estimated, age=days
        )
        if trade.cost + on.fee > self.limits.budget:  # Only a ranking by the hour sees to that.
            marks.append("fee over budget")
        return {
            "from": seller.uex_id,
            "to": buyer.uex_id,
            "from_name": seller.name,
            "to_name": buyer.name,
            "from_system": seller.system.name if seller.system else None,
            "to_system": buyer.system.name if buyer.system else None,
            "from_pads": list(seller.pads),
            "to_pads": list(buyer.pads),
            "scu": sum(scu for _, scu in trade.cargo),
            "cost": from_parts(trade.cost),
            "profit": from_parts(trade.profit),
            "profit_at_most": from_parts(trade.bound),
            **length_of(ways[0]),
            "profit_per_gm": per_gm if is_measured else None,
            "fees": from_parts(on.fee + off.fee),
            "net_profit": from_parts(net),
            "minutes": minutes_of(sum(time)) if is_timed else None,
            "minutes_parts": cast(MinuteParts, parts) if is_timed else None,
            "net_per_hour": per_hour(net, sum(time)) if is_timed else None,
            "loading": loading,
            "unloading": unloading,
            "price_age_days": days,
            "marks": marks,
            "cargo": [cargo_line(spread, scu, haulage) for spread, scu in trade.cargo],
        }

    def lines(self, answer: TradePlan) -> Iterator[str]:
        yield trade_terms(answer)
        yield timing_terms(answer)
        for place, trade in enumerate(answer["trades"], 1):
            seller = placed(trade["from_name"], trade["from_system"])
            yield ""
            yield f"{f'{place}.':<3} {seller} → {placed(trade['to_name'], trade['to_system'])}"
            yield f"    {summary_of(trade)}"
            yield f"    {time_spent(trade)}"
            yield f"    {cautions(trade)}"
            rows = [
                [
                    good_name(line),
                    figure(line["scu"]),
                    boxes(line["boxes"]),
                    *map(figure, (line["buy_price"], line["sell_price"], line["profit"])),
                    figure(line["stock"]),
                    volume(line["demand"], line["demand_basis"]),
                ]
                for line in trade["cargo"]
            ]
            headers = ["commodity", ">SCU", "boxes", ">buy", ">sell", ">profit", ">stock", ">room"]
            yield from indented_table(headers, rows)


def cargo_line(spread: Spread, scu: int, haulage: Haulage) -> CargoLine:
    supply, demand, good = spread
    buyer = haulage.offer_behind(demand, "sell")
    return {
        "commodity": supply.commodity,
        "name": buyer.good.name,
        "scu": scu,
        "boxes": dict(good.boxes.pack(scu)),
        "buy_price": from_parts(supply.price),
        "sell_price": from_parts(demand.price),
        "cost": from_parts(good.price * scu),
        "profit": from_parts(good.margin * scu),
        "stock": supply.scu,
        "demand": demand.scu,
        "demand_known": buyer.is_scu_known,
        "demand_basis": buyer.basis,
        "illegal": buyer.good.id in haulage.illegal,
        "buy_reported_at": supply.reported_at,
        "sell_reported_at": demand.reported_at,
    }


def trade_terms(plan: TradePlan) -> str:
    """The question as it was understood."""
    parts = [plan["ship"], f"{plan['hold']:,} SCU", f"budget {figure(plan['budget'])}"]
    parts += [plan["at"] and f"starting at {plan['at']}"]
    parts += [plan["origin"] and f"from {plan['origin']}"]
    parts += [plan["destination"] and f"to {plan['destination']}"]
    is_per_gm = plan["rank"] == "per-gm" and plan["trades"]
    stops = f" Profit per Gm counts each of the two stops as {figure(plan['stop_gm'])} Gm."
    return f"{', '.join(filter(None, parts))}{keeping_to(plan)}.{stops if is_per_gm else ''}"


def trip(trade: PlannedTrade) -> str:
    if (per_gm := trade["profit_per_gm"]) is not None:
        return f"{distance(trade)}, {per_gm:,.0f} per Gm"
    return distance(trade) if trade["estimated_gm"] else "distance unknown"


def time_spent(trade: PlannedTrade) -> str:
    handling = [handled("load", trade["loading"]), handled("unload", trade["unloading"])]
    if (parts := trade["minutes_parts"]) is None:
        return " · ".join(filter(None, ["no known way", *handling]))
    minutes = {
        "to the seller": parts["approach"],
        "flying": parts["flight"] + parts["jumps"],
        "at stops": parts["stops"],
    }
    spent = [f"{duration(time)} {what}" for what, time in minutes.items() if time]
    return " · ".join(filter(None, spent + handling))


def summary_of(trade: PlannedTrade) -> str:
    parts = []
    if trade["minutes"] is not None:
        parts += [f"{trade['net_per_hour']:,} an hour", duration(trade["minutes"])]
    parts.append(f"profit {figure(trade['profit'])}")
    if trade["profit_at_most"] != trade["profit"]:
        parts[-1] += f" (unproven: at most {figure(trade['profit_at_most'])})"
    if trade["fees"]:
        parts[-1] += f" ({figure(trade['net_profit'])} after fees)"
    return " · ".join([*parts, f"cost {figure(trade['cost'])}", trip(trade)])

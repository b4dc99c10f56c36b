"""What do I haul?"""

from collections.abc import Iterator
from datetime import datetime
from decimal import Decimal
from functools import cached_property

from django.core.exceptions import ValidationError
from typing_extensions import TypedDict

from catalog.models import CommodityPrice, Vehicle
from catalog.queries.atlas import atlas
from catalog.queries.offers import Basis, age_in_days
from catalog.queries.ships import has_ore_hold, why_no_haul
from planner.fields import AmountField, ChoiceField, NameField, SwitchField
from planner.market import Haulage, OfferFilter, count_matches, current_haulage
from planner.question import Question, location_field, max_age_field, top_field
from planner.solver.boxes import accepted_by
from planner.solver.trades import Limits, Spread, Trade, best_trades
from planner.solver.units import from_parts, to_parts
from planner.travel import Length, Navigator, Number, length_of
from planner.wording import age, boxes, distance, figure, indented_table, placed, volume

LARGEST_HOLD, LARGEST_BUDGET, MOST_MATCHES = 1_000_000, 10**12, 150_000
INEXACT = (
    "These goods are so alike that the search reached its limit of work. Each load is the best "
    "found, beside the most that any load could earn, and a close trade may be missing."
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
    demand_basis: Basis
    illegal: bool
    buy_reported_at: datetime | None
    sell_reported_at: datetime | None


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
    price_age_days: float | None
    cargo: list[CargoLine]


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


class TradeQuestion(Question):
    name, title, icon = "trade", "Plan a trade", "local_shipping"
    purpose = "The most profitable mixed loads, for a ship or a hold, and a budget."
    answer_type, needs = TradePlan, (CommodityPrice,)

    ship = NameField(
        [Vehicle],
        "ship",
        help_text="sets the hold, box sizes, pad size and need for a loading dock",
    )
    scu = AmountField(
        most=LARGEST_HOLD,
        units=["scu"],
        label="Hold (SCU)",
        help_text="a hold with no ship, or the room that is left in the ship",
    )
    budget = AmountField(
        most=LARGEST_BUDGET,
        units=["auec", "uec", "credits"],
        required=True,
        help_text="such as 250000, 250,000 or 250k",
    )
    origin = location_field(label="Buy in", help_text="buy at this terminal, or in this place")
    destination = location_field(label="Sell in", help_text="sell there")
    rank = ChoiceField(
        {"profit": "Profit", "per-gm": "Profit per Gm"},
        initial="profit",
        label="Rank by",
        help_text="profit or per-gm",
    )
    stop_gm = AmountField(
        least=Decimal("0.01"),
        most=1_000_000,
        units=["gm"],
        initial=5,
        label="A stop costs (Gm)",
        help_text="what each of the two stops adds to the distance, for profit per Gm",
    )
    max_age = max_age_field()
    top = top_field()
    illegal = SwitchField(label="Illegal goods", help_text="carry illegal goods too")
    known_demand = SwitchField(
        label="Known demand only", help_text="sell only where the room was reported"
    )

    def clean_ship(self) -> Vehicle | None:
        named = self.cleaned_data["ship"]
        ship = Vehicle.objects.get(pk=named.id) if named else None
        if ship and ship.scu > LARGEST_HOLD:
            raise ValidationError(f"The {ship}'s hold is over the limit of {LARGEST_HOLD:,} SCU.")
        return ship

    def clean(self) -> None:
        given = self.cleaned_data
        if given.keys() >= {"ship", "scu"}:
            self.check_hold(given["ship"], given["scu"])
        is_large = not self.errors and self.haulage.matches > MOST_MATCHES
        if is_large and count_matches(self.offer_filter.offers(self.haulage)) > MOST_MATCHES:
            self.add_error(
                "origin",
                f"This market has over {MOST_MATCHES:,} profitable matches of a seller, a buyer "
                "and a good, which is the limit. Say where to buy or to sell.",
            )

    def check_hold(self, ship: Vehicle | None, scu: Decimal | None) -> None:
        if ship is None:
            if scu is None:
                self.add_error("ship", "Give a ship, or a hold in SCU.")
        elif fault := why_no_haul(ship, is_hold_given=scu is not None):
            self.add_error("ship", fault)
        elif scu and scu > ship.scu and not has_ore_hold(ship):
            self.add_error("scu", f"The {ship} holds only {figure(float(ship.scu))} SCU.")

    @cached_property
    def haulage(self) -> Haulage:
        return current_haulage()

    @property
    def offer_filter(self) -> OfferFilter:
        return OfferFilter(**{name: self.cleaned_data[name] for name in OfferFilter._fields})

    def answer(self) -> TradePlan:
        given, haulage, navigator = self.cleaned_data, self.haulage, Navigator()
        ship, terminals = given["ship"], atlas().by_kind["terminal"]
        hold = int(ship.scu if given["scu"] is None else given["scu"])
        limits = Limits(
            hold, to_parts(given["budget"]), tuple(ship.container_sizes) if ship else ()
        )
        stops = 2 * to_parts(given["stop_gm"])

        def estimate(seller: int, buyer: int) -> int | None:
            way = navigator.way(terminals[seller], terminals[buyer])
            return way.estimate if way else None

        trades, is_exact = best_trades(
            haulage.order_book(self.offer_filter.offers(haulage)),
            limits,
            estimate,
            top=int(given["top"]),
            stops=stops if given["rank"] == "per-gm" else None,
        )
        note = None if is_exact else INEXACT
        return {
            "trades": [described(trade, haulage, navigator, stops) for trade in trades],
            "exact": is_exact,
            "note": note if trades else why_no_trade(self.offer_filter, haulage, limits),
            "ship": ship.name if ship else None,
            "hold": hold,
            "budget": from_parts(limits.budget),
            "origin": given["origin"].name if given["origin"] else None,
            "destination": given["destination"].name if given["destination"] else None,
            "stop_gm": from_parts(stops // 2),
        }

    def lines(self, answer: TradePlan) -> Iterator[str]:
        yield trade_terms(answer)
        for place, trade in enumerate(answer["trades"], 1):
            seller = placed(trade["from_name"], trade["from_system"])
            yield ""
            yield f"{f'{place}.':<3} {seller} → {placed(trade['to_name'], trade['to_system'])}"
            yield f"    {summary_of(trade)}"
            rows = [
                [
                    f"{line['name']} (illegal)" if line["illegal"] else line["name"],
                    figure(line["scu"]),
                    boxes(line["boxes"]),
                    *map(figure, (line["buy_price"], line["sell_price"], line["profit"])),
                    volume(line["demand"], line["demand_basis"]),
                ]
                for line in trade["cargo"]
            ]
            headers = ["commodity", ">SCU", "boxes", ">buy", ">sell", ">profit", ">room"]
            yield from indented_table(headers, rows)


def described(trade: Trade, haulage: Haulage, navigator: Navigator, stops: int) -> PlannedTrade:
    supply = [haulage.offer_behind(spread.supply, "buy") for spread, _ in trade.cargo]
    demand = [haulage.offer_behind(spread.demand, "sell") for spread, _ in trade.cargo]
    terminals = atlas().by_kind["terminal"]
    seller, buyer = terminals[trade.seller], terminals[trade.buyer]
    way = navigator.way(seller, buyer)
    gm = way.distance if way else None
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
        **length_of(way),
        "profit_per_gm": None if gm is None else round(trade.profit / (gm + stops), 2),
        "price_age_days": age_in_days(supply + demand),
        "cargo": [cargo_line(spread, scu, haulage) for spread, scu in trade.cargo],
    }


def cargo_line(spread: Spread, scu: int, haulage: Haulage) -> CargoLine:
    supply, demand, good = spread
    buyer = haulage.offer_behind(demand, "sell")
    return {
        "commodity": supply.commodity,
        "name": buyer.good.name,
        "scu": scu,
        "boxes": good.boxes.pack(scu),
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


def why_no_trade(wanted: OfferFilter, haulage: Haulage, limits: Limits) -> str:
    """Applies the limits one by one, and names the one that leaves no trade."""
    offers = haulage.offers
    if not offers:
        return "There are no commodity prices yet. Sync them first."
    if not any(haulage.order_book(offers).bids()):
        return "Nothing sells for more than it costs."
    for restriction in wanted.restrictions(haulage):
        offers = list(filter(restriction.allows, offers))
        if not any(haulage.order_book(offers).bids()):
            return restriction.blame

    first_boxes = {
        (boxes.sizes[-1], supply.price, supply.scu, demand.scu)
        for supply, demand in haulage.order_book(offers).bids()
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


def trade_terms(plan: TradePlan) -> str:
    """The question as it was understood."""
    parts = [plan["ship"], f"{plan['hold']:,} SCU", f"budget {figure(plan['budget'])}"]
    parts += [plan["origin"] and f"from {plan['origin']}"]
    parts += [plan["destination"] and f"to {plan['destination']}"]
    stops = f" Profit per Gm counts each of the two stops as {figure(plan['stop_gm'])} Gm."
    return f"{', '.join(filter(None, parts))}.{stops if plan['trades'] else ''}"


def trip(trade: PlannedTrade) -> str:
    if (per_gm := trade["profit_per_gm"]) is not None:
        return f"{distance(trade)}, {per_gm:,.0f} per Gm"
    return distance(trade) if trade["estimated_gm"] else "distance unknown"


def summary_of(trade: PlannedTrade) -> str:
    profit = f"profit {figure(trade['profit'])}"
    if trade["profit_at_most"] != trade["profit"]:
        profit += f" (unproven: at most {figure(trade['profit_at_most'])})"
    parts = [profit, f"cost {figure(trade['cost'])}", trip(trade)]
    parts.append(f"prices {age(trade['price_age_days'])}")
    if not (trade["from_pads"] and trade["to_pads"]):
        parts.append("pads unknown")
    return " · ".join(parts)

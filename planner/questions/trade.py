"""The trade question: which load earns the most between one seller and one buyer?"""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from planner.fields import AmountField, ChoiceField
from planner.hauling import Haul
from planner.itinerary_text import itinerary_lines
from planner.question import location_field, top_field
from planner.questions.options import (
    HaulQuestion,
    at_field,
    budget_field,
    hold_field,
    illegal_field,
    only_field,
    reserve_field,
)
from planner.reasons import why_no_trade
from planner.solver.ranking import ByProfit, ByRate, TradeRanking
from planner.solver.units import Number, from_parts, to_parts
from planner.terms import HaulTerms, haul_terms, ship_and_budget_phrases, timing_terms
from planner.trades import PlannedTrade, planned_trade
from planner.wording import figure, keeping_to

INEXACT = (
    "These goods are so alike that the search reached its limit of work. Each load is the best "
    "that was found, and says the most that any load could earn. A close trade may be missing."
)
NO_WAY = "No known way links a seller here to a buyer who pays more."


class TradePlan(HaulTerms):
    trades: list[PlannedTrade]
    exact: bool
    rank: str
    origin: str | None
    destination: str | None
    stop_gm: Number


class TradeQuestion(HaulQuestion):
    name, title, icon = "trade", "Plan a trade", "local_shipping"
    purpose = "Find the load to buy at one terminal and sell at another that earns the most."
    answer_type, results = TradePlan, "trades"
    field_order = ["at", "ship", "scu", "budget", "origin", "destination", "rank"]
    field_order += ["reserve", "only"]
    usual = 7

    at = at_field(
        required=False,
        hint="Wherever the seller is",
        help_text="Where you are, so that the flight to the seller is counted.",
    )
    scu = hold_field()
    budget = budget_field()
    origin = location_field(
        label="Buy in",
        hint="Anywhere",
        help_text="Buy at this terminal, or anywhere in this place.",
    )
    destination = location_field(
        label="Sell in",
        hint="Anywhere",
        help_text="Sell at this terminal, or anywhere in this place.",
    )
    rank = ChoiceField(
        {"per-hour": "Profit per hour", "profit": "Profit", "per-gm": "Profit per Gm"},
        initial="per-hour",
        label="Rank by",
        help_text="Rank trades by profit for the time taken (per-hour), by profit alone (profit) "
        "or by profit for the distance flown (per-gm).",
    )
    stop_gm = AmountField(
        least=Decimal("0.01"),
        most=1_000_000,
        units=["gm"],
        initial=5,
        label="Gm per stop",
        help_text="In the profit per Gm, each of the two stops counts as this distance.",
    )
    reserve = reserve_field()
    only = only_field()
    illegal = illegal_field()
    top = top_field()

    def clean(self) -> None:
        super().clean()
        self.check_size("origin", "Say where to buy or to sell.")

    def haul(self) -> Haul:
        given = self.cleaned_data
        return replace(super().haul(), buy_in=given["origin"], sell_in=given["destination"])

    def aim(self) -> ByProfit | ByRate:
        given, clock = self.cleaned_data, self.market.clock()
        if given["rank"] == "per-hour":
            return ByRate(clock)
        stop_cost = 2 * to_parts(given["stop_gm"]) if given["rank"] == "per-gm" else None
        # A pair with no known way is still listed, unless the way was asked about.
        return ByProfit(
            clock, stop_cost, needs_way=bool(given["at"] or self.stop_limits.navigator.avoid)
        )

    def work_out(self) -> TradePlan:
        given, market = self.cleaned_data, self.market
        stop_cost = to_parts(given["stop_gm"])
        ranking = TradeRanking(market.book, market.ship, self.aim())
        trades, is_exact = ranking.best(int(given["top"]))
        note = (None if is_exact else INEXACT) if trades else why_no_trade(market) or NO_WAY
        return {
            "trades": [planned_trade(trade, market, 2 * stop_cost) for trade in trades],
            "exact": is_exact,
            **haul_terms(market, note),
            "rank": given["rank"],
            "origin": given["origin"].name if given["origin"] else None,
            "destination": given["destination"].name if given["destination"] else None,
            "stop_gm": from_parts(stop_cost),
        }

    def lines(self, answer: TradePlan) -> Iterator[str]:
        yield trade_terms(answer)
        yield timing_terms(answer)
        for place, trade in enumerate(answer["trades"], 1):
            yield from itinerary_lines(f"{place}.", trade)


def trade_terms(plan: TradePlan) -> str:
    """Return the question as it was understood."""
    parts = ship_and_budget_phrases(plan)
    parts += [plan["at"] and f"starting at {plan['at']}"]
    parts += [plan["origin"] and f"from {plan['origin']}"]
    parts += [plan["destination"] and f"to {plan['destination']}"]
    is_per_gm = plan["rank"] == "per-gm" and plan["trades"]
    stops = f" Profit per Gm counts each of the two stops as {figure(plan['stop_gm'])} Gm."
    return f"{', '.join(filter(None, parts))}{keeping_to(plan)}.{stops if is_per_gm else ''}"

"""Where do I buy this list?"""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any, Self

from django.db.models import Model

from catalog.models import ItemPrice, Vehicle
from catalog.queries.offers import MARKETS
from catalog.queries.ships import has_ore_hold
from planner.fields import ChoiceField, NameField
from planner.fields.list_reader import joined
from planner.fields.shopping_list import MOST_GOODS, ShoppingListField
from planner.hauling import Haul
from planner.question import Answer, answer_with
from planner.questions.options import HaulQuestion, at_field, avoid_places_field
from planner.reservations import Asker, Claimed
from planner.shopping import ListedGood, MissingGood, Shopping, listed
from planner.shopping_trip import ShoppingTrip, planned_trip, so_many, trip_lines
from planner.solver.shopping.purchases import Rank
from planner.terms import TimingTerms, remarks_on, timing_figures, timing_terms
from planner.wording import counted, keeping_to

RANKS = {"time": "Quickest tour", "stops": "Fewest terminals", "price": "Lowest bill"}


class ShoppingPlan(Answer):
    at: str
    ship: str | None
    rank: Rank
    goods: list[ListedGood]
    avoid: list[str]
    only: list[str]
    timing: TimingTerms
    plans: list[ShoppingTrip]  # The best by the rank, or none if nothing can be bought.
    missing: list[MissingGood]
    claimed: list[Claimed]


class ShopQuestion(HaulQuestion):
    name, title, icon = "shop", "Buy a list", "shopping_cart"
    purpose = "Find where to buy a list of items, ships and cargo, quickly or cheaply."
    answer_type, results, positional = ShoppingPlan, "plans", ("goods",)
    needs = (ItemPrice,)
    field_order = ["goods", "at", "rank", "ship", "avoid"]
    usual = 3

    goods = ShoppingListField(
        required=True,
        label="Shopping list",
        hint="One good on each line, such as\n2x Medpen\nGold=20",
        help_text=f"Up to {MOST_GOODS} items, ships or commodities, such as Medpen or Gold=20.",
    )
    at = at_field()
    rank = ChoiceField(
        RANKS,
        initial="time",
        label="Look for",
        help_text="Look for the quickest tour (time), the fewest terminals (stops) "
        "or the lowest bill (price).",
    )
    ship = NameField(
        [Vehicle],
        "ship",
        help_text="Your ship, which sets the speed, the box sizes and where you can land.",
    )
    known_demand = None  # type: ignore[assignment]  # This drops the field, as nothing is sold.
    avoid = avoid_places_field()

    @classmethod
    def asked(cls, given: Mapping[str, Any], asker: Asker = None) -> Self:
        if isinstance(goods := given.get("goods"), list):
            given = {**given, "goods": joined(goods)}
        return super().asked(given, asker)

    def in_brief(self) -> str:
        # The list is long and the answer repeats it, so it goes last.
        goods, *others = super().in_brief().split(" · ")
        return " · ".join([*others, goods])

    def tables(self) -> list[type[Model]]:
        lines = self.cleaned_data["goods"] if self.is_bound and not self["goods"].errors else ()
        kinds = {line.good.kind for line in lines}
        prices = (next(m.model for m in MARKETS if m.goods == kind) for kind in sorted(kinds))
        return list(dict.fromkeys([*self.needs, *prices]))

    def haul(self, **more: Any) -> Haul:
        given, ship = self.cleaned_data, self.cleaned_data["ship"]
        return Haul(
            hold=0 if not ship or has_ore_hold(ship) else int(ship.scu),
            vehicle=ship,
            at=given["at"],
            stops=self.stop_limits,
            timing=self.timing_for(ship),
            max_age=given["max_age"],
        )

    def work_out(self) -> ShoppingPlan:
        # Only this needs NumPy, which every command would otherwise wait for.
        from planner.solver.shopping.search import best_trip

        given, ship = self.cleaned_data, self.cleaned_data["ship"]
        shopping = Shopping(given["goods"], self.market)
        trip, is_exact = best_trip(shopping.problem(given["rank"]))
        plans = [planned_trip(trip, shopping, is_exact=is_exact)] if trip else []
        return {
            "at": given["at"].name,
            "ship": ship.name if ship else None,
            "rank": given["rank"],
            "goods": [listed(*line) for line in shopping.lines],
            "avoid": [each.name for each in given["avoid"]],
            "only": list(self.stop_limits.only),
            "timing": timing_figures(self.market.haul.timing),
            "plans": plans,
            "missing": list(shopping.missing()),
            "claimed": self.market.reserved.described(shopping.listings),
            **answer_with(*notes_on(plans[0] if plans else None, shopping, given["rank"])),
        }

    def lines(self, answer: ShoppingPlan) -> Iterator[str]:
        yield shopping_terms(answer)
        yield timing_terms(answer)
        for trip in answer["plans"]:
            yield from trip_lines(trip)
        if answer["missing"]:
            yield from ("", "Not bought:")
            yield from (f"    {so_many(each)}. {each['reason']}" for each in answer["missing"])


def notes_on(trip: ShoppingTrip | None, shopping: Shopping, rank: Rank) -> Iterator[str]:
    """Yield whatever a shopper should know beyond the trip and what is missing."""
    yield from remarks_on(shopping.market.haul)
    if not trip:
        no_way = "No known way links all the sellers."
        yield no_way if shopping.buyable else "Nothing on this list can be bought."
        return
    if not trip["exact"]:
        yield (
            f"This is the best plan that was found, but it is not proven to be the "
            f"{RANKS[rank].lower()}: the list has too many ways to buy it."
        )
    cargo = Counter[int]()
    for line in (line for stop in trip["stops"] for line in stop["buy"] if line["boxes"]):
        cargo[line["uex_id"]] += line["quantity"]
    for good, quantity in shopping.lines:
        if good.kind == "commodity" and cargo[good.uex_id] > quantity:
            yield f"{good.name} is rounded up to {cargo[good.uex_id]:,} SCU, to make whole boxes."
    if (haul := shopping.market.haul).vehicle and cargo.total() > haul.hold:
        yield f"This buys {cargo.total():,} SCU, but the {haul.vehicle} holds {haul.hold:,}."


def shopping_terms(plan: ShoppingPlan) -> str:
    """Return the question as it was understood."""
    ship = f" by {plan['ship']}" if plan["ship"] else ""
    goods = counted(len(plan["goods"]), "good")
    return f"{RANKS[plan['rank']]} for {goods}, from {plan['at']}{ship}{keeping_to(plan)}."

"""The shop question: where is a list of goods best bought?"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, Self

from django.db.models import Model

from catalog.models import ItemPrice, Vehicle
from catalog.queries.offers import price_tables
from catalog.queries.ships import has_ore_hold
from planner.fields import ChoiceField, NameField
from planner.fields.list_reader import joined
from planner.fields.shopping_list import MOST_GOODS, ShoppingListField
from planner.hauling import Haul
from planner.questions.options import HaulQuestion, at_field, avoid_places_field
from planner.reservations import Asker
from planner.shopping.answer import RANKS, ShoppingPlan, shopping_plan
from planner.shopping.sellers import Shopping
from planner.shopping.text import shopping_lines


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
        prices = (price_tables(kind)[0] for kind in sorted(kinds))
        return list(dict.fromkeys([*self.needs, *prices]))

    def haul(self) -> Haul:
        haul = super().haul()
        return replace(haul, hold=0) if haul.vehicle and has_ore_hold(haul.vehicle) else haul

    def work_out(self) -> ShoppingPlan:
        # This is imported late, so that other commands do not wait for NumPy.
        from planner.solver.shopping.search import best_trip

        rank = self.cleaned_data["rank"]
        shopping = Shopping(self.cleaned_data["goods"], self.market)
        trip, is_exact = best_trip(shopping.problem(rank))
        return shopping_plan(shopping, rank, trip, is_exact=is_exact)

    def lines(self, answer: ShoppingPlan) -> Iterator[str]:
        return shopping_lines(answer)

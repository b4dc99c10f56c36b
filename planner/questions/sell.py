"""The sell question: where does the cargo aboard fetch the most?"""

from collections.abc import Iterator

from planner.hauling import Schedule
from planner.itinerary import PlannedItinerary, planned
from planner.itinerary_text import goods_list, itinerary_lines
from planner.questions.options import (
    HaulQuestion,
    at_field,
    cargo_field,
    minutes_field,
    stops_field,
)
from planner.solver.sessions.sales import best_sales
from planner.terms import CargoTerms, cargo_terms, timing_terms
from planner.wording import duration, keeping_to

SPLIT_LEADS_FROM = 1.05  # Times the takings of the best single stop.


class SalePlan(CargoTerms):
    single: PlannedItinerary | None
    quick: PlannedItinerary | None  # Only if it is quicker than `single`, and earns more an hour.
    split: PlannedItinerary | None  # Only if it fetches more than `single`.


class SellQuestion(HaulQuestion):
    name, title, icon = "sell", "Sell my cargo", "sell"
    purpose = "Find where to sell your cargo, salvage, loot or ore, at one stop or at several."
    answer_type, results, positional = SalePlan, "single", ("cargo",)
    field_order = ["at", "cargo", "ship", "minutes"]
    usual, may_buy = 3, False

    at = at_field()
    cargo = cargo_field(
        required=True,
        help_text="What you carry, in SCU, such as Gold=20. "
        "Write Gold=20@5,800 to say what you paid for each SCU.",
    )
    minutes = minutes_field()
    stops = stops_field()

    def work_out(self) -> SalePlan:
        market, given = self.market, self.cleaned_data
        schedule = Schedule(float(given["minutes"]), int(given["stops"]))
        sales = best_sales(problem := market.session(schedule))
        single, quick, split = (planned(each, market) if each else None for each in sales)
        terms = cargo_terms(market, schedule, problem, sales.split or sales.single, self.ore_note)
        return {"single": single, "quick": quick, "split": split, **terms}

    def lines(self, answer: SalePlan) -> Iterator[str]:
        yield sale_terms(answer)
        yield timing_terms(answer)
        for heading, sale in sales_in(answer):
            yield from itinerary_lines(f"{heading}:", sale)


def sales_in(plan: SalePlan) -> list[tuple[str, PlannedItinerary]]:
    """Return the sales with their headings. The split leads only if it is worth its stops."""
    single, split = plan["single"], plan["split"]
    sales = [("One stop", single), ("Quick sale", plan["quick"]), ("Split sale", split)]
    if single and split and split["takings"] > single["takings"] * SPLIT_LEADS_FROM:
        sales.insert(0, sales.pop())
    return [(heading, sale) for heading, sale in sales if sale]


def sale_terms(plan: SalePlan) -> str:
    """Return the question as it was understood."""
    ship = f" by {plan['ship']}" if plan["ship"] else ""
    time = f"within {duration(plan['minutes'])} of {plan['at']}"
    return f"Selling {goods_list(plan['cargo'])}, {time}{ship}{keeping_to(plan)}."

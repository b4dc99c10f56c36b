"""Where do I sell what I have?"""

from collections.abc import Iterator

from django.core.exceptions import ValidationError

from catalog.models import Vehicle
from catalog.queries.offers import Offer
from catalog.queries.ships import why_no_haul
from planner.flight_plan import PlannedSession, goods_list, planned_session, session_lines
from planner.hauling import timing_terms
from planner.session import (
    CargoQuestion,
    CargoTerms,
    at_field,
    cargo_field,
    minutes_field,
    stops_field,
)
from planner.solver.sessions.plans import best_sales
from planner.solver.trades import Limits
from planner.wording import duration, keeping_to


class SalePlan(CargoTerms):
    single: PlannedSession | None
    split: PlannedSession | None  # Only if it fetches more.


class SellQuestion(CargoQuestion):
    name, title, icon = "sell", "Sell my cargo", "sell"
    purpose = "The best single stop and the best split, for cargo, salvage, loot or ore."
    answer_type, positional = SalePlan, ("cargo",)
    field_order = ["at", "cargo", "ship", "minutes"]
    usual = 3

    at = at_field()
    cargo = cargo_field(required=True, help_text="what is aboard, such as Gold=20")
    minutes = minutes_field()
    stops = stops_field()

    def clean_ship(self) -> Vehicle | None:
        ship = super().clean_ship()
        if ship and (fault := why_no_haul(ship, is_hold_given=True)):
            raise ValidationError(fault)
        return ship

    @property
    def limits(self) -> Limits:
        return Limits(sum(self.aboard.values()), 0, self.box_sizes)

    def spoken_for(self) -> list[Offer]:
        return self.wanted(super().spoken_for())

    def wanted(self, offers: list[Offer]) -> list[Offer]:
        goods = {good.id for good in self.aboard}
        return [each for each in offers if each.side == "sell" and each.good.id in goods]

    def answer(self) -> SalePlan:
        offers, clock = self.wanted(self.offers), self.clock_for()
        single, split = (
            planned_session(each, self.haulage, clock, self.aboard) if each else None
            for each in best_sales(self.haulage.order_book(offers), clock, self.brief)
        )
        return {"single": single, "split": split, **self.cargo_terms(split or single)}

    def lines(self, answer: SalePlan) -> Iterator[str]:
        yield sale_terms(answer)
        yield timing_terms(answer)
        for heading, session in sales_in(answer):
            yield from session_lines(heading, session)


def sales_in(plan: SalePlan) -> list[tuple[str, PlannedSession]]:
    sales = [("One stop:", plan["single"]), ("Split:", plan["split"])]
    return [(heading, session) for heading, session in sales if session]


def sale_terms(plan: SalePlan) -> str:
    """The question as it was understood."""
    ship = f" by {plan['ship']}" if plan["ship"] else ""
    time = f"within {duration(plan['minutes'])} of {plan['at']}"
    return f"Selling {goods_list(plan['cargo'])}, {time}{ship}{keeping_to(plan)}."

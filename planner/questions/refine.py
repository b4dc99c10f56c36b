"""The refine question: is a load of ore best sold raw or refined, and where?"""

from collections.abc import Iterator

from django.core.exceptions import ValidationError

from catalog.models import CommodityPrice, RawCommodityPrice, RefineryMethod, RefineryYield, Vehicle
from catalog.queries.refineries import Method, methods
from catalog.queries.ships import has_ore_hold, why_no_haul
from planner.fields import NameField
from planner.fields.ores import OreField, as_ore
from planner.hauling import LARGEST_HOLD, Cargo
from planner.question import location_field, top_field
from planner.questions.options import HaulQuestion, at_field
from planner.refining.answer import RefiningPlan, refining_plan
from planner.refining.text import refining_lines
from planner.refining.trips import MOST_ORES_OF_A_METAL, Refining, ores_by_metal
from planner.reservations import reservations_binding


class RefineQuestion(HaulQuestion):
    name, title, icon = "refine", "Refine my ore", "factory"
    purpose = "Find out whether to sell your ore raw, or where to refine it and sell the metal."
    answer_type, results, positional = RefiningPlan, "best", ("cargo",)
    needs = (CommodityPrice, RawCommodityPrice, RefineryYield, RefineryMethod)
    field_order = ["at", "cargo", "ship", "method", "refinery", "hauler", "top"]
    usual, may_buy = 4, False
    is_priced = False  # Whether the cargo was given with what was paid for it.

    at = at_field()
    cargo = OreField(
        most=LARGEST_HOLD,
        required=True,
        label="Ore aboard",
        help_text="The ore that you carry, such as Gold=10.6 in SCU, or Gold=1060cSCU.",
    )
    method = NameField(
        [RefineryMethod],
        "refining method",
        hint="Cheapest with the top yield",
        help_text="The name or code of a refining method. "
        "The default is the cheapest of those that yield the most metal.",
    )
    refinery = location_field(
        label="Refine at",
        hint="Any refinery",
        help_text="Compare only the refineries in this star system or place.",
    )
    hauler = NameField(
        [Vehicle],
        "ship",
        help_text="The ship that collects the metal. "
        "The default is your own ship, or any ship if yours is a mining ship.",
    )
    top = top_field(initial=50, help_text="How many refineries to list.")

    def clean_method(self) -> Method | None:
        if not (chosen := self.cleaned_data["method"]):
            return next((each for each in methods() if each.metal_per_scu), None)
        method = next((each for each in methods() if each.row.id == chosen.id), None)
        if method is None or method.metal_per_scu is None:
            raise ValidationError(f"UEX does not rate the yield of {chosen.name}.")
        return method

    def clean_hauler(self) -> Vehicle | None:
        chosen = self.cleaned_data["hauler"]
        ship = Vehicle.objects.get(pk=chosen.id) if chosen else None
        if ship and (fault := why_no_haul(ship, is_hold_given=True)):
            raise ValidationError(fault)
        if ship and has_ore_hold(ship):
            raise ValidationError(f"The {ship} has an ore hold, which takes no boxes of metal.")
        return ship

    def clean_cargo(self) -> tuple[Cargo, ...]:
        cargo, self.ore_note = as_ore(self.cleaned_data["cargo"])
        self.is_priced = any(each.paid is not None for each in cargo)
        for metal, ores in ores_by_metal(cargo).items():
            if len(ores) > MOST_ORES_OF_A_METAL:
                raise ValidationError(f"Give at most {MOST_ORES_OF_A_METAL} ores of {metal.name}.")
        return tuple(each._replace(paid=None) for each in cargo)

    def work_out(self) -> RefiningPlan:
        given, haul = self.cleaned_data, self.haul()
        ship = haul.vehicle
        hauler = given["hauler"] or (None if ship and has_ore_hold(ship) else ship)
        reserved = reservations_binding(self.asker)
        refining = Refining(haul, reserved, hauler, self.timing_for(hauler), given["refinery"])
        unpaid = "What was paid is the same whichever you choose, so it is left out."
        notes = self.ore_note, unpaid if self.is_priced else None
        return refining_plan(refining, given["method"], int(given["top"]), *notes)

    def lines(self, answer: RefiningPlan) -> Iterator[str]:
        return refining_lines(answer)

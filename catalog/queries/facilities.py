"""The facilities of places: what UEX calls them on a terminal, and what players call them."""

from catalog.models import FACILITIES
from toolkit.matching import NameIndex

# A terminal's flags, and its types, that show its place to have a facility.
TERMINAL_FLAGS = {
    "is_habitation": "has_habitation",
    "is_refinery": "has_refinery",
    "is_cargo_center": "has_cargo_center",
    "is_medical": "has_clinic",
    "is_food": "has_food",
    "is_shop_fps": "has_shops",
    "is_shop_vehicle": "has_shops",
    "is_refuel": "has_refuel",
    "is_repair": "has_repair",
    "has_loading_dock": "has_loading_dock",
    "has_docking_port": "has_docking_port",
    "has_freight_elevator": "has_freight_elevator",
}
# The facility that each column of a place or of a terminal shows.
FACILITY_COLUMNS = {flag: flag for flag in FACILITIES} | TERMINAL_FLAGS
TERMINAL_TYPES = {
    "commodity": "has_trade_terminal",
    "refinery": "has_refinery",
    "fuel": "has_refuel",
    "item": "has_shops",
}
EVERYDAY_NAMES = {
    "has_refuel": ("refuelling", "refueling", "fuel", "gas"),
    "has_repair": ("repairs", "repairing"),
    "has_refinery": ("refineries", "refining", "refine"),
    "has_clinic": ("hospital", "medical", "medbay"),
    "has_habitation": ("habs", "beds"),
    "has_shops": ("shopping", "stores"),
    "has_cargo_center": ("cargo centre", "cargo deck"),
    "has_trade_terminal": ("trading",),
}


def facility_label(flag: str) -> str:
    return flag.removeprefix("has_").replace("_", " ")


FACILITY_NAMES = NameIndex(
    (flag, [facility_label(flag), flag, *EVERYDAY_NAMES.get(flag, ())]) for flag in FACILITIES
)


def facility_named(typed: str) -> str:
    """Return the flag that is meant, or raise a ValueError that lists those that could be."""
    matches = FACILITY_NAMES.matches(typed)
    best = [match.thing for match in matches if match.grade == matches[0].grade]
    if len(best) == 1:
        return best[0]
    listed = ", ".join(sorted(map(facility_label, best or FACILITIES)))
    raise ValueError(f"“{typed}” {'could be any' if best else 'is not one'} of {listed}.")

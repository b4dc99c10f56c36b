from catalog.models import Terminal
from etl.engine.parse import Draft
from etl.engine.results import Code
from etl.engine.step import Step
from etl.engine.tables import Lookup
from etl.steps.cache_times import HALF_DAY
from etl.steps.rules import IN_A_SYSTEM

PLACE_KINDS = Terminal.LocationType.values


def name_the_location(row: Draft, lookup: Lookup) -> None:
    for kind in PLACE_KINDS:
        if uex_id := row.sent.get(f"{kind}_id"):
            row["location_type"], row["location_uex_id"] = kind, uex_id
            return
    if not row["location_type"]:
        problem = "it has no id_space_station, id_outpost, id_city or id_poi"
        row.error(Code.NO_PARENT, problem, "id_space_station")


def take_orbit_of_place(row: Draft, lookup: Lookup) -> None:
    if "orbit_id" not in row.sent:
        for kind in PLACE_KINDS:
            place = row.step.columns_by_key[f"id_{kind}"]
            if row[place.name] and not row["orbit_id"]:
                row["orbit_id"] = lookup.rows(place.target)[row[place.name]]["orbit_id"]


STEPS = [
    Step(
        Terminal,
        "terminals",
        HALF_DAY,
        keys={"terminal_type": "type", "location_type": "", "location_uex_id": ""},
        rules=(name_the_location, take_orbit_of_place, *IN_A_SYSTEM),
    ),
]

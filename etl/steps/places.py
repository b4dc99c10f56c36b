"""Cities, space stations, outposts and points of interest."""

from catalog.models import City, Outpost, Poi, SpaceStation
from etl.engine.parse import Draft
from etl.engine.results import Code
from etl.engine.step import Step
from etl.engine.tables import Lookup
from etl.steps.cache_times import DAY
from etl.steps.rules import IN_A_SYSTEM, skip_if_unknown


def city_needs_ground(row: Draft, lookup: Lookup) -> None:
    if not (row["planet_id"] or row["moon_id"]):
        problem = "it has neither id_planet nor id_moon"
        row.error(Code.NO_PARENT, problem, "id_planet", skip=not row["star_system_id"])


def station_needs_orbit(row: Draft, lookup: Lookup) -> None:
    if not row["orbit_id"]:
        row.error(Code.NO_ORBIT, "it has no id_orbit", "id_orbit", skip=not row["star_system_id"])


def any_parent_will_do(row: Draft, lookup: Lookup) -> None:
    parents = row.step.parents
    unknown = [row.unknown.pop(column.name) for column in parents if column.name in row.unknown]
    if not any(row[column.name] for column in parents):
        given = ", ".join(f"{column.keys[0]} {row.sent[column.name]}" for column in unknown)
        problem = f"none of its parents is known ({given})" if given else "it names no parent"
        row.warn(Code.NO_PARENT, problem, unknown[0].keys[0] if unknown else "id_orbit", skip=True)


def capitalise_pads(row: Draft, lookup: Lookup) -> None:
    row["pad_types"] = list(dict.fromkeys(pad.upper() for pad in row["pad_types"]))


ANY_PLACE = (*IN_A_SYSTEM, capitalise_pads)

STEPS = [
    Step(
        City,
        "cities",
        DAY,
        rules=(skip_if_unknown("planet_id", "moon_id", "orbit_id"), city_needs_ground, *ANY_PLACE),
    ),
    Step(
        SpaceStation,
        "space_stations",
        DAY,
        rules=(skip_if_unknown("orbit_id"), station_needs_orbit, *ANY_PLACE),
    ),
    Step(Outpost, "outposts", DAY, rules=(any_parent_will_do, *ANY_PLACE)),
    Step(Poi, "poi", DAY, rules=(any_parent_will_do, *ANY_PLACE)),
]

"""Star systems, orbits, planets and moons."""

from collections import defaultdict

from catalog.models import Moon, Orbit, Planet, StarSystem
from etl.engine.memo import once
from etl.engine.parse import Draft
from etl.engine.results import Code, quoted
from etl.engine.step import Step
from etl.engine.tables import Lookup, select
from etl.steps.cache_times import DAY
from etl.steps.rules import IN_A_SYSTEM

ORBIT_NAME_KEYS = {"orbit_name": "name_orbit orbit_name"}


@once
def orbits_by_name(lookup: Lookup) -> dict[str, list[tuple[str, str, bool]]]:
    found = defaultdict(list)
    columns = ["name", "id", "star_system_id", "is_planet"]
    for name, orbit_id, system_id, is_planet in select(Orbit.objects.current(), columns):
        found[name.casefold()].append((orbit_id, system_id, is_planet))
    return found


def orbit_named(name: str, row: Draft, lookup: Lookup) -> str | None:
    """Return the id of the only orbit of that name, within the record's system if it gives one."""
    matches = [
        (orbit_id, is_planet)
        for orbit_id, system_id, is_planet in orbits_by_name(lookup)[name.casefold()]
        if "star_system_id" not in row.sent or system_id == row["star_system_id"]
    ]
    if len(matches) > 1:
        matches = [match for match in matches if match[1]]
    return matches[0][0] if len(matches) == 1 else None


def find_orbit(row: Draft, lookup: Lookup, *, last_resort: str | None, lack: str) -> None:
    if "orbit_id" in row.sent or row["orbit_id"]:
        pass  # The engine has looked it up, and warns if that failed.
    elif name := row["orbit_name"]:
        row["orbit_id"] = orbit_named(name, row, lookup)
        if not row["orbit_id"]:
            key = row.step.columns_by_key["orbit_name"].key_in(row.record)
            row.warn(Code.UNKNOWN_REFERENCE, f"{key} {quoted(name)} names no single orbit", key)
    elif last_resort:
        row["orbit_id"] = last_resort
    else:
        row.error(
            Code.NO_ORBIT, f"it has no id_orbit or orbit name, and {lack}", "id_orbit", skip=True
        )
        return

    if not row["orbit_name"]:
        orbit = lookup.rows(Orbit).get(row["orbit_id"])
        row["orbit_name"] = orbit["name"] if orbit else f"Unknown orbit {row.sent['orbit_id']}"


def find_planet_orbit(row: Draft, lookup: Lookup) -> None:
    own = orbit_named(row["name"], row, lookup)
    find_orbit(row, lookup, last_resort=own, lack="no single orbit bears its name")


def find_moon_orbit(row: Draft, lookup: Lookup) -> None:
    planet = lookup.rows(Planet).get(row["parent_planet_id"], {})
    find_orbit(row, lookup, last_resort=planet.get("orbit_id"), lack="no planet with an orbit")


STEPS = [
    Step(StarSystem, "star_systems", DAY),
    Step(Orbit, "orbits", DAY),
    Step(Planet, "planets", DAY, keys=ORBIT_NAME_KEYS, rules=(find_planet_orbit, *IN_A_SYSTEM)),
    Step(
        Moon,
        "moons",
        DAY,
        keys=ORBIT_NAME_KEYS | {"parent_planet": "id_planet"},
        rules=(find_moon_orbit, *IN_A_SYSTEM),
    ),
]

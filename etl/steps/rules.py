"""Rules that several steps share."""

from catalog.models import Orbit, StarSystem
from etl.engine.parse import Draft, RecordRule
from etl.engine.results import Code
from etl.engine.tables import Lookup


def skip_if_unknown(*columns: str) -> RecordRule:
    def rule(row: Draft, lookup: Lookup) -> None:
        for name in columns:
            if name in row.unknown:
                row.warn_of_unknown(row.unknown[name], skip=True)

    return rule


def inherit_star_system(row: Draft, lookup: Lookup) -> None:
    """Give a record that has no key for its system the system of its parents."""
    if "id_star_system" not in row.record:
        for column in row.step.parents:
            if row[column.name] and not row["star_system_id"]:
                parent = lookup.rows(column.target)[row[column.name]]
                row["star_system_id"] = parent["star_system_id"]


def warn_of_orbit_in_other_system(row: Draft, lookup: Lookup) -> None:
    """Warn if a record's orbit is in another system. Either may be right, so both are stored."""
    own, orbit = row["star_system_id"], lookup.rows(Orbit).get(row["orbit_id"])
    if own and orbit and orbit["star_system_id"] not in (None, own):
        theirs = lookup.label(StarSystem, orbit["star_system_id"])
        problem = f"it is in {lookup.label(StarSystem, own)}, but its orbit is in {theirs}"
        row.warn(Code.OTHER_SYSTEM, problem, "id_orbit")


IN_A_SYSTEM = (inherit_star_system, warn_of_orbit_in_other_system)

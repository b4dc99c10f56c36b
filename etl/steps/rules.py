"""Rules that several steps share."""

from etl.engine.parse import Draft, RecordRule
from etl.engine.tables import Lookup


def skip_if_unknown(*columns: str) -> RecordRule:
    def rule(row: Draft, lookup: Lookup) -> None:
        for name in columns:
            if name in row.unknown:
                row.warn_of_unknown(row.unknown[name], skip=True)

    return rule


def inherit_star_system(row: Draft, lookup: Lookup) -> None:
    """A record with no key for its system is in that of its parents."""
    if "id_star_system" not in row.record:
        for column in row.step.parents:
            if row[column.name] and not row["star_system_id"]:
                parent = lookup.rows(column.target)[row[column.name]]
                row["star_system_id"] = parent["star_system_id"]

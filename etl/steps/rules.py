"""Rules that several steps share."""

from etl.engine.known import Known
from etl.engine.rows import Row, Rule


def skip_if_unknown(*columns: str) -> Rule:
    def rule(row: Row, known: Known) -> None:
        for name in columns:
            if name in row.unknown:
                row.warn_of_unknown(row.unknown[name], skip=True)

    return rule


def inherit_star_system(row: Row, known: Known) -> None:
    """A record with no key for its system is in that of its parents."""
    if "id_star_system" not in row.record:
        for column in row.step.parents:
            if row[column.name] and not row["star_system_id"]:
                row["star_system_id"] = known.rows(column.target)[row[column.name]][
                    "star_system_id"
                ]

"""Comparing a reply's rows with the stored ones, and writing those that differ."""

import uuid
from operator import itemgetter

from etl.engine import table
from etl.engine.changes import describe
from etl.engine.forest import link_parents
from etl.engine.known import Known
from etl.engine.outcome import Outcome
from etl.engine.parse import Parsed
from etl.engine.step import Identity
from etl.engine.stored import ID, RETIRED_AT, Stored
from etl.engine.table import Values


def write(
    stored: Stored, parsed: Parsed, retiring: list[Values], known: Known, outcome: Outcome
) -> None:
    step, rows = stored.step, parsed.rows
    give_ids(rows, stored)
    unlisted: dict[Identity, Values] = {}
    if "parent_id" in stored.names:
        unlisted = staying_unlisted(stored, rows, retiring)
        rows = rows | unlisted
        outcome.findings += link_parents(step, list(rows.values()), parsed.children)

    as_stored = itemgetter(*stored.names)
    created, updated = [], []
    for identity, row in rows.items():
        if (before := stored.rows.get(identity)) is None:
            created.append(row)
        elif before != as_stored(row):
            updated.append(row)
        elif identity not in unlisted:
            outcome.unchanged += 1
    retired = [row | {"retired_at": outcome.now} for row in retiring]
    outcome.created, outcome.updated, outcome.retired = len(created), len(updated), len(retired)

    staying = sum(not row[RETIRED_AT] or key in rows for key, row in stored.rows.items())
    outcome.rows = staying + len(created) - len(retired)

    updated_at = outcome.now.isoformat()  # Formatted once, not once a row.
    for row in (written := created + updated + retired):
        row["updated_at"] = updated_at
    table.insert(step.model, created)
    table.update(step.model, updated + retired)
    if step.logs_changes and stored.rows:
        outcome.changes = [describe(step, known, stored.version_of(row), row) for row in written]


def give_ids(rows: dict[Identity, Values], stored: Stored) -> None:
    # One random UUID, counted up in its last digits: cheap to make, and in order for the indexes.
    start = str(uuid.uuid4())[:-8]
    for number, (identity, row) in enumerate(rows.items()):
        before = stored.rows.get(identity)
        row["id"], row["retired_at"] = before[ID] if before else f"{start}{number:08x}", None


def staying_unlisted(
    stored: Stored, listed: dict[Identity, Values], retiring: list[Values]
) -> dict[Identity, Values]:
    """Current rows whose record was refused or whose retirement is held. They can be parents."""
    going = {row["id"] for row in retiring}
    return {
        identity: stored.named(row)
        for identity, row in stored.rows.items()
        if identity not in listed and not row[RETIRED_AT] and row[ID] not in going
    }

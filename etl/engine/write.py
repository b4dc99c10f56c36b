"""Comparing a reply's rows with the stored ones, and writing those that differ."""

import uuid
from contextlib import nullcontext
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any

from etl.engine import tables
from etl.engine.parse import Draft, Parsed
from etl.engine.results import Code, Finding, StepResult
from etl.engine.step import Identity, Step
from etl.engine.tables import ID, RETIRED_AT, Lookup, StoredRows
from etl.engine.values import Values


@dataclass
class Difference:
    created: list[Values] = field(default_factory=list)
    updated: list[tuple[Values, Values]] = field(default_factory=list)  # Before and after.
    retiring: list[Values] = field(default_factory=list)
    unchanged: int = 0

    @property
    def restored(self) -> int:
        return sum(before["retired_at"] is not None for before, _ in self.updated)


def compare(
    stored: StoredRows, parsed: Parsed, retiring: list[Values], result: StepResult
) -> Difference:
    rows = parsed.rows
    give_ids(rows, stored)
    unlisted: dict[Identity, Values] = {}
    if "parent_id" in stored.names:
        unlisted = staying_unlisted(stored, rows, retiring)
        rows = rows | unlisted
        result.note(link_parents(stored.step, list(rows.values()), parsed.children))

    as_stored, difference = itemgetter(*stored.names), Difference(retiring=retiring)
    for identity, row in rows.items():
        before = stored.rows.get(identity)
        if before is None:
            difference.created.append(row)
        elif before != as_stored(row):
            difference.updated.append((stored.named(before), row))
        elif identity not in unlisted:
            difference.unchanged += 1
    return difference


def write(stored: StoredRows, difference: Difference, lookup: Lookup, result: StepResult) -> None:
    step, created = stored.step, difference.created
    updated = [row for _, row in difference.updated]
    retired = [row | {"retired_at": result.now} for row in difference.retiring]
    result.created, result.updated, result.retired = len(created), len(updated), len(retired)
    result.created_rows, result.updated_rows = created, difference.updated
    result.unchanged = difference.unchanged
    current = sum(not row[RETIRED_AT] for row in stored.rows.values())
    result.rows = current + len(created) + difference.restored - len(retired)

    updated_at = result.updated_at.isoformat()  # Formatted once, not once a row.
    written = created + updated + retired
    for row in written:
        row["updated_at"] = updated_at
    is_bulk = not stored.rows and len(created) >= tables.MANY_ROWS
    with tables.bulk_loading(step.model) if is_bulk else nullcontext():
        tables.insert(step.model, created)
    tables.update(step.model, updated + retired)
    if step.logs_changes and stored.rows:
        result.changes = [describe(step, lookup, stored.version_of(row), row) for row in written]


def give_ids(rows: dict[Identity, Values], stored: StoredRows) -> None:
    # One random UUID, counted up in its last digits: cheap to make, and in order for the indexes.
    start = str(uuid.uuid4())[:-8]
    for number, (identity, row) in enumerate(rows.items()):
        before = stored.rows.get(identity)
        row["id"] = before[ID] if before else f"{start}{number:08x}"
        row["retired_at"] = None


def staying_unlisted(
    stored: StoredRows, listed: dict[Identity, Values], retiring: list[Values]
) -> dict[Identity, Values]:
    """Return the current rows that stay although the reply gave none, since they can be parents."""
    going = {row["id"] for row in retiring}
    return {
        identity: stored.named(row)
        for identity, row in stored.rows.items()
        if identity not in listed and not row[RETIRED_AT] and row[ID] not in going
    }


def link_parents(step: Step, rows: list[Values], records: dict[int, Any]) -> list[Finding]:
    """Set each row's `parent_id` so that they form a forest. Every row has its id by now."""
    by_uex_id = {row["uex_id"]: row for row in rows}
    findings = []

    def warn(uex_id: int, code: Code, problem: str) -> None:
        if uex_id in records:  # A stored row that this reply does not list has no record.
            row = Draft(step, records[uex_id], by_uex_id[uex_id])
            row.warn(code, problem, "id_parent")
            findings.extend(row.findings)

    parents = {}
    for uex_id, row in by_uex_id.items():
        if (parent := row["parent_uex_id"]) in by_uex_id:
            parents[uex_id] = parent
        elif parent:
            warn(uex_id, Code.UNKNOWN_REFERENCE, f"id_parent {parent} names no known {step.noun}")

    for cycle in cycles(parents):
        if len(cycle) <= 2:  # UEX's habit: a row names itself, or two name each other.
            root = min(cycle, key=lambda uex_id: (not step.is_root(by_uex_id[uex_id]), uex_id))
        else:
            root = min(cycle)
            problem = f"id_parent {parents[root]} closes a cycle of {len(cycle)}, which is cut here"
            warn(root, Code.PARENT_CYCLE, problem)
        del parents[root]

    for uex_id, row in by_uex_id.items():
        row["parent_id"] = by_uex_id[parents[uex_id]]["id"] if uex_id in parents else None
    return findings


def cycles(parents: dict[int, int]) -> list[list[int]]:
    found, reached_from = [], {}
    for start in parents:
        path, node = [], start
        while node in parents and node not in reached_from:
            reached_from[node] = start
            path.append(node)
            node = parents[node]
        if path and reached_from.get(node) == start:
            found.append(path[path.index(node) :])
    return found


def describe(step: Step, lookup: Lookup, before: Values | None, after: Values) -> Values:
    """Return the change log's entry for a row that was written."""
    if before is None:
        action = "created"
        changed = [column for column in step.columns if after[column.name] != column.default]
    else:
        action = "restored" if before["retired_at"] else "updated"
        action = "retired" if after["retired_at"] else action
        changed = [column for column in step.columns if after[column.name] != before[column.name]]

    def readable(values: Values) -> Values:
        return {c.field.name: lookup.readable(c, values[c.name]) for c in changed}

    ends = [lookup.readable(c, after[c.name]) for c in step.references if c.name in step.identity]
    return {
        "row_id": after["id"],
        "uex_id": after.get("uex_id"),
        "name": after.get("name") or " → ".join(ends) or step.noun,
        "action": action,
        "old_values": readable(before) if before else {},
        "new_values": readable(after),
    }

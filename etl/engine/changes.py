"""Describing what happened to a row, for the change log."""

from datetime import datetime
from decimal import Decimal
from typing import Any

from etl.engine.columns import Column
from etl.engine.known import Known
from etl.engine.step import Step
from etl.engine.table import Values
from etl.models import Change


def describe(step: Step, known: Known, before: Values | None, after: Values) -> Values:
    if before is None:
        action = Change.Action.CREATED
        changed = [column for column in step.columns if after[column.name] != column.default]
    else:
        action = Change.Action.RESTORED if before["retired_at"] else Change.Action.UPDATED
        action = Change.Action.RETIRED if after["retired_at"] else action
        changed = [column for column in step.columns if after[column.name] != before[column.name]]

    def readable(values: Values) -> Values:
        return {column.field.name: plain(column, values[column.name], known) for column in changed}

    ends = [plain(c, after[c.name], known) for c in step.references if c.name in step.identity]
    return {
        "row_id": after["id"],
        "uex_id": after.get("uex_id"),
        "name": after.get("name") or " → ".join(ends) or step.noun,
        "action": action.value,
        "old_values": readable(before) if before else {},
        "new_values": readable(after),
    }


def plain(column: Column, value: Any, known: Known) -> Any:
    if column.is_reference and value:
        return known.label(column.target, value)
    if isinstance(value, Decimal):
        return int(value) if value == int(value) else float(value)
    return value.isoformat() if isinstance(value, datetime) else value

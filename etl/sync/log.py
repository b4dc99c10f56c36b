"""Writing a step's warnings and changes, inside the step's transaction."""

import hashlib
import json
from datetime import datetime

from etl.engine import tables
from etl.engine.results import Finding, payload
from etl.engine.step import Step
from etl.engine.values import Values
from etl.models import Absence, Change, DataWarning, RunState


def save_warnings(state: RunState, findings: list[Finding], now: datetime) -> list[Values]:
    """Keep one row per record and cause, and resolve those that this run did not raise."""
    raised = {}
    for finding in findings:
        row = warning_row(finding) | {
            "run_id": state.run_id,
            "step_name": state.step_name,
            "first_seen_at": now,
            "last_seen_at": now,
            "resolved_at": None,
            "acknowledged_at": None,
        }
        raised[row["record"], row["code"], row["key"]] = row

    of_step = DataWarning.objects.filter(step_name=state.step_name)
    columns = ["id", "first_seen_at", "value", "resolved_at", "acknowledged_at"]
    stored = tables.select(of_step.select_for_update(), [*columns, "record", "code", "key"])
    for row_id, first_seen_at, value, resolved_at, acknowledged_at, *cause in stored:
        if again := raised.get(tuple(cause)):
            again |= {"id": row_id, "first_seen_at": first_seen_at}
            if not resolved_at and value == again["value"]:
                again["acknowledged_at"] = acknowledged_at

    tables.insert(DataWarning, [row for row in raised.values() if "id" not in row])
    tables.update(DataWarning, [row for row in raised.values() if "id" in row])
    of_step.open().exclude(run_id=state.run_id).update(resolved_at=now)
    return list(raised.values())


def warning_row(finding: Finding) -> Values:
    raw_payload = None if finding.record is None else payload(finding.record)
    record = "" if finding.uex_id is None else str(finding.uex_id)
    if raw_payload and finding.skipped and not record:
        record = hashlib.sha256(raw_payload.encode()).hexdigest()[:32]
    outcome = DataWarning.Outcome.SKIPPED if finding.skipped else DataWarning.Outcome.KEPT
    return {
        "record": record,
        "uex_id": finding.uex_id,
        "code": finding.code.value,
        "key": finding.key,
        "value": finding.value,
        "severity": finding.severity.value,
        "outcome": outcome.value,
        "message": finding.message,
        "raw_payload": raw_payload,
    }


def save_changes(state: RunState, changes: list[Values], now: datetime) -> None:
    context = {"run_id": state.run_id, "step_name": state.step_name, "changed_at": now}
    rows = [
        change | context | {side: json.dumps(change[side]) for side in ("old_values", "new_values")}
        for change in changes
    ]
    tables.insert(Change, rows)


def absences_of(step: Step) -> dict[str, datetime]:
    return dict(tables.select(Absence.objects.filter(step_name=step.name), ["row_id", "since"]))


def save_absences(step: Step, absent_since: dict[str, datetime]) -> None:
    Absence.objects.filter(step_name=step.name).delete()
    rows = [{"step_name": step.name, "row_id": pk, "since": at} for pk, at in absent_since.items()]
    tables.insert(Absence, rows)

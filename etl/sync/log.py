"""Writing a step's warnings and changes, inside the step's transaction."""

import hashlib
import json
from datetime import datetime

from etl.engine import tables
from etl.engine.results import MOST_FINDINGS, Code, Finding, Severity, StepResult, payload
from etl.engine.values import Values
from etl.models import Change, DataWarning, RunState

# About the latest reply alone, so any next one resolves them.
PASSING = (Code.RETIREMENT_HELD, Code.REPLY_HELD, Code.EMPTY_REPLY, Code.TOO_MANY_WARNINGS)


def save_warnings(state: RunState, result: StepResult) -> list[Values]:
    """Keep one row per record and cause, and resolve those that this reply shows to be over."""
    now, findings, vouched_for = result.now, result.notices + result.findings, result.vouched_for
    if result.findings_dropped:
        message = f"Only the first {MOST_FINDINGS:,} warnings were kept: "
        message += f"there were {result.findings_dropped:,} more."
        findings.append(Finding(Code.TOO_MANY_WARNINGS, Severity.ERROR, message))
        vouched_for = set()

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

    of_step = DataWarning.objects.filter(step_name=state.step_name).select_for_update()
    columns = ["id", "first_seen_at", "value", "resolved_at", "acknowledged_at"]
    stored = tables.select(of_step, [*columns, "record", "code", "key"])
    answered, over = {str(uex_id) for uex_id in vouched_for or ()}, []
    if result.created or result.updated or result.unchanged:
        answered.add("")  # Warnings about the step as a whole.
    for row_id, first_seen_at, value, resolved_at, acknowledged_at, record, code, key in stored:
        if again := raised.get((record, code, key)):
            again |= {"id": row_id, "first_seen_at": first_seen_at}
            if not resolved_at and value == again["value"]:
                again["acknowledged_at"] = acknowledged_at
        elif code == Code.IDENTITY_CHANGED and not acknowledged_at:
            continue  # No later reply repeats it, so it waits until someone has seen it.
        elif not resolved_at and (vouched_for is None or record in answered or code in PASSING):
            over.append({"id": row_id, "resolved_at": now})

    tables.insert(DataWarning, [row for row in raised.values() if "id" not in row])
    tables.update(DataWarning, [row for row in raised.values() if "id" in row])
    tables.update(DataWarning, over)
    return list(raised.values())


def raised_by(state: RunState) -> list[int]:
    raised = DataWarning.objects.filter(run=state.run_id, step_name=state.step_name)
    return list(raised.order_by("id").values_list("id", flat=True))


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

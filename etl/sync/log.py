"""Writing a step's warnings and changes, inside the step's transaction."""

import hashlib
import json
from datetime import datetime

from etl.engine import tables
from etl.engine.results import MOST_FINDINGS, Code, Finding, Severity, StepResult, payload
from etl.engine.values import Values
from etl.models import Change, DataWarning, RunState
from toolkit.bulk import tuples_of

# About the latest reply alone, so any next one resolves them.
PASSING = (Code.RETIREMENT_HELD, Code.REPLY_HELD, Code.EMPTY_REPLY, Code.TOO_MANY_WARNINGS)
COMPARED = (
    *("id", "record", "uex_id", "code", "key", "value", "outcome", "message"),
    *("first_seen_at", "resolved_at", "acknowledged_at", "raised_in"),
)
WARNINGS_OF_STEP = f"""
SELECT {tables.column_list(COMPARED)} FROM station_etl_warnings WHERE step_name = %s FOR UPDATE
"""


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
            "raised_in": state.pk,
        }
        raised[row["record"], row["code"], row["key"]] = row

    answered, over = {str(uex_id) for uex_id in vouched_for or ()}, []
    if result.created or result.updated or result.unchanged:
        answered.add("")  # Warnings about the step as a whole.
    for values in tuples_of(WARNINGS_OF_STEP, [state.step_name]):
        stored = dict(zip(COMPARED, values, strict=True))
        record, code, is_open = stored["record"], stored["code"], not stored["resolved_at"]
        if again := raised.get((record, code, stored["key"])):
            again |= {"id": stored["id"], "first_seen_at": stored["first_seen_at"]}
            if is_open and problem_of(stored) == problem_of(again):
                again |= {name: stored[name] for name in ("acknowledged_at", "raised_in")}
        elif code == Code.IDENTITY_CHANGED and not stored["acknowledged_at"]:
            continue  # No later reply repeats it, so it waits until someone has seen it.
        elif is_open and (vouched_for is None or record in answered or code in PASSING):
            over.append({"id": stored["id"], "resolved_at": now})

    tables.insert(DataWarning, [row for row in raised.values() if "id" not in row])
    tables.update(DataWarning, [row for row in raised.values() if "id" in row])
    tables.update(DataWarning, over)
    return list(raised.values())


def problem_of(warning: Values) -> tuple[str, ...]:
    """Return the parts of a warning that must stay the same for its acknowledgement to last.

    One key's value cannot show a problem that involves others, so the message counts too. The
    record's name, which comes before its id there, does not.
    """
    problem = warning["message"].partition(f"({warning['uex_id']}): ")[2]
    return warning["value"], warning["outcome"], problem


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

"""Keeping what the engine held back from one run to the next, and telling the operator."""

import json
import shlex
from typing import Any

from django.conf import settings
from django.db.models import Count, QuerySet

from catalog.models import UnlistedRow
from etl.engine import tables
from etl.engine.gate import PATIENCE, Precedent
from etl.engine.results import PASSES_IN_A_DAY, Code, Doubt, Finding, Reason, Severity, StepResult
from etl.engine.step import Step
from etl.models import Absence, HeldValue, Hold, Run
from etl.steps import STEPS
from etl.uex.source import Source

ABOUT_RETIREMENT = (Reason.EMPTY, Reason.REFUSED, Reason.PART_EMPTY, Reason.MANY)
MOST_IDS_IN_A_WARNING = 1000


def rows_of(hold: Hold) -> QuerySet[Any]:
    """Return the catalog's rows that the hold protects, with the rows that their names need."""
    step = STEPS[hold.step_name]
    required = [column.field.name for column in step.references if column.required]
    rows: QuerySet[Any] = step.model.objects.filter(pk__in=hold.row_ids)
    return rows.prefetch_related(*required)


def erased_by(hold: Hold) -> dict[str, int]:
    """Return how many stored values of each key go if the hold is let through."""
    erased = HeldValue.objects.filter(hold=hold, is_erased=True)
    return dict(erased.values_list("key").annotate(Count("id")).order_by("key"))


def recall(step: Step, precedent: Precedent, *, allow_shown: bool) -> None:
    """Fill in what the step's last run held."""
    for hold in Hold.objects.filter(step_name=step.name).select_for_update():
        is_allowed = allow_shown or hold.allowed_at is not None
        doubt = Doubt(Reason(hold.reason), "", hold.row_ids, hold.since, is_allowed)
        doubt.erased_keys = set(erased_by(hold))
        precedent.doubts[hold.reason] = doubt
    absences = Absence.objects.filter(step_name=step.name)
    precedent.absent_since = dict(tables.select(absences, ["row_id", "since"]))


def save(step: Step, precedent: Precedent, result: StepResult, source: Source) -> list[Hold]:
    """Replace the step's holds with this run's, and add a warning for each to the result."""
    if not (precedent.doubts or result.holds):
        return []
    saved = []
    for doubt in result.holds:
        hold, _ = Hold.objects.update_or_create(
            step_name=step.name,
            reason=doubt.reason,
            defaults={
                "message": message_for(doubt, result),
                "row_ids": doubt.row_ids,
                "since": doubt.since,
                "last_seen_at": result.now,
                "allowed_at": result.now if doubt.is_allowed else None,
            },
        )
        saved.append(hold)
        save_values(hold, doubt)
        result.notices.append(warning_of(step, hold, source))
    Hold.objects.filter(step_name=step.name).exclude(pk__in=[hold.pk for hold in saved]).delete()

    if result.absent_since != precedent.absent_since:
        Absence.objects.filter(step_name=step.name).delete()
        clocks = result.absent_since.items()
        rows = [{"step_name": step.name, "row_id": pk, "since": at} for pk, at in clocks]
        tables.insert(Absence, rows)
    save_unlisted(step, result.absent_ids if saved else set())
    return saved


def save_values(hold: Hold, doubt: Doubt) -> None:
    HeldValue.objects.filter(hold=hold).delete()
    rows = [
        value._asdict()
        | {"hold_id": hold.pk, "stored": json.dumps(value.stored), "sent": json.dumps(value.sent)}
        for value in doubt.values
    ]
    tables.insert(HeldValue, rows)


def save_unlisted(step: Step, absent_ids: set[str] | None) -> None:
    """Record in the catalog which of the step's current rows UEX no longer lists.

    With `absent_ids` None, the earlier list stands. Only a difference is written, since any write
    makes every process read the offers again.
    """
    entries = UnlistedRow.objects.filter(table_name=step.table)
    before = {pk for (pk,) in tables.select(entries, ["row_id"])}
    current = {pk for (pk,) in tables.select(step.model.objects.current(), ["id"])}
    after = current & (before if absent_ids is None else absent_ids)
    if before - after:
        entries.filter(row_id__in=before - after).delete()
    tables.insert(UnlistedRow, [{"row_id": pk, "table_name": step.table} for pk in after - before])


def message_for(doubt: Doubt, result: StepResult) -> str:
    count = len(doubt.row_ids)
    rows = "1 row" if count == 1 else f"{count:,} rows"
    if doubt.reason == Reason.REFUSED:
        effect = f"keeps its old values for {rows}. Each record's warning says why"
    elif doubt.reason in ABOUT_RETIREMENT:
        effect = f"keeps {rows} that UEX did not list"
    elif result.is_rejected:
        effect = f"has not stored the reply, which would change {rows}"
    else:
        effect = f"keeps its old values for {rows}"
    return f"{doubt.cause}, so Station {effect}."


def with_way_out(held: list[Hold], source: Source) -> str:
    """Return the messages of one step's holds, followed by how to let them through."""
    arguments = shlex.join([held[0].step_name, *source.arguments, "--allow-retire"])
    way_out = f"run `{settings.STATION_COMMAND} sync_uex {arguments}`"
    if source.kind == Run.Source.API:  # The dashboard and the schedule read UEX.
        way_out = f"use the dashboard or {way_out}"
        if all(hold.reason in PASSES_IN_A_DAY for hold in held):
            passes_at = max(hold.since for hold in held) + PATIENCE
            way_out += f", or wait until {passes_at:%Y-%m-%d %H:%M} UTC"
    return " ".join([*(hold.message for hold in held), f"To let it through, {way_out}."])


def warning_of(step: Step, hold: Hold, source: Source) -> Finding:
    code = Code.RETIREMENT_HELD if hold.reason in ABOUT_RETIREMENT else Code.REPLY_HELD
    severity = Severity.WARN if hold.reason == Reason.PART_EMPTY else Severity.ERROR
    message = with_way_out([hold], source)
    finding = Finding(code, severity, message, str(hold.reason), str(len(hold.row_ids)))
    if hasattr(step.model, "uex_id"):
        uex_ids = rows_of(hold).order_by("uex_id").values_list("uex_id", flat=True)
        finding.record = {"uex_ids": list(uex_ids[:MOST_IDS_IN_A_WARNING])}
    return finding

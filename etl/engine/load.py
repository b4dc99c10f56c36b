"""Bringing one table into line with one reply. The caller holds the transaction."""

from collections.abc import Sequence
from operator import itemgetter

from django.utils import timezone

from etl.engine import table
from etl.engine.changes import describe
from etl.engine.forest import link_parents
from etl.engine.known import Known
from etl.engine.outcome import Outcome
from etl.engine.parse import Parsed, Parser
from etl.engine.patches import patch
from etl.engine.retirement import Retirement
from etl.engine.shape import Shape
from etl.engine.step import Step
from etl.engine.stored import Stored
from etl.engine.table import Values
from etl.models import Mapping
from etl.uex.source import Reply


def load(
    step: Step,
    reply: Reply | None,
    *,
    mappings: Sequence[Mapping],
    known_keys: list[str],
    allow_retire: bool,
) -> Outcome:
    outcome = Outcome(now=timezone.now())
    if reply is not None:
        known, stored = Known(), Stored(step)
        shape = Shape(step, stored, reply.records, known_keys)
        outcome.findings += shape.findings() + patch(step, reply.records, mappings)
        parsed = Parser(step, known, shape).parse(reply.records)
        reply.records.clear()  # Makes room for the stored rows.

        retirement = Retirement(step, known, outcome.now)
        retirement.decide(stored, parsed, reply.empty_queries, allow=allow_retire)
        outcome.findings += parsed.findings + retirement.findings
        outcome.skipped, outcome.known_keys = parsed.skipped, shape.known_keys
        write(step, known, stored, parsed, retirement.rows, outcome)
    if step.derive:
        step.derive(outcome)
    if outcome.created and not (outcome.unchanged or outcome.updated):
        table.analyze(step.model)  # A first load: autovacuum would be too late for the next step.
    return outcome


def write(
    step: Step,
    known: Known,
    stored: Stored,
    parsed: Parsed,
    retiring: list[Values],
    outcome: Outcome,
) -> None:
    rows = dict(parsed.rows)
    new_ids = table.new_ids(len(rows.keys() - stored.rows.keys()))
    for identity, row in rows.items():
        before = stored.rows.get(identity)
        row["id"], row["retired_at"] = before[0] if before else next(new_ids), None
    retired = [row | {"retired_at": outcome.now} for row in retiring]

    if "parent_id" in stored.names:
        # Rows that stay without being listed belong to the forest too.
        gone = {row["id"] for row in retired}
        for identity, before in stored.rows.items():
            if identity not in rows and before[1] is None and before[0] not in gone:
                rows[identity] = stored.named(before)
        outcome.findings += link_parents(step, list(rows.values()), parsed.children)

    as_stored = itemgetter(*stored.names)
    created, updated = [], []
    for identity, row in rows.items():
        if (before := stored.rows.get(identity)) is None:
            created.append(row)
        elif before != as_stored(row):
            updated.append(row)
        elif identity in parsed.rows:
            outcome.unchanged += 1
    outcome.created, outcome.updated, outcome.retired = len(created), len(updated), len(retired)

    for row in (written := created + updated + retired):
        row["updated_at"] = outcome.now
    table.insert(step.model, created)
    table.update(step.model, updated + retired)

    if step.logs_changes and stored.rows:
        for row in written:
            before = stored.rows.get(step.identify(row))
            outcome.changes.append(
                describe(step, known, stored.named(before) if before else None, row)
            )

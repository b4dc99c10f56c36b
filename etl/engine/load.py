"""Bringing one table into line with one reply. The caller holds the transaction."""

from collections.abc import Sequence

from django.utils import timezone

from etl.engine import table
from etl.engine.known import Known
from etl.engine.outcome import Outcome
from etl.engine.parse import Parser
from etl.engine.patches import patch
from etl.engine.retirement import Retirement
from etl.engine.shape import Shape
from etl.engine.step import Step
from etl.engine.stored import Stored
from etl.engine.write import write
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
        parsed = Parser(step, known, shape).parse(reply.drain())

        retirement = Retirement(step, known, outcome.now)
        retirement.decide(stored, parsed, reply.empty_queries, allow=allow_retire)
        outcome.findings += parsed.findings + retirement.findings
        outcome.skipped, outcome.known_keys = parsed.skipped, shape.known_keys
        write(stored, parsed, retirement.rows, known, outcome)
    if step.derive:
        step.derive(outcome)
    if outcome.created and not (outcome.unchanged or outcome.updated):
        table.analyze(step.model)  # A first load: autovacuum would be too late for the next step.
    return outcome

"""Bringing one table into line with one reply. The caller holds the transaction."""

from collections.abc import Sequence

from django.utils import timezone

from etl.engine.judge import Clocks, Retirement
from etl.engine.parse import KeyChanges, Parser, Patch, apply_mappings
from etl.engine.results import StepResult
from etl.engine.step import Step
from etl.engine.tables import Lookup, StoredRows
from etl.engine.write import write
from etl.uex.source import Reply


def load(
    step: Step,
    reply: Reply | None,
    *,
    mappings: Sequence[Patch],
    known_keys: list[str],
    absent_since: Clocks,
    allow_retire: bool,
) -> StepResult:
    result = StepResult(now=timezone.now())
    if reply is not None:
        lookup, stored = Lookup(), StoredRows(step)
        keys = KeyChanges(step, stored, reply.records, known_keys)
        result.findings += keys.findings() + apply_mappings(step, reply.records, mappings)
        parsed = Parser(step, lookup, keys).parse(reply.drain())

        retirement = Retirement(step, lookup, result.now, absent_since)
        retirement.decide(stored, parsed, reply.empty_queries, allow=allow_retire)
        result.findings += parsed.findings + retirement.findings
        result.skipped, result.known_keys = parsed.skipped, keys.known_keys
        result.absent_since = retirement.absent_since
        write(stored, parsed, retirement.rows, lookup, result)
    if step.derive:
        step.derive(result)
    return result

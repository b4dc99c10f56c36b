"""Bringing one table into line with one reply. The caller holds the transaction."""

from collections.abc import Callable, Container, Sequence
from dataclasses import replace

from django.utils import timezone

from etl.engine import tables
from etl.engine.absences import MissingRows, check_keys
from etl.engine.contents import Contents
from etl.engine.gate import Gate, Precedent
from etl.engine.mappings import Patch, apply_mappings
from etl.engine.parse import KeyChanges, Parsed, Parser, answered
from etl.engine.results import Code, Finding, Memory, Reason, Severity, StepResult
from etl.engine.step import Step
from etl.engine.tables import Lookup, StoredRows
from etl.engine.values import Values
from etl.engine.write import compare, write
from etl.uex.privacy import public_records
from etl.uex.source import Reply

MOST_UNKNOWN_IDS = 1_000  # Remembered for each table that a step refers to.
# Takes a reply's records, with mappings applied and private keys removed.
Keeper = Callable[[list[Values]], None]


def load(
    step: Step,
    reply: Reply | None,
    *,
    mappings: Sequence[Patch],
    memory: Memory,
    precedent: Precedent,
    awaited: Container[int],
    lookup: Lookup,
    keep: Keeper,
) -> StepResult:
    """Judge the reply and write it. `awaited` are the UEX ids that other steps miss here."""
    now = timezone.now()
    updated_at = tables.lock_for_writing(step.model) if reply else now
    result = StepResult(now=now, updated_at=updated_at, memory=replace(memory))
    if reply:
        try:
            gate = Gate(StoredRows(step), lookup, precedent, result)
            load_reply(reply, mappings, awaited, gate, keep)
        finally:
            lookup.forget(step.model)
    if result.is_rejected:
        result.memory = replace(memory, unknown=result.memory.unknown)
    elif step.derive:
        step.derive(result)
    return result


def load_reply(
    reply: Reply, mappings: Sequence[Patch], awaited: Container[int], gate: Gate, keep: Keeper
) -> None:
    step, stored, lookup, result = gate.step, gate.stored, gate.lookup, gate.result
    memory = result.memory

    # Look over the records as they came.
    keys = KeyChanges(step, reply.records, memory.known_keys)
    given_up = check_keys(gate, keys)
    result.notices += keys.findings()
    heard = answered(reply)
    silent = [query for query in reply.queries if query and query not in heard]
    # A call that has never given anything says nothing of the rows that cannot be traced to it.
    silent = [q for q in silent if q in memory.answered or q.keys() <= step.columns_by_key.keys()]
    is_cut = bool(step.cut_at and len(reply.records) >= step.cut_at)

    # Read them.
    mapped = {(mapping.uex_id, mapping.key) for mapping in mappings}
    unmapped = {(uex_id, key) for uex_id, key in memory.mapped} - mapped
    result.mapped_ids = {uex_id for uex_id, _ in mapped | unmapped}
    if reply.records:
        unused, memory.overridden = apply_mappings(step, reply.records, mappings, lookup)
        result.note(unused)
    keep(public_records(reply.records, keys.private))
    parsed = Parser(stored, lookup, keys, unmapped, result).parse(reply.drain())
    result.skipped = parsed.skipped
    if parsed.rows or parsed.unknown:
        remember_unknown(parsed, result, is_first_load=not stored.rows)

    # Judge the reply: what it lacks, then what it says.
    missing = MissingRows(gate, parsed, {uex_id for uex_id, _ in unmapped})
    retiring = list(missing.unsupported)
    if not parsed.rows:
        retiring += missing.check_nothing_usable()
    elif is_cut:
        message = f"UEX cuts this list at {step.cut_at} rows, so some may be missing. None retires."
        result.notices.append(Finding(Code.REPLY_CUT, Severity.WARN, message))
    else:
        retiring += missing.check_absent(silent)
    if parsed.rows:
        missing.check_refused()
        result.absent_ids = set() if is_cut else {row["id"] for row in missing.absent}
    difference = compare(stored, parsed, retiring, result)
    if parsed.rows:
        updates = [(old, new) for old, new in difference.updated if not old["retired_at"]]
        updates = [(old, new) for old, new in updates if old.get("uex_id") not in result.mapped_ids]
        Contents(gate, parsed, updates).check(missing.absent, given_up)

    # Write it, or leave the table as it is.
    if result.is_rejected:
        result.rows, result.vouched_for = step.model.objects.current().count(), set()
        result.findings, result.findings_dropped = [], 0
        return
    write(stored, difference, lookup, result)
    if not parsed.rows and not result.holds:
        is_accepted = gate.precedent.allows_anything or bool(result.doubts)
        note_nothing_usable(reply, result, is_accepted=is_accepted)
    if result.holds or result.is_empty or is_cut:
        result.vouched_for = {row.get("uex_id") for row in [*parsed.rows.values(), *retiring]}
    for row in retiring:
        result.absent_since.pop(row["id"], None)

    # Remember what the next run must know.
    memory.known_keys = keys.known_keys
    still_silent = silent if result.is_held_for(Reason.PART_EMPTY, Reason.EMPTY) else []
    if parsed.rows:
        memory.answered, memory.may_be_empty = heard + still_silent, False
    seen = {row.get("uex_id") for row in parsed.rows.values()} if unmapped else set()
    memory.mapped = sorted(mapped | {pair for pair in unmapped if pair[0] not in seen})
    arrived = sum(row.get("uex_id") in awaited for row in difference.created)
    memory.returns += difference.restored + arrived


def remember_unknown(parsed: Parsed, result: StepResult, *, is_first_load: bool) -> None:
    """Note the rows that the records refer to in vain, so that their steps ask UEX again."""
    now, unknown = 0 if is_first_load else result.now.timestamp(), {}
    for model, uex_ids in parsed.unknown.items():
        table = model._meta.db_table
        since = dict(result.memory.unknown.get(table, ()))
        newest = sorted(uex_ids)[-MOST_UNKNOWN_IDS:]
        unknown[table] = [(uex_id, since.get(uex_id, now)) for uex_id in newest]
    result.memory.unknown = unknown


def note_nothing_usable(reply: Reply, result: StepResult, *, is_accepted: bool) -> None:
    """Mark as empty a step that has no stored row and got no usable record.

    With no row at stake there is nothing to hold, but this is no success either.
    """
    if result.skipped:  # Each record's own warning says why.
        result.is_empty = not is_accepted
        return
    result.memory.may_be_empty |= is_accepted
    if reply.queries and not result.memory.may_be_empty:
        result.is_empty = True
        message = "UEX's reply was empty. The next sync asks again."
        result.notices.append(Finding(Code.EMPTY_REPLY, Severity.WARN, message))

"""Applying operators' mappings to records."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from etl.engine.findings import Code, Finding, Severity
from etl.engine.step import Step
from etl.engine.values import BadValueError, read_integer
from etl.models import Mapping


def patch(step: Step, records: list[Any], mappings: Sequence[Mapping]) -> list[Finding]:
    """Patch the records in place, and report each mapping that changes nothing."""
    if not mappings:
        return []
    by_id = defaultdict(list)
    for record in records:
        if isinstance(record, dict):
            by_id[reading(read_integer, record.get("id"))].append(record)

    findings = []
    for mapping in mappings:
        if why := why_unused(step, mapping, by_id[mapping.uex_id]):
            message = f"The mapping {mapping} changes nothing: {why}."
            finding = Finding(Code.MAPPING_UNUSED, Severity.WARN, message, mapping.key, why)
            finding.uex_id = mapping.uex_id
            findings.append(finding)
            continue
        column = step.columns_by_key[mapping.key]
        for record in by_id[mapping.uex_id]:
            record |= dict.fromkeys(record.keys() & column.keys | {mapping.key}, mapping.value)
    return findings


def why_unused(step: Step, mapping: Mapping, records: list[dict[str, Any]]) -> str:
    column = step.columns_by_key.get(mapping.key)
    if column is None:
        return f"the step does not read {mapping.key}"
    if not records:
        return "UEX does not list that record"
    wanted = reading(column.read, mapping.value)
    if all(reading(column.read, record.get(column.key_in(record))) == wanted for record in records):
        return "UEX now sends the same value"
    return ""


def reading(read: Callable[[Any], Any], raw: Any) -> Any:
    """The value read, or something that equals nothing else."""
    try:
        return read("" if raw is None else raw)
    except BadValueError:
        return object()

"""Applying operators' mappings to a reply's records, before they are read."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal
from typing import Any, Protocol

from etl.engine.results import Code, Finding, Severity, as_jsonb, quoted
from etl.engine.step import Column, Step
from etl.engine.tables import Lookup
from etl.engine.values import json_number, read_id, reading


class Patch(Protocol):
    """A patch is an operator's mapping, which gives the value for one key of one record."""

    uex_id: int
    key: str
    value: str


def apply_mappings(
    step: Step, records: list[Any], mappings: Sequence[Patch], lookup: Lookup
) -> tuple[list[Finding], list[tuple[int, str, Any]]]:
    """Patch the records in place, and return findings on unused mappings and what UEX had sent."""
    if not mappings:
        return [], []
    by_id = defaultdict(list)
    for record in records:
        if isinstance(record, dict):
            by_id[reading(read_id, record.get("id"))].append(record)

    findings, sent = [], []
    for mapping in mappings:
        column, listed = step.columns_by_key.get(mapping.key), by_id[mapping.uex_id]
        if column and listed:
            value = listed[0].get(column.key_in(listed[0]))
            sent.append((mapping.uex_id, mapping.key, as_jsonb(value)))
        if why := why_unused(step, mapping, listed):
            name = listed[0].get("name") if listed else None
            subject = f"of {quoted(name)}, {mapping}," if name else mapping
            message = f"The mapping {subject} changes nothing: {why}."
            finding = Finding(Code.MAPPING_UNUSED, Severity.WARN, message, mapping.key, why)
            finding.uex_id = mapping.uex_id
            findings.append(finding)
            continue
        for record in listed:
            patch(record, step.columns_by_key[mapping.key], mapping, lookup)
    return findings, sent


def patch(record: dict[str, Any], column: Column, mapping: Patch, lookup: Lookup) -> None:
    """Make the record what UEX would have sent, had it known the mapped value."""
    for key in column.keys:
        if key in record or key == mapping.key:
            record[key] = typed_value(column, mapping.value, sent=record.get(key))
    name_key = f"{mapping.key.removeprefix('id_')}_name"  # UEX sends a name beside most ids.
    if column.is_reference and name_key in record:
        row_id = lookup.ids(column.target).get(reading(read_id, mapping.value))
        if row_id:
            record[name_key] = lookup.rows(column.target)[row_id]["name"]


def typed_value(column: Column, text: str, *, sent: Any) -> Any:
    """Return a mapping's text in the type that UEX uses for the key."""
    match value := reading(column.read, text):
        case None:
            return 0 if reading(column.read, 0) is None else None
        case list():
            return ",".join(map(str, value))
        case datetime():
            return int(value.timestamp())
        case int() | Decimal() if not is_numeric_text(sent):  # Distances come as text.
            return json_number(value)
    return text


def is_numeric_text(value: Any) -> bool:
    return isinstance(value, str) and value.isdecimal()


def why_unused(step: Step, mapping: Patch, records: list[dict[str, Any]]) -> str:
    """Return why the mapping changes nothing in these records, or "" if it changes something."""
    column = step.columns_by_key.get(mapping.key)
    if column is None:
        return f"the step does not read {mapping.key}"
    if not records:
        return "UEX does not list that record"
    wanted = reading(column.read, mapping.value)
    if all(reading(column.read, record.get(column.key_in(record))) == wanted for record in records):
        return "UEX now sends the same value"
    return ""

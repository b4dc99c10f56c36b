"""Operators' corrections: checking a mapping, accepting an empty step, and giving categories."""

from collections.abc import Iterable

from django.core.exceptions import ValidationError
from django.db import transaction

from catalog.models import PAD_SIZES, Category, Commodity
from etl.engine import tables
from etl.engine.mappings import why_unused
from etl.engine.step import Column
from etl.engine.values import BadValueError
from etl.models import CommodityCategoryMap, DataWarning, Mapping, RunState
from etl.steps import STEPS
from etl.sync.due import SyncHistory
from etl.sync.lock import SyncLock


def mappable_columns(step_name: str) -> dict[str, Column]:
    """Return the columns that a mapping can patch in a step's records, by UEX's key."""
    step = STEPS.get(step_name)
    columns = step.columns_by_key if step and step.identity else {}
    return {key: column for key, column in columns.items() if key != "id"}


def check_mapping(*, step_name: str, key: str, value: str) -> None:
    """Raise a ValidationError, by field, unless a sync could use the mapping."""
    columns = mappable_columns(step_name)
    if not columns:
        raise ValidationError({"step_name": "Choose a step that reads records from UEX."})
    if key not in columns:
        raise ValidationError({"key": f"{step_name} reads {', '.join(sorted(columns))}."})
    try:
        read = columns[key].read(value)
        if read is None and columns[key].required:
            raise BadValueError("cannot be blank or 0")
        if read and key in ("pad_type", "pad_types"):
            check_pads(read if isinstance(read, list) else [read])
    except BadValueError as fault:
        raise ValidationError({"value": f"This value {fault}."}) from None


def check_pads(sizes: list[str]) -> None:
    """Refuse an unknown pad size, which a sync would store but no filter or plan could use."""
    if not {size.upper() for size in sizes} <= set(PAD_SIZES):
        raise BadValueError(f"is not among {', '.join(PAD_SIZES)}")


def check_effect(mapping: Mapping) -> None:
    """Raise a ValidationError if the mapping would change nothing, as far as syncs have shown."""
    step, uex_id = STEPS[mapping.step_name], mapping.uex_id
    column, memory = step.columns_by_key[mapping.key], SyncHistory().memory_of(step)
    # A row shows nothing of a value that was refused, but its warning keeps the record.
    warnings = DataWarning.objects.open().filter(step_name=step.name, uex_id=uex_id)
    payloads = warnings.values_list("raw_payload", flat=True)
    if [uex_id, mapping.key] in map(list, memory.mapped):
        # What is stored came from a mapping, and hides what UEX sends.
        sent = [{key: value} for pk, key, value in memory.overridden if pk == uex_id]
        sent = [record for record in sent if mapping.key in record]
        is_same = bool(sent and why_unused(step, mapping, sent))
    elif record := next((each for each in payloads if isinstance(each, dict)), None):
        is_same = bool(why_unused(step, mapping, [record]))
    elif row := step.model.objects.current().filter(uex_id=uex_id).first():
        stored = getattr(row, column.field.name)
        stored = stored.uex_id if stored and column.is_reference else stored
        wanted = column.read(mapping.value)
        is_same = stored == (column.default if wanted is None else wanted)
    else:
        raise ValidationError({"uex_id": f"UEX lists no {step.noun} with this id."})
    if is_same:
        raise ValidationError({"value": "UEX sends this value already, so nothing would change."})


def accept_empty(step_name: str, *, started_by: str) -> bool:
    """Let a step whose table is empty complete on an empty reply. Return whether it was such.

    It raises `SyncInProgressError` during a sync, which would write over the acceptance.
    """
    with SyncLock(started_by):
        state = SyncHistory().commits.get(step_name)
        if not state or state.status != RunState.Status.EMPTY or state.skipped:
            return False
        state.memory["may_be_empty"] = True
        state.save(update_fields=["memory"])
    return True


@transaction.atomic
def assign_category(*, commodities: Iterable[Commodity], category: Category | None) -> int:
    """Map the commodities to the category, or with None unmap them. It shows at once."""
    updated_at = tables.lock_for_writing(Commodity)
    ids = [commodity.pk for commodity in commodities]
    CommodityCategoryMap.objects.filter(commodity_id__in=ids).delete()
    if category:
        CommodityCategoryMap.objects.bulk_create(
            CommodityCategoryMap(commodity_id=pk, category=category) for pk in ids
        )
    Commodity.objects.filter(pk__in=ids).update(category=category, updated_at=updated_at)
    return len(ids)

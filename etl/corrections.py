"""Operators' corrections: checking a mapping, and giving commodities a category."""

from collections.abc import Iterable

from django.core.exceptions import ValidationError
from django.db import transaction

from catalog.models import Category, Commodity
from etl.engine import tables
from etl.engine.step import Column
from etl.engine.values import BadValueError
from etl.models import CommodityCategoryMap
from etl.steps import STEPS


def mappable_columns(step_name: str) -> dict[str, Column]:
    """The keys of a step's records that a mapping can patch."""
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
        if columns[key].read(value) is None and columns[key].required:
            raise BadValueError("cannot be blank or 0")
    except BadValueError as fault:
        raise ValidationError({"value": f"This value {fault}."}) from None


@transaction.atomic
def assign_category(*, commodities: Iterable[Commodity], category: Category | None) -> int:
    """Map the commodities to the category, or with None unmap them. It shows at once."""
    updated_at = tables.claim(Commodity)
    ids = [commodity.pk for commodity in commodities]
    CommodityCategoryMap.objects.filter(commodity_id__in=ids).delete()
    if category:
        CommodityCategoryMap.objects.bulk_create(
            CommodityCategoryMap(commodity_id=pk, category=category) for pk in ids
        )
    Commodity.objects.filter(pk__in=ids).update(category=category, updated_at=updated_at)
    return len(ids)

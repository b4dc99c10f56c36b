"""Names for a mapping's record and value, both of which it stores as UEX ids."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, cast

from catalog.models import Entity
from etl.corrections import mappable_columns
from etl.models import DataWarning, Mapping
from etl.steps import STEPS


def target_of(step_name: str, key: str) -> type[Entity] | None:
    """Return the table whose UEX ids the key holds, if any."""
    column = mappable_columns(step_name).get(key)
    if column and column.name == "parent_uex_id":
        return cast(type[Entity], STEPS[step_name].model)
    return column.target if column and column.is_reference else None


def skipped_names(step_name: str) -> dict[int, str]:
    """Return the names of the step's skipped records, which only their warnings know."""
    warnings = DataWarning.objects.open().filter(step_name=step_name, outcome="skipped")
    names = warnings.values_list("uex_id", "raw_payload__name")
    return {uex_id: str(name or "Unnamed") for uex_id, name in names if uex_id}


def names_in(model: Any, uex_ids: Iterable[int]) -> dict[int, str]:
    references = [
        field.name for field in model._meta.fields if field.is_relation and not field.null
    ]
    rows = model.objects.filter(uex_id__in=uex_ids).select_related(*references)
    return {row.uex_id: str(row) for row in rows}


def record_labels(mappings: Sequence[Mapping]) -> dict[int, str]:
    """Return a label such as "Dustbowl (25)" for each mapping's record."""
    labels = {mapping.pk: f"Not listed ({mapping.uex_id})" for mapping in mappings}
    for step_name in {mapping.step_name for mapping in mappings} & STEPS.keys():
        of_step = [mapping for mapping in mappings if mapping.step_name == step_name]
        names = skipped_names(step_name) | names_in(
            STEPS[step_name].model, [m.uex_id for m in of_step]
        )
        labels |= {m.pk: f"{names[m.uex_id]} ({m.uex_id})" for m in of_step if m.uex_id in names}
    return labels


def value_labels(mappings: Sequence[Mapping]) -> dict[int, str]:
    """Return each mapping's value as text, with a reference named after its target."""
    labels = {mapping.pk: mapping.value or "None" for mapping in mappings}
    referring = defaultdict(list)
    for mapping in mappings:
        target = target_of(mapping.step_name, mapping.key)
        if target and mapping.value.isdecimal():
            referring[target].append(mapping)
    for target, group in referring.items():
        names = names_in(target, [int(mapping.value) for mapping in group])
        labels |= {m.pk: f"{names.get(int(m.value), 'Not listed')} ({m.value})" for m in group}
    return labels

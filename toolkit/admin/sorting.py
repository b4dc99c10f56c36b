"""The order of the admin's lists: text regardless of case, and empty cells last."""

from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.db.models import CharField, F, Func, IntegerField, OrderBy, QuerySet, TextField, Value
from django.db.models.functions import Cast, Lower, NullIf

LARGEST_ELEMENT = "(SELECT max(element) FROM unnest(%(expressions)s) AS element)"


def natural_order(term: Any, rows: QuerySet[Any], *, blanks_last: bool) -> OrderBy:
    """Return a term of an ordering as readers expect it to work.

    Text sorts regardless of case, and a list sorts by its largest element. Either counts as blank
    when it is empty.
    """
    order = as_order_by(term)
    key = order.expression
    field = key.resolve_expression(rows.query.clone()).output_field
    if isinstance(field, CharField | TextField):
        key = Lower(NullIf(key, Value(""), output_field=TextField()))
    elif isinstance(field, ArrayField):
        key = Func(key, template=LARGEST_ELEMENT, output_field=field.base_field)
    if blanks_last:
        return OrderBy(key, order.descending, nulls_last=True)
    return OrderBy(key, order.descending, order.nulls_first, order.nulls_last)


def as_order_by(term: Any) -> Any:
    if isinstance(term, str):
        return OrderBy(F(term.removeprefix("-")), descending=term.startswith("-"))
    return term if isinstance(term, OrderBy) else OrderBy(term)


def first_number(column: str) -> Cast:
    """Return the first number in a column of text, so that "12" can sort after "2"."""
    digits = Func(F(column), Value("[0-9]{1,9}"), function="substring", output_field=TextField())
    return Cast(digits, IntegerField())

"""The template filters and tags of the admin's lists."""

from collections.abc import Iterator
from typing import Any

from django import template
from django.contrib.admin.views.main import ORDER_VAR
from django.http import HttpRequest

from toolkit.pages.display import value_of

register = template.Library()


@register.filter
def chosen_filters(changelist: Any) -> Iterator[tuple[str, str, str]]:
    """Yield each active filter's title, its choice, and the address of the list without it."""
    for spec in changelist.filter_specs:
        unchosen, *choices = spec.choices(changelist)
        for choice in choices:
            if choice["selected"]:
                yield spec.title, choice["display"], unchosen["query_string"]
    yield from linked_filters(changelist)


def linked_filters(changelist: Any) -> Iterator[tuple[str, str, str]]:
    """Yield the active filters that only a link can set, such as the orbit of terminals."""
    unoffered = changelist.unoffered_filters()
    for field in changelist.opts.fields:
        if field.name in unoffered:
            rows = changelist.result_list
            value = value_of(rows[0], field) if rows else changelist.params[field.name]
            # Not `remove`, which takes every name that starts with this one.
            yield field.verbose_name, value, changelist.get_query_string({field.name: None})


@register.simple_tag
def sort_url(changelist: Any, number: int, header: dict[str, Any]) -> str:
    """Return the address that sorts by this column alone: ascending, unless it already is."""
    is_upwards = header["sort_priority"] == 1 and header["ascending"]
    return str(changelist.get_query_string({ORDER_VAR: f"-{number}" if is_upwards else number}))


@register.filter
def filters_left_behind(request: HttpRequest) -> str:
    """Return the query string of the list that this page was opened from."""
    query = request.GET.get("_changelist_filters")
    return f"?{query}" if query else ""

"""For the admin's lists."""

from collections.abc import Iterator
from typing import Any

from django import template
from django.http import HttpRequest

register = template.Library()


@register.filter
def chosen_filters(changelist: Any) -> Iterator[tuple[str, str, str]]:
    """Each filter in use: its title, what is chosen, and the address of the list without it."""
    for spec in changelist.filter_specs:
        unchosen, *choices = spec.choices(changelist)
        for choice in choices:
            if choice["selected"]:
                yield spec.title, choice["display"], unchosen["query_string"]


@register.filter
def filters_left_behind(request: HttpRequest) -> str:
    """The query string of the list that this page was opened from."""
    query = request.GET.get("_changelist_filters")
    return f"?{query}" if query else ""

"""For the admin's lists."""

from collections.abc import Iterator
from typing import Any

from django import template

register = template.Library()


@register.filter
def chosen_filters(changelist: Any) -> Iterator[tuple[str, str, str]]:
    """Each filter in use: its title, what is chosen, and the address of the list without it."""
    for spec in changelist.filter_specs:
        unchosen, *choices = spec.choices(changelist)
        for choice in choices:
            if choice["selected"]:
                yield spec.title, choice["display"], unchosen["query_string"]

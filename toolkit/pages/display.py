"""Turning values into HTML. Whatever passes through here is escaped.

A bare row links to its page in the admin, so other pages give a link of their own in its place.
"""

import re
from collections.abc import Iterable
from datetime import datetime, timedelta
from decimal import Decimal
from functools import cache
from typing import Any
from urllib.parse import urlencode

from django.db.models import Field, Model
from django.urls import reverse
from django.utils import timezone
from django.utils.html import conditional_escape, format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe
from django.utils.timesince import timesince, timeuntil

NOTHING = mark_safe('<span class="st-quiet">&ndash;</span>')
WEB_ADDRESS = re.compile(r"https?://\S+", re.IGNORECASE)


def shown(value: Any) -> SafeString:
    """Return any value as HTML, such as a dash for nothing or "2 hours ago" for a time."""
    match value:
        case None | "" | []:
            return NOTHING
        case False:
            return mark_safe('<span class="st-quiet">No</span>')
        case True:
            return mark_safe("Yes")
        case Model():
            return link(page_url(type(value), value.pk), value)
        case datetime():
            return moment(value)
        case int() | Decimal():
            return mark_safe(f"{value:,.4f}".rstrip("0").rstrip("."))
        case list():
            return joined(map(shown, value), ", ")
        case str() if WEB_ADDRESS.fullmatch(value):
            return format_html('<a href="{0}" rel="noreferrer" class="st-link">{0}</a>', value)
    return conditional_escape(value)


def value_of(row: Model, field: "Field[Any, Any]") -> Any:
    """Return a field's value for display: a choice as its label, and an id without commas."""
    value = getattr(row, field.name)
    if field.name.endswith("uex_id") and value is not None:
        return str(value)
    return dict(field.flatchoices).get(value, value) if field.choices else value


def moment(when: datetime) -> SafeString:
    now = timezone.now()
    if abs(now - when) < timedelta(minutes=1):
        relative = "just now" if when <= now else "in a moment"
    else:
        relative = (
            f"{timesince(when, depth=1)} ago" if when < now else f"in {timeuntil(when, depth=1)}"
        )
    return format_html('<time title="{} UTC">{}</time>', f"{when:%Y-%m-%d %H:%M:%S}", relative)


def link(url: str, text: Any) -> SafeString:
    """Return a link, or just its text if there is no address."""
    if not url:
        return conditional_escape(text)
    return format_html('<a href="{}" class="st-link">{}</a>', url, text)


def badge(text: Any, tone: str = "plain") -> SafeString:
    return format_html('<span class="st-badge st-{}">{}</span>', tone, text)


def joined(parts: Iterable[Any], separator: str = " ") -> SafeString:
    return format_html_join(separator, "{}", ((part,) for part in parts if part))


def page_url(model: type[Model], pk: Any) -> str:
    return reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_change", args=[pk])


@cache  # The sidebar asks for every table's, on every page.
def unfiltered_list_url(model: type[Model]) -> str:
    return reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")


def list_url(model: type[Model], **filters: Any) -> str:
    url = unfiltered_list_url(model)
    return f"{url}?{urlencode(filters)}" if filters else url

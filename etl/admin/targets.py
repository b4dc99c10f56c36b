"""Choosing the row that a mapping points at, by its name."""

import re
from typing import Any

from django import forms
from django.db.models import Value
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from unfold.widgets import UnfoldAdminTextInputWidget

from catalog.models.base import Entity
from toolkit.matching import EXACT, NameIndex

ID = re.compile(r"(\d{1,9})|.*\((\d{1,9})\)")


class Suggesting(UnfoldAdminTextInputWidget):  # type: ignore[misc]
    """A text box that the browser completes. It stays quick with thousands of suggestions."""

    def __init__(self, suggestions: list[str]) -> None:
        super().__init__({"list": "targets", "autocomplete": "off", "placeholder": "Type a name"})
        self.suggestions = suggestions

    def render(self, *args: Any, **kwargs: Any) -> SafeString:
        options = format_html_join("", '<option value="{}">', zip(self.suggestions))
        box = super().render(*args, **kwargs)
        return format_html('{}<datalist id="targets">{}</datalist>', box, options)


class TargetField(forms.CharField):
    """Takes a suggestion, a name that only one row has, or a UEX id, and gives the UEX id."""

    def __init__(self, model: type[Entity]) -> None:
        system = "star_system__name" if hasattr(model, "star_system") else Value("")
        rows = model.objects.current().order_by("name").values_list("uex_id", "name", system)
        self.names = {uex_id: name for uex_id, name, _ in rows}
        self.labels = {pk: f"{name}{f', {at}' if at else ''} ({pk})" for pk, name, at in rows}
        self.noun = model._meta.verbose_name
        super().__init__(
            label=str(self.noun).capitalize(),
            required=False,
            help_text="Its name or UEX id. Blank means none.",
            widget=Suggesting(list(self.labels.values())),
        )

    def prepare_value(self, value: Any) -> Any:
        given = ID.fullmatch(value or "")
        return self.labels.get(int(given[1]), value) if given and given[1] else value

    def to_python(self, value: Any) -> str:
        typed = super().to_python(value) or ""
        if typed in ("", "0"):
            return ""
        if (given := ID.fullmatch(typed)) and int(given[1] or given[2]) in self.labels:
            return str(int(given[1] or given[2]))
        matches = NameIndex((pk, [name]) for pk, name in self.names.items()).matches(typed)
        exact = [match for match in matches if match.score == EXACT]
        if len(exact) == 1:
            return str(exact[0].thing)
        close = " or ".join(self.labels[match.thing] for match in (exact or matches)[:5])
        problem = f"{'More than one' if exact else 'No'} {self.noun} goes by that."
        raise forms.ValidationError(f"{problem} Did you mean {close}?" if close else problem)

"""The form for a mapping, which chooses the row that it points at by name."""

import re
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.contrib import admin
from django.db.models import Value
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from unfold.admin import ModelAdmin
from unfold.widgets import UnfoldAdminSelectWidget, UnfoldAdminTextInputWidget

from catalog.models.base import Entity
from etl.admin.display import StepFilter, record_named
from etl.corrections import check_mapping, mappable_columns
from etl.models import DataWarning, Mapping
from etl.steps import STEPS
from toolkit.admin.display import page_url
from toolkit.matching import EXACT, NameIndex

ID = re.compile(r"(\d{1,9})|.*\((\d{1,9})\)")
SUBJECT = ("step_name", "uex_id", "key")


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


def fix_url(request: HttpRequest, warning: DataWarning) -> str | None:
    """The form for the mapping that would mend this, if there can be one and the user may."""
    subject = {name: getattr(warning, name) for name in SUBJECT}
    if mapping := Mapping.objects.filter(**subject).first():
        return (
            page_url(Mapping, mapping.pk) if request.user.has_perm("etl.change_mapping") else None
        )
    mappable = warning.uex_id and warning.key in mappable_columns(warning.step_name)
    if mappable and request.user.has_perm("etl.add_mapping"):
        return f"{reverse('admin:etl_mapping_add')}?{urlencode(subject)}"
    return None


def choice(label: str, options: list[str], help_text: str = "") -> forms.ChoiceField:
    choices = [("", "Choose"), *((option, option) for option in sorted(options))]
    # What the form offers hangs on this choice, so making it loads the form again.
    widget = UnfoldAdminSelectWidget({"data-reloads-with": " ".join([*SUBJECT, "note"])})
    return forms.ChoiceField(label=label, choices=choices, help_text=help_text, widget=widget)


class MappingForm(forms.ModelForm[Mapping]):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if "value" not in self.fields:
            return  # The user may only look.
        is_new = not self.instance.pk
        given = self.data if self.is_bound and is_new else self.initial
        step_name, uex_id, key = (str(given.get(name, "")) for name in SUBJECT)
        columns = mappable_columns(step_name)
        self.fields["step_name"] = choice(
            "Step", [name for name in STEPS if mappable_columns(name)]
        )
        self.fields["key"] = choice("Key", list(columns), "As UEX spells it.")
        self.fields["note"].widget.attrs["rows"] = 2
        self.fields["value"].widget = UnfoldAdminTextInputWidget()
        if column := columns.get(key):
            if column.is_reference:
                self.fields["value"] = TargetField(column.target)
            elif column.name == "parent_uex_id":
                self.fields["value"] = TargetField(STEPS[step_name].model)
        if uex_id.isdecimal() and (row := record_named(step_name, int(uex_id[:10]))):
            self.fields["uex_id"].help_text = format_html("{}", row)
        for name in SUBJECT:
            self.fields[name].disabled = not is_new

    def clean(self) -> None:
        super().clean()
        if not self.errors:
            check_mapping(
                **{name: self.cleaned_data[name] for name in ("step_name", "key", "value")}
            )


@admin.register(Mapping)
class MappingAdmin(ModelAdmin):  # type: ignore[misc]
    menu, icon = "Sync", "build"
    form = MappingForm
    fields = (*SUBJECT, "value", "note")
    list_display = (*SUBJECT, "value", "note", "created_at")
    search_fields = ("=uex_id", "key", "value", "note")
    list_filter = (StepFilter,)
    ordering = ("-created_at",)

    def save_model(self, request: HttpRequest, obj: Mapping, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        hint = (
            'It applies at the next sync, which you can start from the <a href="{}">dashboard</a>.'
        )
        self.message_user(request, format_html(hint, reverse("admin:index")))

from typing import Any
from urllib.parse import urlencode

from django import forms
from django.contrib import admin
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from unfold.admin import ModelAdmin
from unfold.widgets import UnfoldAdminSelectWidget, UnfoldAdminTextInputWidget

from etl.admin.display import StepFilter, record_named
from etl.admin.targets import TargetField
from etl.corrections import check_mapping, mappable_columns
from etl.models import DataWarning, Mapping
from etl.steps import STEPS
from toolkit.admin.display import page_url

SUBJECT = ("step_name", "uex_id", "key")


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
                self.fields["value"] = TargetField(column.target)  # type: ignore[arg-type]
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

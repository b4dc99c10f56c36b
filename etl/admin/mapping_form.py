"""The form for a mapping, which chooses the row that it points at by name."""

import re
from collections.abc import Iterable
from typing import Any

from django import forms
from django.db.models import Value
from django.db.models.functions import Lower
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from unfold.widgets import UnfoldAdminSelectWidget, UnfoldAdminTextInputWidget

from catalog.models.base import Entity
from etl.admin.display import record_named
from etl.admin.mapping_names import record_labels, skipped_names, target_of
from etl.corrections import check_effect, check_mapping, mappable_columns
from etl.models import Mapping
from etl.steps import STEPS
from toolkit.matching import EXACT, NameIndex, squeezed
from toolkit.pages.display import link, page_url

UEX_ID = re.compile(r"\d{1,9}")
LABEL = re.compile(r"(.*)\((\d{1,9})\)")  # Such as "Kiln, Cinderfall (4)".
SUBJECT = ("step_name", "uex_id", "key")


class Suggesting(UnfoldAdminTextInputWidget):  # type: ignore[misc]
    """A suggesting text box is completed by the browser, quickly even with thousands of names."""

    def __init__(self, suggestions: Iterable[str] = ()) -> None:
        super().__init__({"autocomplete": "off"})
        self.suggestions = list(suggestions)

    def options_html(self) -> SafeString:
        return format_html_join("", '<option value="{}">', zip(self.suggestions))

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        box = super().render(name, value, {**(attrs or {}), "list": f"{name}-names"}, renderer)
        return format_html(
            '{}<datalist id="{}-names">{}</datalist>', box, name, self.options_html()
        )


class TargetField(forms.CharField):
    """A target field turns a suggestion, a name that only one row has, or a UEX id into the id."""

    def __init__(self, model: type[Entity], *, unstored: dict[int, str], **options: Any) -> None:
        system = "star_system__name" if hasattr(model, "star_system") else Value("")
        rows = [
            *model.objects.current().order_by(Lower("name")).values_list("uex_id", "name", system)
        ]
        rows += [(uex_id, name, "") for uex_id, name in unstored.items()]
        self.names = {uex_id: name for uex_id, name, _ in rows}
        self.labels = {pk: f"{name}{f', {at}' if at else ''} ({pk})" for pk, name, at in rows}
        self.noun = model._meta.verbose_name
        options.setdefault("label", str(self.noun).capitalize())
        super().__init__(widget=Suggesting(self.labels.values()), **options)

    def prepare_value(self, value: Any) -> Any:
        return self.labels.get(int(value), value) if UEX_ID.fullmatch(str(value)) else value

    def to_python(self, value: Any) -> str:
        typed = super().to_python(value) or ""
        if typed in ("", "0"):
            return ""
        if uex_id := self.id_in(typed):
            return str(uex_id)
        index = NameIndex((pk, [name]) for pk, name in self.names.items())
        matches = index.matches(typed)
        exact = [match for match in matches if match.score == EXACT]
        if len(exact) == 1:
            return str(exact[0].thing)
        if not matches and (label := LABEL.fullmatch(typed)):
            matches = index.matches(label[1].partition(",")[0])
        close = " or ".join(self.labels[match.thing] for match in (exact or matches)[:5])
        problem = f"{'More than one' if exact else 'No'} {self.noun} goes by that."
        raise forms.ValidationError(f"{problem} Did you mean {close}?" if close else problem)

    def id_in(self, typed: str) -> int | None:
        """Return the id that was typed alone, or after the name of the row that has it.

        Each table counts its own ids, so one that follows another name was meant for another table.
        """
        label = LABEL.fullmatch(typed)
        digits = label[2] if label else typed
        if not UEX_ID.fullmatch(digits) or (uex_id := int(digits)) not in self.labels:
            return None
        spellings = (digits, self.labels[uex_id], f"{self.names[uex_id]} ({uex_id})")
        return uex_id if squeezed(typed) in map(squeezed, spellings) else None


def choice(label: str, options: list[str], help_text: str = "") -> forms.ChoiceField:
    choices = [("", "Choose"), *((option, option) for option in sorted(options))]
    widget = UnfoldAdminSelectWidget()
    return forms.ChoiceField(label=label, choices=choices, help_text=help_text, widget=widget)


def record_field(step_name: str, typed: str) -> tuple[forms.Field, str]:
    """Return the field that chooses one of the step's records, and the hint to show below it."""
    if not mappable_columns(step_name):
        return forms.CharField(label="Record", widget=Suggesting()), "Choose a step first."
    step = STEPS[step_name]
    if issubclass(step.model, Entity):
        field = TargetField(step.model, unstored=skipped_names(step_name), label="Record")
        return field, f"The {field.noun}'s name or UEX id."
    row = UEX_ID.fullmatch(typed) and record_named(step_name, int(typed))
    hint = f"The {step.noun}'s UEX id." + (f" {typed} is {row}." if row else "")
    limits: dict[str, Any] = {"min_value": 1, "max_value": 999_999_999}
    return forms.IntegerField(label="Record", widget=Suggesting(), **limits), hint


def value_field(step_name: str, key: str) -> tuple[forms.Field, str]:
    """Return the field for the key's new value, and the hint to show below it."""
    if target := target_of(step_name, key):
        field = TargetField(target, unstored={}, required=False)
        return field, "Its name or UEX id. Blank means none."
    return forms.CharField(label="Value", required=False, widget=Suggesting()), "Blank means none."


def check_is_first(mapping: Mapping) -> None:
    if first := Mapping.objects.filter(**{n: getattr(mapping, n) for n in SUBJECT}).first():
        way = link(page_url(Mapping, first.pk), "Change that one")
        raise forms.ValidationError({"key": format_html("This has a mapping already. {}.", way)})


class MappingForm(forms.ModelForm[Mapping]):
    class Meta:
        model = Mapping
        fields = (*SUBJECT, "value", "note")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if "value" not in self.fields:
            return  # The user may only look.
        is_new = not self.instance.pk
        given = self.data if self.is_bound and is_new else self.initial
        step_name, uex_id, key = (str(given.get(name, "")) for name in SUBJECT)
        steps = [name for name in STEPS if mappable_columns(name)]
        self.fields["step_name"] = choice("Step", steps)
        self.fields["key"] = choice(
            "Key",
            list(mappable_columns(step_name)),
            "The part of the record to replace, as UEX spells it.",
        )
        self.fields["note"].widget.attrs["rows"] = 2
        self.hints: dict[str, str] = {}
        self.set_field("value", *value_field(step_name, key))
        if is_new:
            self.set_field("uex_id", *record_field(step_name, uex_id.strip()))
        else:
            self.fields["uex_id"] = forms.CharField(label="Record", widget=Suggesting())
            self.initial["uex_id"] = record_labels([self.instance])[self.instance.pk]
        for name in SUBJECT:
            self.fields[name].disabled = not is_new

    def set_field(self, name: str, field: forms.Field, hint: str) -> None:
        """Add a field whose hint the page can replace when the step or the key changes."""
        field.help_text = format_html('<span id="{}-help">{}</span>', name, hint)
        self.fields[name], self.hints[name] = field, hint

    def clean_uex_id(self) -> int | None:
        if self.instance.pk:
            return self.instance.uex_id
        return None if "step_name" in self.errors else int(self.cleaned_data["uex_id"])

    def clean(self) -> None:
        super().clean()
        if self.errors:
            return
        mapping = Mapping(**{name: self.cleaned_data[name] for name in (*SUBJECT, "value")})
        check_mapping(step_name=mapping.step_name, key=mapping.key, value=mapping.value)
        if not self.instance.pk:
            check_is_first(mapping)
        if not self.instance.pk or mapping.value != self.instance.value:
            check_effect(mapping)

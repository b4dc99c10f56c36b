"""The form for a mapping, which chooses the row that it points at by name."""

import re
from typing import Any

from django import forms
from django.db.models import Value
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from unfold.widgets import UnfoldAdminSelectWidget, UnfoldAdminTextInputWidget

from catalog.models.base import Entity
from etl.admin.display import record_named
from etl.admin.mapping_names import record_labels, skipped_names, target_of
from etl.corrections import check_effect, check_mapping, mappable_columns
from etl.models import Mapping
from etl.steps import STEPS
from toolkit.matching import EXACT, NameIndex
from toolkit.pages.display import link, page_url

ID = re.compile(r"(\d{1,9})|.*\((\d{1,9})\)")
SUBJECT = ("step_name", "uex_id", "key")


class Suggesting(UnfoldAdminTextInputWidget):  # type: ignore[misc]
    """A text box that the browser completes. It stays quick with thousands of suggestions."""

    def __init__(self, suggestions: list[str]) -> None:
        super().__init__({"autocomplete": "off", "placeholder": "Type a name"})
        self.suggestions = suggestions

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        options = format_html_join("", '<option value="{}">', zip(self.suggestions))
        box = super().render(name, value, {**(attrs or {}), "list": f"{name}-names"}, renderer)
        return format_html('{}<datalist id="{}-names">{}</datalist>', box, name, options)


class TargetField(forms.CharField):
    """Takes a suggestion, a name that only one row has, or a UEX id, and gives the UEX id."""

    def __init__(self, model: type[Entity], *, unstored: dict[int, str], **options: Any) -> None:
        system = "star_system__name" if hasattr(model, "star_system") else Value("")
        rows = [*model.objects.current().order_by("name").values_list("uex_id", "name", system)]
        rows += [(uex_id, name, "") for uex_id, name in unstored.items()]
        self.names = {uex_id: name for uex_id, name, _ in rows}
        self.labels = {pk: f"{name}{f', {at}' if at else ''} ({pk})" for pk, name, at in rows}
        self.noun = model._meta.verbose_name
        suggestions = Suggesting(list(self.labels.values()))
        options.setdefault("label", str(self.noun).capitalize())
        super().__init__(widget=suggestions, **options)

    def prepare_value(self, value: Any) -> Any:
        given = ID.fullmatch(str(value or ""))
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


def choice(label: str, options: list[str], help_text: str = "") -> forms.ChoiceField:
    choices = [("", "Choose"), *((option, option) for option in sorted(options))]
    # What the form offers hangs on this choice, so making it loads the form again.
    widget = UnfoldAdminSelectWidget({"data-reloads-with": " ".join([*SUBJECT, "note"])})
    return forms.ChoiceField(label=label, choices=choices, help_text=help_text, widget=widget)


def check_is_first(mapping: Mapping) -> None:
    if first := Mapping.objects.filter(**{n: getattr(mapping, n) for n in SUBJECT}).first():
        way = link(page_url(Mapping, first.pk), "Change that one")
        raise forms.ValidationError({"key": format_html("This has a mapping already. {}.", way)})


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
        if target := target_of(step_name, key):
            help_text = "Its name or UEX id. Blank means none."
            self.fields["value"] = TargetField(
                target, unstored={}, required=False, help_text=help_text
            )
        if not is_new:
            label = record_labels([self.instance])[self.instance.pk]
            self.fields["uex_id"] = forms.CharField(
                label="Record", widget=UnfoldAdminTextInputWidget()
            )
            self.initial["uex_id"] = label
        elif columns and issubclass(STEPS[step_name].model, Entity):
            self.fields["uex_id"] = TargetField(
                STEPS[step_name].model,
                unstored=skipped_names(step_name),
                label="Record",
                help_text="Its name or UEX id.",
            )
        elif uex_id.isdecimal() and (row := record_named(step_name, int(uex_id[:10]))):
            self.fields["uex_id"].help_text = format_html("{}", row)
        for name in SUBJECT:
            self.fields[name].disabled = not is_new

    def clean_uex_id(self) -> int:
        return int(self.instance.uex_id if self.instance.pk else self.cleaned_data["uex_id"])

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

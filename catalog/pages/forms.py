"""The filters above the trees and the offers."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.db.models.functions import Lower
from django.forms.utils import flatatt
from django.http import HttpRequest
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.text import capfirst

from catalog.models import FACILITIES, PAD_SIZES, StarSystem
from catalog.queries.facilities import facility_label
from catalog.queries.filters import Where
from toolkit.matching import LONGEST_QUERY

ANY = [("", "Any")]
PADS = [(size, size if size == PAD_SIZES[-1] else f"{size} or larger") for size in PAD_SIZES]
FACILITY_LABELS = sorted((flag, capfirst(facility_label(flag))) for flag in FACILITIES)


def search_box(placeholder: str) -> forms.CharField:
    widget = forms.SearchInput({"placeholder": placeholder, "autocomplete": "off"})
    return forms.CharField(label="Search", required=False, max_length=LONGEST_QUERY, widget=widget)


class LongSelect(forms.Select):
    """This select writes its options itself, since Django renders two templates for each one."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        chosen = self.format_value(value)
        rows = ((key, " selected" * (str(key) in chosen), label) for key, label in self.choices)
        options = format_html_join("", '<option value="{}"{}>{}</option>', rows)
        every_attr = flatatt({"name": name} | self.build_attrs(self.attrs, attrs))
        return format_html("<select{}>{}</select>", every_attr, options)


class PadField(forms.ChoiceField):
    """This field takes the smallest pad that a ship needs, in either case."""

    def __init__(self) -> None:
        unknown = f"A pad size is one of {', '.join(PAD_SIZES)}, so all sizes are shown."
        super().__init__(
            label="Pad size",
            choices=ANY + PADS,
            required=False,
            error_messages={"invalid_choice": unknown},
        )

    def to_python(self, value: Any) -> str:
        return str(value or "").strip().upper()

    def prepare_value(self, value: Any) -> str:
        return self.to_python(value)


class FilterForm(forms.Form):
    """This form reads the query string. A field in error says so, and filters nothing."""

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request.GET, label_suffix="")
        self.is_valid()

    @property
    def text(self) -> str:
        return str(self.cleaned_data.get("q", ""))

    @property
    def where(self) -> Where:
        chosen: dict[str, Any] = self.cleaned_data
        return Where(
            system=chosen["system"].pk if chosen.get("system") else None,
            live=None if chosen.get("all") else True,
            pad=chosen.get("pad") or None,
            facilities=tuple(chosen.get("facility", ())),
        )


class SearchForm(FilterForm):
    q = search_box("A place, terminal, commodity, ship or item")


class CommodityTreeForm(FilterForm):
    q = search_box("Name or code")
    all = forms.BooleanField(label="Include what is not live", required=False)


class LocationTreeForm(FilterForm):
    q = search_box("Any place or terminal")
    pad = PadField()
    all = forms.BooleanField(label="Include what is not live", required=False)
    facility = forms.MultipleChoiceField(
        label="Facilities",
        choices=FACILITY_LABELS,
        required=False,
        widget=forms.CheckboxSelectMultiple({"class": "st-chips"}),
    )


def system_meant(typed: str, systems: Iterable[StarSystem]) -> StarSystem | None:
    """Return the system that an address gives by its key, its name or its code."""
    wanted = typed.strip().casefold()
    for system in systems:
        if wanted in (
            str(each).casefold() for each in (system.pk, system.name, system.code) if each
        ):
            return system
    return None


class SystemField(forms.ModelChoiceField[StarSystem]):
    """This field also takes a system's name, which people type into an address."""

    def find(self, typed: str) -> StarSystem | None:
        return system_meant(typed, self.queryset or ())

    def to_python(self, value: Any) -> StarSystem | None:
        system = self.find(value) if value else None
        if value and not system:
            raise forms.ValidationError("No live star system has that name, so all are shown.")
        return system

    def bound_data(self, data: Any, initial: Any) -> StarSystem | None:
        return self.find(data) if data else None


class OffersForm(FilterForm):
    system = SystemField(
        StarSystem.objects.current().filter(is_available_live=True).order_by(Lower("name")),
        label="Star system",
        empty_label="Any",
        required=False,
    )
    pad = PadField()
    all = forms.BooleanField(label="Include terminals that are not live", required=False)

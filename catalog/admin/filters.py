"""The filters of the catalog's lists."""

from collections import Counter
from collections.abc import Iterable, Sequence
from copy import copy
from html import escape
from typing import Any
from uuid import UUID

from django.contrib.admin import SimpleListFilter
from django.db.models import Model, QuerySet
from django.db.models.functions import Lower
from django.http import HttpRequest
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import capfirst

from catalog.admin.labels import category_labels
from catalog.models import PAD_SIZES, CatalogRow, Category, Entity, StarSystem, Terminal
from catalog.pages.forms import FACILITY_LABELS, PADS, system_meant
from catalog.pages.places import unknown_pads_note
from catalog.queries.atlas import atlas
from catalog.queries.cache import until_changed
from catalog.queries.filters import Where, conditions_for
from catalog.queries.kinds import GOODS, KINDS, LOCATIONS, Named, named
from catalog.queries.names import NoMatchError, Tables, resolve
from toolkit.admin.filters import Choice, Choices
from toolkit.matching import LONGEST_QUERY, PHRASE, squeezed
from toolkit.pages.display import joined, link

MOST_SUGGESTED = 1000


class Listing(Choice):
    title = parameter_name = "listing"
    unchosen = "Current"
    options = [("retired", "Retired"), ("unresolved", "Unresolved"), ("all", "All")]
    help_text = (
        "UEX has stopped listing a retired row. An unresolved row depends on one that is "
        "retired or missing, such as a price on its terminal."
    )

    def narrow(self, rows: Any, value: str | None) -> Any:
        match value:
            case None:
                return rows.browsable()
            case "retired":
                return rows.exclude(retired_at=None)
            case "unresolved":
                fit = rows.model.BROWSABLE
                return rows.current().exclude(fit) if fit else rows.none()
        return rows


class System(Choice):
    title, parameter_name = "star system", "system"

    def lookups(self, request: HttpRequest, model_admin: Any) -> Choices:
        """Offer the live systems, and any other that a link has chosen."""
        systems = StarSystem.objects.current().only("name", "code", "is_available_live")
        systems = systems.order_by(Lower("name"))
        if chosen := system_meant(self.value() or "", systems):
            self.used_parameters["system"] = str(chosen.pk)  # It may have been given by name.
        return [(str(s.pk), s.name) for s in systems if s.is_available_live or s == chosen]

    def narrow(self, rows: QuerySet[Any], value: str | None) -> QuerySet[Any]:
        return Where(system=UUID(value)).narrow(rows) if value else rows


class Live(Choice):
    title = parameter_name = "live"
    options = [("yes", "Yes"), ("no", "No")]
    help_text = "What is live is in the game now."

    def narrow(self, rows: QuerySet[Any], value: str | None) -> QuerySet[Any]:
        return Where(live=value == "yes").narrow(rows) if value else rows


class Pad(Choice):
    title, parameter_name = "pad size", "pad"
    options = [*PADS, ("unknown", "Unknown")]

    def narrow(self, rows: QuerySet[Any], value: str | None) -> QuerySet[Any]:
        return with_unknown_pads(rows) if value == "unknown" else Where(pad=value).narrow(rows)


def with_unknown_pads(rows: QuerySet[Any]) -> QuerySet[Any]:
    known = Where(pad=PAD_SIZES[0]).condition(rows.model)
    return rows.exclude(known)


def left_out_for_pads(request: HttpRequest, changelist: Any) -> str:
    """Return a sentence about the rows that the pad filter dropped for unknown pads, if any."""
    if request.GET.get("pad") not in PAD_SIZES:
        return ""
    # A copy, since asking a list for rows replaces its filters.
    rows = copy(changelist).get_queryset(request, exclude_parameters=["pad"])
    notes = unknown_pads_note(with_unknown_pads(rows).count(), "row")
    url = changelist.get_query_string({"pad": "unknown"})
    return joined([*notes, link(url, "List those")]) if notes else ""


class Facility(Choice):
    title = parameter_name = "facility"
    options = FACILITY_LABELS

    def narrow(self, rows: QuerySet[Any], value: str | None) -> QuerySet[Any]:
        return Where(facilities=(value,)).narrow(rows) if value else rows


class Flag(Choice):
    title = parameter_name = "flag"

    def lookups(self, request: HttpRequest, model_admin: Any) -> Choices:
        flags = [field for field in model_admin.opts.fields if field.name.startswith("is_")]
        labels = [(field.name, capfirst(field.verbose_name)) for field in flags]
        return sorted((pair for pair in labels if pair[1] != "Live"), key=lambda pair: pair[1])

    def narrow(self, rows: QuerySet[Any], value: str | None) -> QuerySet[Any]:
        return rows.filter(**{value: True}) if value else rows


class InCategory(Choice):
    title = parameter_name = "category"

    def lookups(self, request: HttpRequest, model_admin: Any) -> Choices:
        used = Category.objects.filter(pk__in=model_admin.model.objects.values("category"))
        labels = category_labels(used.order_by(Lower("name")))
        return [(str(category.pk), label) for category, label in labels.items()]

    def narrow(self, rows: QuerySet[Any], value: str | None) -> QuerySet[Any]:
        return rows.filter(category=value) if value else rows


def row_meant(model: type[Entity], typed: str, tables: Tables = ()) -> Named | None:
    """Find a row by its key, as links give it, or by a name in `tables` or else in its own.

    A ValueError says why there is none.
    """
    if not typed.strip():
        return None
    noun = str(model._meta.verbose_name)
    try:
        key = UUID(typed)
    except ValueError:
        return resolve(typed[:LONGEST_QUERY], tables or [model], noun, worst_grade=PHRASE)
    if row := model.objects.filter(pk=key).first():
        return named(row)
    raise NoMatchError(typed, noun)


class OneRow(SimpleListFilter):
    """This filter keeps the rows of exactly one good or location, which a search cannot do."""

    template = "admin/catalog/row_filter.html"
    parameter_name: str
    target: type[Entity]
    named_in: Tables = ()
    placeholder = "Its name"

    def has_output(self) -> bool:
        return True

    def lookups(self, request: HttpRequest, model_admin: Any) -> Choices:
        self.row, self.fault, typed = None, "", self.value() or ""
        try:
            self.row = row_meant(self.target, typed, self.named_in)
        except ValueError as fault:
            self.fault = str(fault)
        return [(typed, self.describe(self.row) if self.row else typed)] if typed else []

    def describe(self, row: Named) -> str:
        return row.name

    def ids_of(self, row: Named) -> list[UUID]:
        return [row.id]

    def box_text(self) -> str:
        """Return the text for the filter's box, which selects the same rows if applied again."""
        return self.row.name if self.row else self.value() or ""

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if self.fault:
            return queryset.none()
        if not self.row:
            return queryset
        return queryset.filter(**{f"{self.parameter_name}__in": self.ids_of(self.row)})

    def other_parameters(self) -> list[tuple[str, str]]:
        """Return the rest of the query string, for the filter's form to send again."""
        others = (
            pair for pair in self.request.GET.lists() if pair[0] not in (self.parameter_name, "p")
        )
        return [(name, value) for name, values in others for value in values]

    def options(self) -> SafeString:
        """Return the suggestions as HTML. A template's loop would take longer than the list."""
        return mark_safe("".join(f'<option value="{escape(name)}">' for name in self.suggestions()))

    def suggestions(self) -> Iterable[str]:
        names = (
            self.target.objects.browsable().order_by(Lower("name")).values_list("name", flat=True)
        )
        few = list(names[:MOST_SUGGESTED])
        return few if len(few) < MOST_SUGGESTED else []


class AtTerminal(OneRow):
    """This filter keeps the rows of one terminal, or of all the terminals in a named place."""

    title = parameter_name = "terminal"
    target = Terminal
    named_in = tuple(LOCATIONS.values())
    placeholder = "Its name, or a place's"

    def describe(self, row: Named) -> str:
        if row.kind == "terminal":
            return row.name
        count, kind = len(self.ids_of(row)), LOCATIONS[row.kind]._meta.verbose_name
        return f"{'all ' if count > 1 else ''}{count or 'none'} in the {kind} {row.name}"

    def ids_of(self, row: Named) -> list[UUID]:
        if row.kind == "terminal":
            return [row.id]
        known = atlas()
        return [terminal.id for terminal in known.terminals_in(known.nodes[row.id])]

    def box_text(self) -> str:
        if self.row and self.row.kind == "terminal":
            return terminal_spellings().get(self.row.uex_id, self.row.name)
        return self.value() or ""

    def suggestions(self) -> Iterable[str]:
        return terminal_spellings().values()


def load_terminal_spellings() -> dict[int, str]:
    """Return each terminal's name by UEX id, with its reference if another location shares it."""
    first, *others = (model.objects.browsable().values_list("name") for model in LOCATIONS.values())
    uses = Counter(squeezed(name) for (name,) in first.union(*others, all=True))
    terminals = Terminal.objects.browsable().order_by(Lower("name"), "uex_id")
    return {
        uex_id: name if uses[squeezed(name)] == 1 else f"{name} (terminal:{uex_id})"
        for uex_id, name in terminals.values_list("uex_id", "name")
    }


terminal_spellings = until_changed(load_terminal_spellings, *LOCATIONS.values())


def one_row(reference: Any) -> type[OneRow]:
    """Return the filter that keeps the rows whose `reference`, a foreign key, points at one row."""
    if reference.name == "terminal":
        return AtTerminal

    class ByReference(OneRow):
        title, parameter_name = reference.verbose_name, reference.name
        target = reference.related_model

    return ByReference


def filters_for(model: type[Model], searched: Sequence[str] = ()) -> list[Any]:
    """Return the filters that mean something for this table."""
    conditions = conditions_for(model)
    applies = {
        Live: "live" in conditions,
        System: "system" in conditions and model is not StarSystem,
        Pad: "pad" in conditions,
        Listing: issubclass(model, CatalogRow),
        Facility: "facility" in conditions,
        Flag: True,
    }
    names = (name for name in searched if name in (*GOODS, "terminal"))
    references = [one_row(model._meta.get_field(name)) for name in names]
    return [*references, *(each for each, suits in applies.items() if suits)]


def filters_in_address(request: HttpRequest, model: type[Model], offered: list[Any]) -> list[Any]:
    """Return a filter for each other reference that the address names, as in `?orbit=hurston`."""
    taken = {getattr(each, "parameter_name", each) for each in offered}
    return [
        one_row(field)
        for field in model._meta.fields
        if field.name in request.GET.keys() - taken and field.related_model in KINDS.values()
    ]

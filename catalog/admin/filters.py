"""The filters of the catalog's lists."""

from typing import Any
from uuid import UUID

from django.db.models import Model, QuerySet
from django.http import HttpRequest
from django.utils.text import capfirst

from catalog.admin.labels import category_labels
from catalog.models import CatalogRow, Category, StarSystem
from catalog.pages.forms import FACILITY_LABELS, PADS
from catalog.queries.filters import Where, conditions_for
from toolkit.admin.filters import Choice, Choices


class Listing(Choice):
    title = parameter_name = "listing"
    unchosen = "Current"
    options = [("retired", "Retired"), ("unresolved", "Unresolved"), ("all", "All")]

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
        """The live ones, and any other that a link has chosen."""
        systems = StarSystem.objects.current().order_by("name")
        return [
            (str(pk), name)
            for pk, name, is_live in systems.values_list("pk", "name", "is_available_live")
            if is_live or str(pk) == self.value()
        ]

    def narrow(self, rows: QuerySet[Any], value: str | None) -> QuerySet[Any]:
        return Where(system=UUID(value)).narrow(rows) if value else rows


class Pad(Choice):
    title, parameter_name, options = "pad size", "pad", PADS

    def narrow(self, rows: QuerySet[Any], value: str | None) -> QuerySet[Any]:
        return Where(pad=value).narrow(rows)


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
        labels = category_labels(used.order_by("name"))
        return [(str(category.pk), label) for category, label in labels.items()]

    def narrow(self, rows: QuerySet[Any], value: str | None) -> QuerySet[Any]:
        return rows.filter(category=value) if value else rows


def filters_for(model: type[Model]) -> list[Any]:
    """Those that mean something for this table."""
    conditions = conditions_for(model)
    applies = {
        "is_available_live": hasattr(model, "is_available_live"),
        System: "system" in conditions and model is not StarSystem,
        Pad: "pad" in conditions,
        Listing: issubclass(model, CatalogRow),
        Facility: "facility" in conditions,
        Flag: True,
    }
    return [each for each, suits in applies.items() if suits]

"""The list of mappings, and the way from a warning to the one that would mend it."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import urlencode

from django.contrib import admin
from django.contrib.auth.decorators import permission_required
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.html import format_html

from etl.admin.display import StepFilter
from etl.admin.mapping_form import SUBJECT, MappingForm
from etl.admin.mapping_names import record_labels, value_labels
from etl.corrections import mappable_columns
from etl.models import DataWarning, Mapping
from toolkit.admin.pages import ListAdmin
from toolkit.admin.site import admin_page
from toolkit.matching import words_of
from toolkit.pages.display import page_url


def fix_url(request: HttpRequest, warning: DataWarning) -> str | None:
    """Return the address of the form that would mend the warning, if this user can use one."""
    subject = {name: getattr(warning, name) for name in SUBJECT}
    if mapping := Mapping.objects.filter(**subject).first():
        return (
            page_url(Mapping, mapping.pk) if request.user.has_perm("etl.change_mapping") else None
        )
    mappable = warning.uex_id and warning.key in mappable_columns(warning.step_name)
    if mappable and request.user.has_perm("etl.add_mapping"):
        return f"{reverse('admin:etl_mapping_add')}?{urlencode(subject)}"
    return None


@admin_page("mappings/choices/", "mapping-choices")
@permission_required("etl.add_mapping", raise_exception=True)
def choices(request: HttpRequest) -> HttpResponse:
    """Serve the parts of an open form that change with its step, its record and its key."""
    chosen = {name: request.GET.get(name, "") for name in SUBJECT}
    is_new_step = chosen["step_name"] != request.GET.get("choices_of")
    if chosen["key"] not in mappable_columns(chosen["step_name"]):
        chosen["key"] = ""
    context = {"form": MappingForm(initial=chosen), "is_new_step": is_new_step}
    return render(request, "admin/etl/mapping_choices.html", context)


def mentions(mapping: Mapping, typed_words: list[str]) -> bool:
    """Tell whether the mapping's row in the list has each word. A number must match whole."""
    cells = (
        mapping.record_label,
        mapping.step_name,
        mapping.key,
        mapping.value_label,
        mapping.note,
    )
    words = words_of(" ".join(cells))
    letters = "".join(words)
    return all(word in (words if word.isdecimal() else letters) for word in typed_words)


@admin.register(Mapping)
class MappingAdmin(ListAdmin):
    menu, icon = "Sync", "build"
    form = MappingForm
    intro = (
        "A mapping replaces one value in one of UEX's records at every sync. Use it to mend a "
        "mistake that UEX keeps sending."
    )
    columns = ("record", "step_name", "key", "new_value", "note", "created_at")
    search_fields = ("note",)  # This only shows the box: see `get_search_results`.
    change_form_before_template = "admin/etl/mapping_refresher.html"
    list_filter = (StepFilter,)
    ordering = ("-created_at",)

    def get_fields(self, request: HttpRequest, obj: Mapping | None = None) -> tuple[str, ...]:
        if obj and not self.has_change_permission(request, obj):
            return ("step_name", "record", "key", "new_value", "note")
        return (*SUBJECT, "value", "note")

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Mapping], search_term: str
    ) -> tuple[QuerySet[Mapping], bool]:
        """Search the text that the list shows, whose names come from many tables."""
        if not (words := words_of(search_term)):
            return queryset, False
        mappings = list(queryset.all())
        self.prepare(mappings)
        return queryset.filter(pk__in=[m.pk for m in mappings if mentions(m, words)]), False

    def get_object(self, request: HttpRequest, *args: Any) -> Mapping | None:
        mapping: Mapping | None = super().get_object(request, *args)
        self.prepare([mapping] if mapping else [])
        return mapping

    def get_deleted_objects(self, objs: Sequence[Mapping], request: HttpRequest) -> Any:
        self.prepare(objs)
        return super().get_deleted_objects(objs, request)

    def prepare(self, rows: Sequence[Mapping]) -> None:
        records, values = record_labels(rows), value_labels(rows)
        for row in rows:
            row.record_label, row.value_label = records[row.pk], values[row.pk]

    @admin.display(ordering="uex_id")
    def record(self, mapping: Mapping) -> str:
        return mapping.record_label

    @admin.display(description="value", ordering="value")
    def new_value(self, mapping: Mapping) -> str:
        return mapping.value_label

    def save_model(self, request: HttpRequest, obj: Mapping, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        self.prepare([obj])
        hint = 'Mappings apply at the next sync. <a class="underline" href="{}">Start one</a>.'
        self.message_user(request, format_html(hint, reverse("admin:index")))

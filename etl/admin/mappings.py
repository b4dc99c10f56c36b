"""The list of mappings, and the way from a warning to the one that would mend it."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import urlencode

from django.contrib import admin
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

from etl.admin.display import StepFilter
from etl.admin.mapping_form import SUBJECT, MappingForm
from etl.admin.mapping_names import record_labels, value_labels
from etl.corrections import mappable_columns
from etl.models import DataWarning, Mapping
from toolkit.admin.pages import ListAdmin
from toolkit.pages.display import page_url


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


@admin.register(Mapping)
class MappingAdmin(ListAdmin):
    menu, icon = "Sync", "build"
    form = MappingForm
    columns = ("record", "step_name", "key", "new_value", "note", "created_at")
    search_fields = ("=uex_id", "key", "value", "note")
    list_filter = (StepFilter,)
    ordering = ("-created_at",)

    def get_fields(self, request: HttpRequest, obj: Mapping | None = None) -> tuple[str, ...]:
        if obj and not self.has_change_permission(request, obj):
            return ("step_name", "record", "key", "new_value", "note")
        return (*SUBJECT, "value", "note")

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

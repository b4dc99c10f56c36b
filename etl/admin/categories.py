"""Giving commodities a category, which UEX does not."""

from typing import Any, ClassVar

from django import forms
from django.contrib import admin, messages
from django.contrib.auth.decorators import permission_required
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.views.decorators.http import require_POST
from unfold.admin import ModelAdmin

from catalog.admin.hooks import commodity_tree_actions
from catalog.models import Category, Commodity
from etl.corrections import assign_category
from etl.models import CommodityCategoryMap
from toolkit.admin.site import admin_page

MAY_ASSIGN = "etl.change_commoditycategorymap"


class CategoryPicker:
    template: ClassVar[str] = "admin/etl/assign_category.html"

    def categories(self) -> QuerySet[Category]:
        return Category.objects.current().order_by("section", "name")


@commodity_tree_actions.add
def offer_categories(request: HttpRequest) -> list[CategoryPicker]:
    return [CategoryPicker()] if request.user.has_perm(MAY_ASSIGN) else []


class AssignmentForm(forms.Form):
    commodities = forms.ModelMultipleChoiceField(
        Commodity.objects.all(), error_messages={"required": "Tick at least one commodity."}
    )
    category = forms.ModelChoiceField(Category.objects.current(), required=False)

    def clean_category(self) -> Any:
        if not self.cleaned_data["category"] and "clear" not in self.data:
            raise forms.ValidationError("Choose a category to assign.")
        return None if "clear" in self.data else self.cleaned_data["category"]


@admin_page("commodities/assign/", "assign-category")
@require_POST
@permission_required(MAY_ASSIGN, raise_exception=True)
def assign(request: HttpRequest) -> HttpResponse:
    form = AssignmentForm(request.POST)
    if form.is_valid():
        count, category = assign_category(**form.cleaned_data), form.cleaned_data["category"]
        subject = f"{count:,} {pluralize(count, 'commodity is,commodities are')}"
        messages.success(request, f"{subject} now in {category or 'no category'}.")
    for errors in form.errors.values():
        messages.error(request, " ".join(map(str, errors)))
    return redirect(reverse("admin:commodity-tree", query=request.GET))


@admin.register(CommodityCategoryMap)
class CategoryMapAdmin(ModelAdmin):  # type: ignore[misc]
    menu = "Goods"
    list_display = ("commodity", "category")
    search_fields = ("commodity__name", "category__name")
    autocomplete_fields = ("commodity", "category")
    ordering = ("commodity__name",)

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["commodity"] if obj else []

    def save_model(self, request: HttpRequest, obj: CommodityCategoryMap, *_: Any) -> None:
        assign_category(commodities=[obj.commodity], category=obj.category)
        obj.pk = CommodityCategoryMap.objects.get(commodity=obj.commodity).pk

    def delete_model(self, request: HttpRequest, obj: CommodityCategoryMap) -> None:
        assign_category(commodities=[obj.commodity], category=None)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        assign_category(
            commodities=Commodity.objects.filter(category_map__in=queryset), category=None
        )

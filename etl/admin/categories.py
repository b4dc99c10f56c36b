"""Giving commodities a category, which UEX does not."""

from itertools import groupby
from operator import attrgetter
from typing import Any, ClassVar

from django import forms
from django.contrib import admin, messages
from django.contrib.auth.decorators import permission_required
from django.db.models import QuerySet
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.views.decorators.http import require_POST

from catalog.admin.hooks import commodity_tree_actions
from catalog.admin.labels import category_labels
from catalog.models import Category, Commodity
from etl.corrections import assign_category
from etl.models import CommodityCategoryMap
from toolkit.admin.pages import ListAdmin, page
from toolkit.admin.site import admin_page
from toolkit.pages.widgets import Table

MAY_ASSIGN = "etl.change_commoditycategorymap"


def category_choices() -> list[tuple[str, list[tuple[Any, str]]]]:
    """Return the categories as a select's choices, grouped by section."""
    labels = category_labels(
        Category.objects.current().order_by(Lower("section"), Lower("name"), "uex_id")
    )
    return [
        (section or "Other", [(category.pk, labels[category]) for category in categories])
        for section, categories in groupby(labels, attrgetter("section"))
    ]


class CategoryPicker:
    template: ClassVar[str] = "admin/etl/assign_category.html"
    sections = staticmethod(category_choices)


@commodity_tree_actions.add
def offer_categories(request: HttpRequest) -> list[CategoryPicker]:
    return [CategoryPicker()] if request.user.has_perm(MAY_ASSIGN) else []


class AssignmentForm(forms.Form):
    commodities = forms.ModelMultipleChoiceField(
        Commodity.objects.select_related("category").order_by(Lower("name")),
        error_messages={"required": "Tick at least one commodity."},
    )
    category = forms.ModelChoiceField(Category.objects.current(), required=False)

    def clean_category(self) -> Any:
        if not self.cleaned_data["category"] and "remove" not in self.data:
            raise forms.ValidationError("Choose a category to assign.")
        return None if "remove" in self.data else self.cleaned_data["category"]


@admin_page("commodities/assign/", "assign-category")
@require_POST
@permission_required(MAY_ASSIGN, raise_exception=True)
def assign(request: HttpRequest) -> HttpResponse:
    form = AssignmentForm(request.POST)
    tree_url = reverse("admin:commodity-tree", query=QueryDict(request.POST.get("tree", "")))
    if not form.is_valid():
        for errors in form.errors.values():
            messages.error(request, " ".join(map(str, errors)))
        return redirect(tree_url)
    commodities, category = form.cleaned_data["commodities"], form.cleaned_data["category"]
    losing = [each for each in commodities if each.category not in (None, category)]
    if losing and "confirmed" not in request.POST:
        return confirmation(request, losing, category, tree_url)
    count = assign_category(commodities=commodities, category=category)
    subject = f"{count:,} {pluralize(count, 'commodity is,commodities are')}"
    messages.success(request, f"{subject} now in {category or 'no category'}.")
    return redirect(f"{tree_url}#done")  # At #done, ticks.js forgets the ticks.


def confirmation(
    request: HttpRequest, losing: list[Commodity], category: Category | None, back_url: str
) -> HttpResponse:
    verb = "Replace" if category else "Remove"
    subject = f"{len(losing):,} {pluralize(len(losing), 'commodity,commodities')}"
    sent = ("commodities", "category", "remove", "tree")
    return page(
        request,
        "confirm",
        f"{verb} the category of {subject}?",
        consequences=[
            "Operators assigned these. UEX does not know them, so no sync restores them."
        ],
        fields=[(name, value) for name in sent for value in request.POST.getlist(name)],
        verb=f"{verb} it with {category}" if category else "Remove it",
        back_url=back_url,
        widgets=[
            Table("As they are now", ["Commodity", "Category"], [(c, c.category) for c in losing])
        ],
    )


@admin.register(CommodityCategoryMap)
class CategoryMapAdmin(ListAdmin):
    menu = "Goods"
    intro = (
        "UEX gives commodities no category, so operators assign them. The commodity tree "
        "assigns many at once."
    )
    columns = ("commodity", "category")
    search_fields = ("commodity__name", "category__name")
    ordering = ("commodity__name",)

    def formfield_for_foreignkey(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        field = super().formfield_for_foreignkey(db_field, request, **kwargs)
        if db_field.name == "category":
            field.choices = [("", "Choose"), *category_choices()]
        else:
            field.queryset = Commodity.objects.current().order_by(Lower("name"))
        return field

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

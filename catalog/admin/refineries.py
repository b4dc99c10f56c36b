"""The admin's tables of refining methods and refinery bonuses."""

from django.contrib import admin

from catalog.admin.tables import CatalogAdmin
from catalog.models import RefineryMethod, RefineryYield


@admin.register(RefineryMethod)
class RefineryMethodAdmin(CatalogAdmin):
    columns = ("name", "code", "rating_yield", "rating_cost", "rating_speed")


@admin.register(RefineryYield)
class RefineryYieldAdmin(CatalogAdmin):
    menu = "Prices"
    columns = ("commodity", "terminal", "value", "value_week", "value_month", "reported_at")
    search_fields = ("commodity", "terminal")
    ordering = ("-value", "terminal__name", "uex_id")  # As on an ore's page.

"""The admin's tables of factions, companies and game versions."""

from django.contrib import admin

from catalog.admin.tables import CatalogAdmin
from catalog.models import Company, Faction, GameRelease, GameVersion, Jurisdiction


@admin.register(Faction)
class FactionAdmin(CatalogAdmin):
    columns = ("name", "is_piracy", "is_bounty_hunting", "uex_id")
    related = ("jurisdictions", "terminals")


@admin.register(Jurisdiction)
class JurisdictionAdmin(CatalogAdmin):
    columns = ("name", "nickname", "faction", "live", "uex_id")


@admin.register(Company)
class CompanyAdmin(CatalogAdmin):
    columns = ("name", "industry", "is_vehicle_manufacturer", "is_item_manufacturer", "uex_id")
    search_fields = ("name", "industry")
    related = ("vehicles", "items", "commodities", "terminals")


@admin.register(GameVersion)
class GameVersionAdmin(CatalogAdmin):
    columns = ("live", "ptu", "updated_at")
    search_fields = ("live", "ptu")
    ordering = ("live",)


@admin.register(GameRelease)
class GameReleaseAdmin(CatalogAdmin):
    columns = ("name", "released_at", "uex_id")
    ordering = ("-released_at", "uex_id")

"""The factions, jurisdictions and companies of the game."""

from typing import TYPE_CHECKING

from django.apps import apps
from django.db import models

from catalog.models.base import Available, Entity, flag, link, numbers, published, text, url

if TYPE_CHECKING:
    from catalog.models.space import StarSystem


@published
class Faction(Entity):
    ONLY_DESCRIBES = True

    wiki = url()
    is_piracy = flag("piracy")
    is_bounty_hunting = flag("bounty hunting")
    # Systems and factions name each other. Holding this side by UEX id needs no second pass.
    ids_star_systems = numbers("star systems' UEX ids")
    ids_factions_friendly = numbers("friendly factions' UEX ids")
    ids_factions_hostile = numbers("hostile factions' UEX ids")

    class Meta:
        db_table = "station_factions"

    @property
    def star_systems(self) -> "models.QuerySet[StarSystem]":
        """Return the systems where this faction is present."""
        systems: type[StarSystem] = apps.get_model("catalog", "StarSystem")
        return systems.objects.current().filter(uex_id__in=self.ids_star_systems)


@published
class Jurisdiction(Entity, Available):
    ONLY_DESCRIBES = True

    nickname = text(255)
    faction = link(Faction, related_name="jurisdictions")
    wiki = url()
    is_default = flag("default")

    class Meta:
        db_table = "station_jurisdictions"


@published
class Company(Entity):
    ONLY_DESCRIBES = True

    nickname = text(255)
    industry = text(255)
    wiki = url()
    is_item_manufacturer = flag("makes items")
    is_vehicle_manufacturer = flag("makes vehicles")

    class Meta:
        db_table = "station_companies"
        verbose_name_plural = "companies"

"""The four kinds of place where a ship can stop."""

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models

from catalog.models.base import flag, link, published, text, url
from catalog.models.space import Location, Moon, Orbit, Planet, StarSystem

PAD_SIZES = ("XS", "S", "M", "L", "XL")  # Smallest first.


class Place(Location):
    code = text(50)
    nickname = text(255)
    star_system = link(StarSystem)
    orbit = link(Orbit)
    planet = link(Planet)
    moon = link(Moon)
    # Empty means unknown. Filter with `pad_types__contains`, which uses the index.
    pad_types = ArrayField(models.TextField(), verbose_name="pads", default=list, blank=True)

    is_monitored = flag("monitored")
    is_armistice = flag("armistice")
    is_landable = flag("landable")
    is_decommissioned = flag("decommissioned")
    has_quantum_marker = flag("quantum marker")
    has_trade_terminal = flag("trade terminal")
    has_habitation = flag("habitation")
    has_refinery = flag("refinery")
    has_cargo_center = flag("cargo center")
    has_clinic = flag("clinic")
    has_food = flag("food")
    has_shops = flag("shops")
    has_refuel = flag("refuel")
    has_repair = flag("repair")
    has_gravity = flag("gravity")
    has_loading_dock = flag("loading dock")
    has_docking_port = flag("docking port")
    has_freight_elevator = flag("freight elevator")

    class Meta:
        abstract = True
        indexes = [GinIndex(name="%(class)s_pad_types", fields=["pad_types"])]


FACILITIES = tuple(field.name for field in Place._meta.fields if field.name.startswith("has_"))


@published
class City(Place):
    wiki = url()

    class Meta(Place.Meta):
        db_table = "station_cities"
        default_related_name = "cities"
        verbose_name_plural = "cities"


@published
class SpaceStation(Place):
    city = link(City, verbose_name="nearby city")
    is_lagrange = flag("at a Lagrange point")
    is_jump_point = flag("at a jump point")

    class Meta(Place.Meta):
        db_table = "station_space_stations"
        default_related_name = "space_stations"


@published
class Outpost(Place):
    class Meta(Place.Meta):
        db_table = "station_outposts"
        default_related_name = "outposts"


@published
class Poi(Place):
    type = text(100)
    subtype = text(100)
    space_station = link(SpaceStation)
    city = link(City)
    outpost = link(Outpost)
    is_mining_related = flag("mining")

    class Meta(Place.Meta):
        db_table = "station_pois"
        default_related_name = "pois"
        verbose_name = "point of interest"
        verbose_name_plural = "points of interest"

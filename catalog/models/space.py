"""Star systems, what circles in them, and the ways between."""

from django.db import models
from django.db.models import Q

from catalog.models.base import (
    Available,
    CatalogRow,
    Dated,
    Entity,
    flag,
    link,
    number,
    published,
    text,
    url,
)
from catalog.models.organisations import Faction, Jurisdiction


class Location(Entity, Available):
    SEARCHED = True

    faction = link(Faction, related_name="+", db_index=False)
    jurisdiction = link(Jurisdiction, related_name="+", db_index=False)
    is_default = flag("default")

    class Meta:
        abstract = True


@published
class StarSystem(Location):
    code = text(50)
    wiki = url()

    class Meta:
        db_table = "station_star_systems"


class Body(Location):
    code = text(50)
    name_origin = text(255, "discovery name")
    star_system = link(StarSystem)

    class Meta:
        abstract = True


@published
class Orbit(Body):
    is_lagrange = flag("Lagrange point")
    is_man_made = flag("man-made")
    is_asteroid = flag("asteroid")
    is_planet = flag("planet")
    is_star = flag("star")
    is_jump_point = flag("jump point")

    class Meta:
        db_table = "station_orbits"
        default_related_name = "orbits"


class OrbitingBody(Body):
    BROWSABLE = Q(orbit__isnull=False)

    orbit = link(Orbit)
    orbit_name = text(255)

    class Meta:
        abstract = True


@published
class Planet(OrbitingBody):
    class Meta:
        db_table = "station_planets"
        default_related_name = "planets"


@published
class Moon(OrbitingBody):
    parent_planet = link(Planet)

    class Meta:
        db_table = "station_moons"
        default_related_name = "moons"


@published
class JumpPoint(CatalogRow, Dated):
    """Each row is one direction of a jump. A synthetic row is a way back that UEX does not list."""

    BROWSABLE = Q(entry_orbit__retired_at=None, exit_orbit__retired_at=None)

    class Size(models.TextChoices):
        S = "S", "S"
        M = "M", "M"
        L = "L", "L"
        XL = "XL", "XL"
        XXL = "XXL", "XXL"

    uex_id = models.PositiveIntegerField("UEX id", unique=True, null=True, blank=True)
    name = text(255)
    is_synthetic = flag("synthetic")
    source_uex_id = number("source's UEX id")
    entry_orbit = models.ForeignKey(Orbit, models.PROTECT, related_name="jumps_out")
    exit_orbit = models.ForeignKey(Orbit, models.PROTECT, related_name="jumps_in")
    star_system_origin = link(StarSystem, related_name="jumps_out", verbose_name="from system")
    star_system_destination = link(StarSystem, related_name="jumps_in", verbose_name="to system")
    size = models.CharField(max_length=10, choices=Size, null=True, blank=True)
    is_available_live = flag("live")

    class Meta:
        db_table = "station_jump_points"
        constraints = [
            models.CheckConstraint(
                name="jump_point_is_real_or_has_a_source",
                condition=Q(is_synthetic=False, uex_id__isnull=False, source_uex_id=None)
                | Q(is_synthetic=True, uex_id=None, source_uex_id__isnull=False),
            )
        ]

    def __str__(self) -> str:
        return self.name or ""


@published
class OrbitDistance(CatalogRow, Dated):
    """Each row is a distance that players reported, in one direction. Its orbits are its key."""

    BROWSABLE = Q(orbit_origin__retired_at=None, orbit_destination__retired_at=None)

    uex_id = number("UEX id")
    orbit_origin = models.ForeignKey(
        Orbit, models.PROTECT, related_name="distances_out", verbose_name="from", db_index=False
    )
    orbit_destination = models.ForeignKey(
        Orbit, models.PROTECT, related_name="distances_in", verbose_name="to"
    )
    distance_gm = models.DecimalField("distance (Gm)", max_digits=11, decimal_places=4)
    game_version = text(50)

    class Meta:
        db_table = "station_orbit_distances"
        constraints = [
            models.UniqueConstraint(
                name="one_distance_per_orbit_pair", fields=["orbit_origin", "orbit_destination"]
            )
        ]

    def __str__(self) -> str:
        return f"{self.orbit_origin} → {self.orbit_destination}"

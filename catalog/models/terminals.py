"""The terminals at which things are traded, and how far they are from each orbit."""

from django.db import models

from catalog.models.base import Available, Entity, flag, link, number, published, text
from catalog.models.organisations import Company, Faction
from catalog.models.places import City, Outpost, Place, Poi, SpaceStation
from catalog.models.space import Moon, Orbit, Planet, StarSystem

KM_PER_GM = 1_000_000


@published
class Terminal(Entity, Available):
    SEARCHED = True

    class LocationType(models.TextChoices):
        """Each kind of place is named as its foreign key is. The first that is set counts."""

        SPACE_STATION = "space_station"
        OUTPOST = "outpost"
        CITY = "city"
        POI = "poi", "Point of interest"

    code = text(50)
    nickname = text(255)
    fullname = text(255, "full name")
    displayname = text(255, "display name")
    terminal_type = text(50, "type")
    location_type = models.CharField(max_length=30, choices=LocationType, null=True, blank=True)
    location_uex_id = number("location's UEX id")
    star_system = link(StarSystem)
    orbit = link(Orbit)
    planet = link(Planet)
    moon = link(Moon)
    space_station = link(SpaceStation)
    outpost = link(Outpost)
    city = link(City)
    poi = link(Poi)
    faction = link(Faction, db_index=False)
    company = link(Company, db_index=False)
    max_container_size = number("largest box (SCU)")
    game_version = text(50)

    is_default_system = flag("system's default")
    is_affinity_influenceable = flag("affinity counts")
    is_habitation = flag("habitation")
    is_refinery = flag("refinery")
    is_cargo_center = flag("cargo center")
    is_medical = flag("medical")
    is_food = flag("food")
    is_shop_fps = flag("personal gear shop")
    is_shop_vehicle = flag("vehicle shop")
    is_refuel = flag("refuel")
    is_repair = flag("repair")
    is_nqa = flag("no questions asked")
    is_jump_point = flag("at a jump point")
    is_player_owned = flag("player-owned")
    is_auto_load = flag("auto-load")
    has_loading_dock = flag("loading dock")
    has_docking_port = flag("docking port")
    has_freight_elevator = flag("freight elevator")

    class Meta:
        db_table = "station_terminals"
        default_related_name = "terminals"

    @property
    def place(self) -> Place | None:
        """Return the first of its space station, outpost, city and POI that the catalog knows."""
        kinds = self.LocationType.values
        if self.location_type == self.LocationType.SPACE_STATION:
            kinds.remove(self.LocationType.CITY)  # UEX also names the city below a station.
        return next(filter(None, (getattr(self, kind) for kind in kinds)), None)


@published
class TerminalDistance(models.Model):
    """Each row says how far an orbit is from a terminal, going by the distances between orbits."""

    pk = models.CompositePrimaryKey("terminal_id", "orbit_id")
    terminal = models.ForeignKey(Terminal, models.PROTECT, related_name="distances", db_index=False)
    orbit = models.ForeignKey(Orbit, models.PROTECT, related_name="terminal_distances")
    distance_km = models.DecimalField("distance (km)", max_digits=15, decimal_places=2)

    class Meta:
        db_table = "station_terminal_distances"

    def __str__(self) -> str:
        return f"{self.terminal} → {self.orbit}"

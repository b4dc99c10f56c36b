"""What can be bought: commodities, vehicles and items."""

from typing import NamedTuple

from django.db import models

from catalog.models.base import (
    Available,
    Entity,
    Family,
    amount,
    flag,
    link,
    number,
    numbers,
    published,
    text,
    url,
)
from catalog.models.organisations import Company


@published
class Category(Entity):
    ONLY_DESCRIBES = SEARCHED = True

    type = text(50)
    section = text(255)
    is_game_related = flag("in the game")
    is_mining = flag("mining")

    class Meta:
        db_table = "station_categories"
        verbose_name_plural = "categories"


class Risk(NamedTuple):
    """A risk is a way in which cargo can be lost on the way."""

    label: str  # One word, for a badge.
    detail: str  # A sentence.


@published
class Commodity(Entity, Available, Family):
    SEARCHED = True

    code = text(50)
    kind = text(100)
    category = link(Category)
    manufacturer = link(Company)
    buy_price_avg = amount("average buy price", digits=12)
    sell_price_avg = amount("average sell price", digits=12)
    weight_scu = amount("weight per SCU")
    wiki = url()
    # Not a foreign key: UEX names items here that it lists under no category.
    item_uex_id = number("item's UEX id")
    ids_star_systems = numbers("star systems' UEX ids")
    ids_orbits = numbers("orbits' UEX ids")
    ids_planets = numbers("planets' UEX ids")
    ids_moons = numbers("moons' UEX ids")
    ids_poi = numbers("points of interest's UEX ids")

    is_raw = flag("raw")
    is_refined = flag("refined")
    is_refinable = flag("refinable")
    is_pure = flag("pure")
    is_mineral = flag("mineral")
    is_minable = flag("minable")
    is_harvestable = flag("harvestable")
    is_buyable = flag("buyable")
    is_sellable = flag("sellable")
    is_temporary = flag("temporary")
    is_illegal = flag("illegal")
    is_inert = flag("inert")
    is_explosive = flag("explosive")
    is_fuel = flag("fuel")
    is_buggy = flag("buggy")
    is_volatile_qt = flag("volatile in quantum travel")
    is_volatile_time = flag("volatile over time")

    class Meta:
        db_table = "station_commodities"
        default_related_name = "commodities"
        verbose_name_plural = "commodities"

    @property
    def risks(self) -> list[Risk]:
        """Return what UEX warns of in hauling this good."""
        unstable = {"in quantum travel": self.is_volatile_qt, "over time": self.is_volatile_time}
        when = " and ".join(when for when, applies in unstable.items() if applies)
        risks = [Risk("volatile", f"It becomes unstable {when}.")] if when else []
        if self.is_explosive:
            risks.append(Risk("explosive", "It can explode."))
        if self.is_buggy:
            risks.append(Risk("buggy", "It has known bugs in the game."))
        return risks


@published
class Vehicle(Entity, Family):
    ONLY_DESCRIBES = SEARCHED = True

    name_full = text(255, "full name")
    slug = text(255)
    uuid = text(50, "game UUID")
    company = link(Company)
    scu = models.DecimalField("hold (SCU)", max_digits=18, decimal_places=4, default=0)
    container_sizes = numbers("box sizes")
    pad_type = text(10, "pad size")
    crew = text(50)
    mass = amount()
    width = amount()
    height = amount()
    length = amount()
    fuel_quantum = amount("quantum fuel")
    fuel_hydrogen = amount("hydrogen fuel")
    ids_vehicles_loaners = numbers("loaners' UEX ids")
    url_store = url("store page")
    url_brochure = url("brochure")
    url_hotsite = url("site")
    url_video = url("video")
    game_version = text(50)

    is_loading_dock = flag("needs a loading dock")
    is_emp = flag("EMP")
    is_qed = flag("QED")
    is_addon = flag("addon")
    is_boarding = flag("boarding")
    is_bomber = flag("bomber")
    is_cargo = flag("cargo")
    is_carrier = flag("carrier")
    is_civilian = flag("civilian")
    is_concept = flag("concept")
    is_construction = flag("construction")
    is_datarunner = flag("datarunner")
    is_docking = flag("docking")
    is_exploration = flag("exploration")
    is_ground_vehicle = flag("ground vehicle")
    is_hangar = flag("hangar")
    is_industrial = flag("industrial")
    is_interdiction = flag("interdiction")
    is_medical = flag("medical")
    is_military = flag("military")
    is_mining = flag("mining")
    is_passenger = flag("passenger")
    is_quantum_capable = flag("quantum capable")
    is_racing = flag("racing")
    is_refinery = flag("refinery")
    is_refuel = flag("refuel")
    is_repair = flag("repair")
    is_research = flag("research")
    is_salvage = flag("salvage")
    is_scanning = flag("scanning")
    is_science = flag("science")
    is_showdown_winner = flag("showdown winner")
    is_spaceship = flag("spaceship")
    is_starter = flag("starter")
    is_stealth = flag("stealth")
    is_tractor_beam = flag("tractor beam")

    class Meta:
        db_table = "station_vehicles"
        default_related_name = "vehicles"


@published
class Item(Entity, Family):
    SEARCHED = True

    slug = text(255)
    uuid = text(50, "game UUID")
    category = link(Category)
    company = link(Company)
    vehicle = link(Vehicle)
    size = text(50)
    color = text(50)
    color2 = text(50, "second color")
    quality = number()
    url_store = url("store page")
    wiki = url()
    game_version = text(50)

    is_exclusive_pledge = flag("pledge only")
    is_exclusive_subscriber = flag("subscribers only")
    is_exclusive_concierge = flag("concierge only")
    is_commodity = flag("commodity")
    is_harvestable = flag("harvestable")

    class Meta:
        db_table = "station_items"
        default_related_name = "items"

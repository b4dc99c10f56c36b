from catalog.models.attributes import CategoryAttribute, ItemAttribute
from catalog.models.base import CatalogRow, Entity, UnlistedRow
from catalog.models.game import GameRelease, GameVersion
from catalog.models.goods import Category, Commodity, Item, Vehicle
from catalog.models.organisations import Company, Faction, Jurisdiction
from catalog.models.places import FACILITIES, PAD_SIZES, City, Outpost, Place, Poi, SpaceStation
from catalog.models.prices import (
    CommodityPrice,
    CommodityPriceHistory,
    FuelPrice,
    ItemPrice,
    Price,
    RawCommodityPrice,
    VehiclePurchasePrice,
    VehicleRentalPrice,
)
from catalog.models.refineries import RefineryMethod, RefineryYield
from catalog.models.repricing import PriceMove, Repricing
from catalog.models.space import JumpPoint, Location, Moon, Orbit, OrbitDistance, Planet, StarSystem
from catalog.models.terminals import KM_PER_GM, Terminal, TerminalDistance

__all__ = [
    "FACILITIES",
    "KM_PER_GM",
    "PAD_SIZES",
    "CatalogRow",
    "Category",
    "CategoryAttribute",
    "City",
    "Commodity",
    "CommodityPrice",
    "CommodityPriceHistory",
    "Company",
    "Entity",
    "Faction",
    "FuelPrice",
    "GameRelease",
    "GameVersion",
    "Item",
    "ItemAttribute",
    "ItemPrice",
    "JumpPoint",
    "Jurisdiction",
    "Location",
    "Moon",
    "Orbit",
    "OrbitDistance",
    "Outpost",
    "Place",
    "Planet",
    "Poi",
    "Price",
    "PriceMove",
    "RawCommodityPrice",
    "RefineryMethod",
    "RefineryYield",
    "Repricing",
    "SpaceStation",
    "StarSystem",
    "Terminal",
    "TerminalDistance",
    "UnlistedRow",
    "Vehicle",
    "VehiclePurchasePrice",
    "VehicleRentalPrice",
]

"""Browsing the catalog. Importing this registers its tables and pages."""

from catalog.admin import (
    commodity_tree,
    goods,
    location_tree,
    locations,
    price_lists,
    reference,
    refineries,
    search,
)

__all__ = [
    "commodity_tree",
    "goods",
    "location_tree",
    "locations",
    "price_lists",
    "reference",
    "refineries",
    "search",
]

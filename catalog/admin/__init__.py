"""Browsing the catalog. Importing this registers its tables."""

from catalog.admin import goods, locations, organisations, prices

__all__ = ["goods", "locations", "organisations", "prices"]

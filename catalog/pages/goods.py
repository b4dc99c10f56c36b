"""What a good's page shows besides its offers and its history."""

from collections.abc import Iterator

from catalog.models import Commodity, Vehicle
from catalog.pages.links import Links
from catalog.queries.commodities import relatives
from catalog.queries.kinds import named
from catalog.queries.ships import has_ore_hold
from catalog.queries.specs import crew_of
from toolkit.pages.widgets import Figures, Table, Widget


def ship_figures(ship: Vehicle) -> Figures:
    return Figures(
        {
            "Ore hold (SCU)" if has_ore_hold(ship) else "Hold (SCU)": ship.scu,
            "Pad size": ship.pad_type or "Unknown",
            "Largest box (SCU)": max(ship.container_sizes, default=None),
            "Crew": crew.text if (crew := crew_of(ship)) else None,
        }
    )


def family_widgets(commodity: Commodity, links: Links) -> Iterator[Widget]:
    sources, products = relatives(commodity)
    yield Table("Refined or made from", ["Name"], [[links.to(named(each))] for each in sources])
    yield Table("Refined or made into", ["Name"], [[links.to(named(each))] for each in products])

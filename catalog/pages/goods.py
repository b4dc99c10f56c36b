"""What a good's page shows besides its offers and its history."""

from collections.abc import Iterator

from django.http import HttpRequest

from catalog.models import Commodity, RefineryYield, Vehicle
from catalog.pages.links import Links
from catalog.queries.commodities import relatives
from catalog.queries.kinds import named
from catalog.queries.refineries import best_refineries
from catalog.queries.ships import has_ore_hold
from toolkit.pages.widgets import Figures, Table, Widget
from toolkit.permissions import may_view

MOST_REFINERIES = 10


def ship_figures(ship: Vehicle) -> Figures:
    return Figures(
        {
            "Ore hold (SCU)" if has_ore_hold(ship) else "Hold (SCU)": ship.scu,
            "Pad size": ship.pad_type or "Unknown",
            "Largest box (SCU)": max(ship.container_sizes, default=None),
            "Crew": ship.crew and ship.crew.replace(",", " to "),
        }
    )


def family_widgets(commodity: Commodity, links: Links) -> Iterator[Widget]:
    source, products = relatives(commodity)
    if source:
        yield Table("Refined or made from", ["Name"], [[links.to(named(source))]])
    yield Table("Refined or made into", ["Name"], [[links.to(named(each))] for each in products])


def refinery_widgets(request: HttpRequest, ore: Commodity, links: Links) -> Iterator[Widget]:
    if may_view(request, RefineryYield):
        rows = [
            (
                links.to(named(best.terminal)),
                best.terminal.star_system and links.to(named(best.terminal.star_system)),
                f"{best.value:+}%",
                best.reported_at,
            )
            for best in best_refineries(ore)[:MOST_REFINERIES]
        ]
        headers = ["Refinery", "System", ">Bonus", ">Reported"]
        yield Table("Best refineries", headers, rows, links.table(RefineryYield, commodity=ore.pk))

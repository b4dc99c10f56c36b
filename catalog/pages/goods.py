"""What a good's page shows besides its offers and its history."""

from collections.abc import Iterator

from django.http import HttpRequest

from catalog.models import Commodity, RefineryYield, Vehicle
from catalog.pages.forms import OffersForm
from catalog.pages.links import Links
from catalog.queries.atlas import atlas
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
    """Within the offers' filters, so give them to `offer_widgets` as `below`."""
    if may_view(request, RefineryYield) and (yields := best_refineries(ore)):
        where, nodes = OffersForm(request).where, atlas().nodes
        admitted = [
            y for y in yields if y.terminal_id in nodes and where.admits(nodes[y.terminal_id])
        ]
        rows = [
            (
                links.to(named(best.terminal)),
                best.terminal.star_system and links.to(named(best.terminal.star_system)),
                f"{best.value:+}%",
                best.reported_at,
            )
            for best in admitted[:MOST_REFINERIES]
        ]
        headers = ["Refinery", "System", ">Bonus", ">Reported"]
        more_url = links.table(RefineryYield, commodity=ore.pk)
        yield Table("Best refineries", headers, rows, more_url, empty="No refinery matches.")

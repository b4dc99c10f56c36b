"""What a good's page shows besides its offers and its history."""

from collections.abc import Iterator

from django.http import HttpRequest

from catalog.models import Commodity, RefineryYield, Vehicle
from catalog.pages.forms import OffersForm
from catalog.pages.links import Links
from catalog.pages.offers import list_filters
from catalog.pages.places import lacks_only_pads, unknown_pads_note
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
    sources, products = relatives(commodity)
    yield Table("Refined or made from", ["Name"], [[links.to(named(each))] for each in sources])
    yield Table("Refined or made into", ["Name"], [[links.to(named(each))] for each in products])


def refinery_widgets(request: HttpRequest, ore: Commodity, links: Links) -> Iterator[Widget]:
    """Yield the ore's best refineries. They obey the offers' filters, so draw them below those."""
    if may_view(request, RefineryYield) and (yields := best_refineries(ore, only_live=False)):
        where, nodes = OffersForm(request).where, atlas().nodes
        placed = [(best, nodes[best.terminal_id]) for best in yields if best.terminal_id in nodes]
        admitted = [(best, node) for best, node in placed if where.admits(node)]
        rows = [
            (
                links.to(node),
                node.system and links.to(node.system),
                f"{best.value:+}%",
                best.reported_at,
            )
            for best, node in admitted[:MOST_REFINERIES]
        ]
        cut = f" ({len(rows)} of {len(admitted)})" if len(rows) < len(admitted) else ""
        unknown = sum(lacks_only_pads(node, where) for _, node in placed)
        yield Table(
            f"Best refineries{cut}",
            ["Refinery", "System", ">Bonus", ">Reported"],
            rows,
            links.table(RefineryYield, commodity=ore.pk, **list_filters(where)),
            empty="No refinery matches.",
            notes=unknown_pads_note(unknown, "terminal"),
        )

"""Refining on the catalog's pages: an ore's refineries, a refinery's bonuses, and the methods."""

from collections.abc import Iterator
from typing import Any

from django.http import HttpRequest

from catalog.models import Commodity, RefineryYield
from catalog.pages.forms import OffersForm
from catalog.pages.links import Links
from catalog.pages.offers import list_filters
from catalog.pages.places import lacks_only_pads, unknown_pads_note
from catalog.queries.atlas import LocationNode, atlas
from catalog.queries.kinds import named
from catalog.queries.refineries import metal_of, methods, ratio_words, refineries
from toolkit.columns import Column
from toolkit.pages.widgets import Table, Widget
from toolkit.permissions import may_view

NO_REPORT = "A bonus changes how much metal comes out. Where none is reported, plans assume none."
ONLY_RATIOS = (
    "Yield is the SCU of metal from one of ore, before the refinery's bonus. Waits and fees "
    "depend on the ore, and are known only as ratios between the methods."
)


def bonus_cells(report: RefineryYield | None) -> list[Any]:
    return [f"{report.value:+}%", report.reported_at] if report else ["no report", None]


def refinery_widgets(request: HttpRequest, ore: Commodity, links: Links) -> Iterator[Widget]:
    """Yield all of an ore's refineries. They obey the offers' filters, so draw them below those."""
    if not may_view(request, RefineryYield) or not (ore.is_raw or ore.refinery_yields.exists()):
        return
    nodes = atlas().nodes
    reports = {nodes[pk]: each.get(ore.pk) for pk, each in refineries().items() if pk in nodes}
    if not (any(reports.values()) or (reports and metal_of(ore.pk))):
        return

    def order(node: LocationNode) -> tuple[int, str]:
        return -report.value if (report := reports[node]) else 0, node.name.casefold()

    where = OffersForm(request).where
    rows = [
        [links.to(node), node.system and links.to(node.system), *bonus_cells(reports[node])]
        for node in sorted(filter(where.admits, reports), key=order)
    ]
    unknown = sum(lacks_only_pads(node, where) for node in reports)
    yield Table(
        "Best refineries",
        ["Refinery", "System", Column("Bonus", align="right"), Column("Reported", align="right")],
        rows,
        links.table(RefineryYield, commodity=ore.pk, **list_filters(where)),
        empty="No refinery matches.",
        notes=[NO_REPORT, *unknown_pads_note(unknown, "terminal")],
        anchor="refineries",
    )


def bonus_widgets(request: HttpRequest, node: LocationNode, links: Links) -> Iterator[Widget]:
    """Yield a table of bonuses for a refinery's terminal, or for each refinery of a place."""
    if not (node.place is node or node.kind == "terminal") or not may_view(request, RefineryYield):
        return
    known = refineries()
    for refinery in (each for each in node.walk() if each.id in known):
        reports = sorted(
            known[refinery.id].values(), key=lambda r: (-r.value, r.commodity.name.casefold())
        )
        yield Table(
            "Refining bonuses" if refinery is node else f"Refining bonuses at {refinery.name}",
            ["Ore", Column("Bonus", align="right"), Column("Reported", align="right")],
            [[links.to(named(each.commodity)), *bonus_cells(each)] for each in reports],
            links.table(RefineryYield, terminal=refinery.id),
            empty="No bonus is reported for this refinery.",
            notes=[NO_REPORT],
        )


def methods_table() -> Table:
    rows = [
        [
            row.name,
            row.code,
            metal_per_scu,
            ratio_words(wait, row.rating_speed, "speed"),
            ratio_words(fee, row.rating_cost, "cost"),
        ]
        for row, metal_per_scu, wait, fee in methods()
    ]
    columns: list[Column | str] = [
        "Method",
        "Code",
        Column("Yield", align="right"),
        Column("Wait", align="right"),
        Column("Fee", align="right"),
    ]
    return Table("Side by side", columns, rows, empty="No methods are loaded.", notes=[ONLY_RATIOS])

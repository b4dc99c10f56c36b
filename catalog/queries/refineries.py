"""Refining: the refineries and their bonuses, the methods, and how much metal comes out."""

from decimal import ROUND_HALF_UP, Decimal
from typing import NamedTuple
from uuid import UUID

from django.db.models import F

from catalog.models import Commodity, RefineryMethod, RefineryYield, Terminal
from catalog.queries.cache import until_changed
from catalog.queries.commodities import families

# The SCU of metal from one of ore, by a method's `rating_yield`.
YIELDS = {3: Decimal("0.45"), 2: Decimal("0.3825"), 1: Decimal("0.315")}
TOP_YIELD = max(YIELDS.values())
# A wait and a fee depend on the ore, and are known only as ratios between the methods' codes.
WAITS_AND_FEES: dict[str, tuple[float, int]] = {
    "COR": (0.25, 2),
    "DIN": (12, 1),
    "EST": (1, 2),
    "FRX": (4, 2),
    "GAS": (0.5, 6),
    "KZW": (0.75, 1),
    "PYR": (2, 6),
    "TND": (3, 1),
    "XCR": (0.125, 6),
}
RATINGS = {1: "low", 2: "medium", 3: "high"}
WAITS = {1: "long", 2: "medium", 3: "short"}  # By the rating of speed.

Bonuses = dict[UUID, RefineryYield]  # One refinery's newest reports, by ore.


class Method(NamedTuple):
    """This holds a refining method with its figures, each of which is None if it is unknown."""

    row: RefineryMethod
    metal_per_scu: Decimal | None
    wait: float | None
    fee: int | None

    @property
    def name(self) -> str:
        return self.row.name


def load_methods() -> list[Method]:
    """Return the methods, the highest yield first and then the cheapest."""
    found = []
    for row in RefineryMethod.objects.browsable().order_by("uex_id"):
        wait, fee = WAITS_AND_FEES.get((row.code or "").upper(), (None, None))
        found.append(Method(row, YIELDS.get(row.rating_yield or 0), wait, fee))
    has_every_fee = all(method.fee for method in found)

    def order(method: Method) -> tuple[Decimal, int, int]:
        cost = method.fee if has_every_fee else method.row.rating_cost
        speed = method.row.rating_speed or 0
        return -(method.metal_per_scu or Decimal(0)), cost or max(RATINGS) + 1, -speed

    return sorted(found, key=order)


methods = until_changed(load_methods, RefineryMethod)


def load_refineries() -> dict[UUID, Bonuses]:
    """Return each refinery's bonuses. A terminal with a reported bonus counts as a refinery."""
    desks = Terminal.objects.browsable().filter(terminal_type="refinery")
    found: dict[UUID, Bonuses] = {pk: {} for pk in desks.values_list("id", flat=True)}
    reports = RefineryYield.objects.browsable().select_related("commodity")
    for report in reports.order_by(F("reported_at").asc(nulls_first=True), "uex_id"):
        found.setdefault(report.terminal_id, {})[report.commodity_id] = report
    return found


refineries = until_changed(load_refineries, RefineryYield, Terminal, Commodity)


def metal_of(ore: UUID) -> Commodity | None:
    """Return what a commodity refines into, if anything. Where UEX links none, the name tells."""
    lineages = families().lineages
    if ore not in lineages or not (row := lineages[ore].commodity).is_raw:
        return None
    linked = (each.commodity for each in lineages[ore].children)
    everything = (lineage.commodity for lineage in lineages.values())
    namesakes = (each for each in everything if row.name.startswith(f"{each.name} ("))
    return next((each for each in (*linked, *namesakes) if not each.is_raw), None)


def metal_from(ore_scu: Decimal | int, metal_per_scu: Decimal, bonus: int) -> Decimal:
    """Return the SCU of metal that this much ore gives, to the nearest hundredth."""
    exact = ore_scu * metal_per_scu * max(100 + bonus, 0) / 100
    return exact.quantize(Decimal("0.01"), ROUND_HALF_UP)


def ratio_words(ratio: float | None, rating: int | None, of: str) -> str:
    """Return a wait or a fee as a ratio or, where that is unknown, as UEX rates it."""
    if ratio is not None:
        return f"\u00d7{ratio:g}"
    return (WAITS if of == "speed" else RATINGS).get(rating or 0, "unknown")

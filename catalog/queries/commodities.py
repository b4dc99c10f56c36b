"""The commodity tree (raw, then refined, then made), and the cargo that is risky to haul."""

from dataclasses import dataclass, field
from typing import NamedTuple
from uuid import UUID

from catalog.models import Category, Commodity
from catalog.models.goods import Risk
from catalog.queries.cache import until_changed
from toolkit.matching import NameIndex


@dataclass(frozen=True)
class Lineage:
    """A lineage is a commodity with what it becomes. Callers share it, so never change it.

    Several ores can refine into one good, which is then a child of each.
    """

    commodity: Commodity  # With its category loaded.
    children: list["Lineage"] = field(default_factory=list)
    sources: list[Commodity] = field(default_factory=list)


class Families(NamedTuple):
    lineages: dict[UUID, Lineage]  # Of every commodity, in order of name.
    names: NameIndex[Commodity]


def load_families() -> Families:
    rows = Commodity.objects.browsable().prefetch_related("category")
    commodities = sorted(rows, key=lambda row: (row.name.casefold(), row.uex_id))
    lineages = {commodity.pk: Lineage(commodity) for commodity in commodities}
    for child in lineages.values():
        if (parent_id := child.commodity.parent_id) and (parent := lineages.get(parent_id)):
            # UEX makes some ores the child of their metal. Raw still comes before refined.
            is_reversed = child.commodity.is_raw and not parent.commodity.is_raw
            source, product = (child, parent) if is_reversed else (parent, child)
            source.children.append(product)
            product.sources.append(source.commodity)
    return Families(lineages, NameIndex((each, (each.name, each.code)) for each in commodities))


families = until_changed(load_families, Commodity, Category)


def commodity_tree(*, live: bool | None = None, text: str = "") -> list[Lineage]:
    """Return the root of every family that has a member which matches."""
    lineages, names = families()
    named = set(names.meant_by(text)) if text.strip() else None

    def matches(commodity: Commodity) -> bool:
        return live in (None, commodity.is_available_live) and (named is None or commodity in named)

    roots = (lineage for lineage in lineages.values() if not lineage.sources)
    return [root for root in roots if any(matches(each) for _, each in family_members(root))]


def relatives(commodity: Commodity) -> tuple[list[Commodity], list[Commodity]]:
    """Return what the commodity is refined or made from, and what it is refined or made into."""
    lineage = families().lineages.get(commodity.pk, Lineage(commodity))
    return lineage.sources, [child.commodity for child in lineage.children]


def family_members(family: Lineage) -> list[tuple[int, Commodity]]:
    """Return each member of the family with its depth, parents before their children."""
    found, ahead = [], [(0, family)]
    while ahead:
        depth, node = ahead.pop()
        found.append((depth, node.commodity))
        ahead += [(depth + 1, child) for child in reversed(node.children)]
    return found


def load_cargo_risks() -> dict[UUID, list[Risk]]:
    """Return the risks of each commodity that has any."""
    return {row.pk: risks for row in Commodity.objects.browsable() if (risks := row.risks)}


cargo_risks = until_changed(load_cargo_risks, Commodity)

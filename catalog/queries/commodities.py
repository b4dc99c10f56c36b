"""The commodity tree: raw, then refined, then made."""

from dataclasses import dataclass, field

from catalog.models import Category, Commodity
from catalog.queries.cache import until_changed
from toolkit.matching import NameIndex


@dataclass(frozen=True)
class Lineage:
    """Shared between callers: read it, and never change it."""

    commodity: Commodity  # With its category loaded.
    children: list["Lineage"] = field(default_factory=list)


def load_families() -> tuple[list[Lineage], NameIndex[Commodity]]:
    rows = Commodity.objects.browsable().prefetch_related("category")
    commodities = sorted(rows, key=lambda row: (row.name.casefold(), row.uex_id))
    nodes = {commodity.pk: Lineage(commodity) for commodity in commodities}
    roots: list[Lineage] = []
    parents = {row.pk: row.parent_id if row.parent_id in nodes else None for row in commodities}
    for ore in commodities:
        # UEX makes some ores the child of their metal. Raw still comes before refined.
        metal = parents.get(ore.pk)
        if metal and ore.is_raw and not nodes[metal].commodity.is_raw:
            parents[ore.pk], parents[metal] = parents.get(metal), ore.pk
    for commodity in commodities:
        parent = parents.get(commodity.pk)
        (nodes[parent].children if parent else roots).append(nodes[commodity.pk])
    return roots, NameIndex((each, (each.name, each.code)) for each in commodities)


families = until_changed(load_families, Commodity, Category)


def commodity_tree(*, live: bool | None = None, text: str = "") -> list[Lineage]:
    """Every family, whole, that has a member which matches."""
    roots, names = families()
    named = set(names.meant_by(text)) if text.strip() else None

    def matches(commodity: Commodity) -> bool:
        return live in (None, commodity.is_available_live) and (named is None or commodity in named)

    return [root for root in roots if any(matches(each) for _, each in members(root))]


def relatives(commodity: Commodity) -> tuple[Commodity | None, list[Commodity]]:
    """What it is refined or made from, and into, as the tree has them."""
    ahead: list[tuple[Commodity | None, Lineage]] = [(None, root) for root in families()[0]]
    while ahead:
        source, node = ahead.pop()
        if node.commodity == commodity:
            return source, [child.commodity for child in node.children]
        ahead += [(node.commodity, child) for child in node.children]
    return None, []


def members(family: Lineage) -> list[tuple[int, Commodity]]:
    """Each with its depth, parents before their children."""
    found, ahead = [], [(0, family)]
    while ahead:
        depth, node = ahead.pop()
        found.append((depth, node.commodity))
        ahead += [(depth + 1, child) for child in reversed(node.children)]
    return found

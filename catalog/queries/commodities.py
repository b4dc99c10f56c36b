"""The commodity tree: raw, then refined, then made."""

from dataclasses import dataclass, field

from catalog.models import Commodity
from catalog.queries.matching import NameIndex


@dataclass(frozen=True)
class Lineage:
    commodity: Commodity  # With its category loaded.
    children: list["Lineage"] = field(default_factory=list)


def commodity_tree(*, live: bool | None = None, text: str = "") -> list[Lineage]:
    """Every family, whole, that has a member which matches."""
    rows = Commodity.objects.browsable().prefetch_related("category")
    commodities = sorted(rows, key=lambda row: (row.name.casefold(), row.uex_id))
    nodes = {commodity.pk: Lineage(commodity) for commodity in commodities}
    roots: list[Lineage] = []
    for commodity in commodities:
        parent = commodity.parent_id and nodes.get(commodity.parent_id)
        (parent.children if parent else roots).append(nodes[commodity.pk])

    wanted = [each for each in commodities if live in (None, each.is_available_live)]
    if text.strip():
        names = NameIndex((each, (each.name, each.code)) for each in wanted)
        wanted = names.meant_by(text)
    ids = {each.pk for each in wanted}
    return [root for root in roots if any(each.pk in ids for _, each in members(root))]


def members(family: Lineage) -> list[tuple[int, Commodity]]:
    """Each with its depth, parents before their children."""
    found, ahead = [], [(0, family)]
    while ahead:
        depth, node = ahead.pop()
        found.append((depth, node.commodity))
        ahead += [(depth + 1, child) for child in reversed(node.children)]
    return found

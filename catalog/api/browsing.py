"""Search by name, and the trees of locations and commodities."""

from collections.abc import Iterator
from typing import Any

from django.http import HttpRequest
from ninja import Router
from pydantic import BaseModel, Field

from catalog.api.filters import WHERE_FILTERS, Filter, parameters_for, querying, where_in
from catalog.models import Commodity
from catalog.queries.atlas import LocationNode
from catalog.queries.commodities import commodity_tree
from catalog.queries.filters import location_tree
from catalog.queries.kinds import KINDS, LOCATIONS, Named
from catalog.queries.names import search
from toolkit.api.formats import ListQuery, csv_of_values
from toolkit.api.parameters import LARGEST_PAGE, Limit, Text, one_of, several
from toolkit.api.replies import unchecked
from toolkit.api.rows import Reference
from toolkit.permissions import may_view, require_view

router = Router(tags=["search and trees"])
NAME_FILTER = {"q": Filter(Text, "A name, whole or in part. Typos are forgiven.")}
DEFAULT_HITS = 20


class SearchQuery(ListQuery):
    q: Text = Field(description=NAME_FILTER["q"].meaning)
    limit: Limit | None = Field(None, description=f"{DEFAULT_HITS} unless given.")


class SearchResult(Reference):
    kind: str
    is_live: bool
    score: float


class TreeLocation(Reference):
    kind: str
    is_live: bool
    pad_types: list[str]


class LocationBranch(TreeLocation):
    children: list["LocationBranch"]


class LocationLine(TreeLocation):
    parent: Reference | None


class TreeCommodity(Reference):
    code: str | None
    kind: str | None
    category: Reference | None
    is_available_live: bool
    is_raw: bool
    is_illegal: bool


class CommodityBranch(BaseModel, from_attributes=True):
    commodity: TreeCommodity
    children: list["CommodityBranch"]


class CommodityLine(TreeCommodity):
    parent: Reference | None


@router.get("/search", response=list[SearchResult], operation_id="search", summary="Search by name")
@querying(
    parameters_for(
        "SearchFilters", {"kind": Filter(several(one_of(KINDS)), "Only these.")}, SearchQuery
    )
)
def search_by_name(request: HttpRequest, parameters: Any) -> Any:
    """Search places, terminals, commodities, vehicles and items by name, best match first."""
    asked = dict.fromkeys(parameters.kind or ())
    require_view(request, *(KINDS[kind] for kind in asked))
    kinds = [kind for kind in KINDS if kind in asked] or [
        kind for kind, model in KINDS.items() if may_view(request, model)
    ]
    most = parameters.most_rows(DEFAULT_HITS) or LARGEST_PAGE
    hits = search(parameters.q, [KINDS[kind] for kind in kinds], most)[:most]
    rows = [named_json(hit.row) | {"score": round(hit.score, 1)} for hit in hits]
    if parameters.is_csv:
        return csv_of_values(parameters, "search", SearchResult, rows)
    return unchecked(rows)


def named_json(row: Named) -> dict[str, Any]:
    return {name: getattr(row, name) for name in ("kind", "id", "uex_id", "name", "is_live")}


def branch_of(node: LocationNode) -> dict[str, Any]:
    children = [branch_of(child) for child in node.children]
    return named_json(node) | {"pad_types": node.pad_types, "children": children}


def lines_of(branches: list[dict[str, Any]], parent: Any = None) -> Iterator[dict[str, Any]]:
    """Yield a tree's rows as a table has them: each with its parent, and before its children."""
    for branch in branches:
        row = branch.get("commodity", branch)
        yield row | {"parent": parent}
        yield from lines_of(branch["children"], row)


@router.get(
    "/trees/locations",
    response=list[LocationBranch],
    operation_id="location_tree",
    summary="Location tree",
)
@querying(parameters_for("LocationFilters", NAME_FILTER | WHERE_FILTERS, ListQuery))
def tree_of_locations(request: HttpRequest, parameters: Any) -> Any:
    """List locations as a tree, from systems to terminals. A match comes with its ancestors."""
    require_view(request, *LOCATIONS.values())
    roots = location_tree(where_in(parameters), text=parameters.q or "")
    branches = [branch_of(root) for root in roots]
    if parameters.is_csv:
        return csv_of_values(parameters, "locations", LocationLine, lines_of(branches))
    return unchecked(branches)


@router.get(
    "/trees/commodities",
    response=list[CommodityBranch],
    operation_id="commodity_tree",
    summary="Commodity tree",
)
@querying(
    parameters_for("LineageFilters", NAME_FILTER | {"live": WHERE_FILTERS["live"]}, ListQuery)
)
def tree_of_commodities(request: HttpRequest, parameters: Any) -> Any:
    """List commodities as a tree, from raw to refined to made. A match brings its whole family.

    A good that several ores refine into is listed under each of them.
    """
    require_view(request, Commodity)
    roots = commodity_tree(live=parameters.live, text=parameters.q or "")
    if parameters.is_csv:
        branches = [CommodityBranch.model_validate(root).model_dump() for root in roots]
        return csv_of_values(parameters, "commodities", CommodityLine, lines_of(branches))
    return roots

"""Search, and the two trees."""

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
from toolkit.api.parameters import Limit, Text, one_of, several
from toolkit.api.replies import unchecked
from toolkit.api.rows import Reference
from toolkit.permissions import may_view, require_view

router = Router(tags=["search and trees"])
NAMED = {"q": Filter(Text, "A name, whole or in part. Typos are forgiven.")}


class SearchQuery(BaseModel):
    q: Text = Field(description=NAMED["q"].meaning)
    limit: Limit = 20


class SearchResult(Reference):
    kind: str
    is_live: bool
    score: float


class LocationBranch(Reference):
    kind: str
    is_live: bool
    pad_types: list[str]
    children: list["LocationBranch"]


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


@router.get("/search", response=list[SearchResult], operation_id="search", summary="Search by name")
@querying(
    parameters_for(
        "SearchFilters", {"kind": Filter(several(one_of(KINDS)), "Only these.")}, SearchQuery
    )
)
def search_by_name(request: HttpRequest, parameters: Any) -> Any:
    """Places, terminals, commodities, vehicles and items, best match first."""
    asked = dict.fromkeys(parameters.kind or ())
    require_view(request, *(KINDS[kind] for kind in asked))
    kinds = [kind for kind in KINDS if kind in asked] or [
        kind for kind, model in KINDS.items() if may_view(request, model)
    ]
    hits = search(parameters.q, [KINDS[kind] for kind in kinds], parameters.limit)[
        : parameters.limit
    ]
    return unchecked([described(hit.row) | {"score": round(hit.score, 1)} for hit in hits])


def described(row: Named) -> dict[str, Any]:
    return {name: getattr(row, name) for name in ("kind", "id", "uex_id", "name", "is_live")}


def branch_of(node: LocationNode) -> dict[str, Any]:
    children = [branch_of(child) for child in node.children]
    return described(node) | {"pad_types": node.pad_types, "children": children}


@router.get(
    "/trees/locations",
    response=list[LocationBranch],
    operation_id="location_tree",
    summary="Location tree",
)
@querying(parameters_for("LocationFilters", NAMED | WHERE_FILTERS))
def tree_of_locations(request: HttpRequest, parameters: Any) -> Any:
    """System, orbit, planet, moon, place, terminal. A match comes with what it lies within."""
    require_view(request, *LOCATIONS.values())
    roots = location_tree(where_in(parameters), text=parameters.q or "")
    return unchecked([branch_of(root) for root in roots])


@router.get(
    "/trees/commodities",
    response=list[CommodityBranch],
    operation_id="commodity_tree",
    summary="Commodity tree",
)
@querying(parameters_for("LineageFilters", NAMED | {"live": WHERE_FILTERS["live"]}))
def tree_of_commodities(request: HttpRequest, parameters: Any) -> Any:
    """Raw, then refined, then made. A match comes with its whole family.

    A good that several ores refine into is listed under each of them.
    """
    require_view(request, Commodity)
    return commodity_tree(live=parameters.live, text=parameters.q or "")

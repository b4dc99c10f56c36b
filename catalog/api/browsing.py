"""Search, and the two trees."""

from typing import Any

from django.http import HttpRequest
from ninja import Router
from pydantic import BaseModel, Field

from catalog.api.filters import WHERE_FILTERS, Filter, parameters_for, querying, where_in
from catalog.models import Commodity
from catalog.queries.commodities import commodity_tree
from catalog.queries.kinds import KINDS, LOCATIONS
from catalog.queries.locations import LocationNode, location_tree
from catalog.queries.search import Hit, search
from toolkit.api.parameters import Limit, Text, any_of
from toolkit.api.rows import Reference
from toolkit.permissions import may_view, require_view

router = Router(tags=["search and trees"])
NAMED = {"q": Filter(Text, "A name, whole or in part. Typos are forgiven.")}


class Search(BaseModel):
    q: Text = Field(description=NAMED["q"].meaning)
    limit: Limit = 20


class Member(Reference):
    code: str | None
    kind: str | None
    category: Reference | None
    is_available_live: bool
    is_raw: bool
    is_illegal: bool


class Lineage(BaseModel, from_attributes=True):
    commodity: Member
    children: list["Lineage"]


@router.get("/search", response=list[Hit], operation_id="search", summary="Search by name")
@querying(parameters_for("SearchFilters", {"kind": Filter(any_of(KINDS), "Only these.")}, Search))
def search_by_name(request: HttpRequest, parameters: Any) -> Any:
    """Places, terminals, commodities, vehicles and items, best match first."""
    asked = dict.fromkeys(parameters.kind or ())
    require_view(request, *(KINDS[kind] for kind in asked))
    kinds = asked or [kind for kind, model in KINDS.items() if may_view(request, model)]
    return search(parameters.q, kinds=kinds, limit=parameters.limit)


@router.get(
    "/trees/locations",
    response=list[LocationNode],
    operation_id="location_tree",
    summary="Location tree",
)
@querying(parameters_for("LocationFilters", NAMED | WHERE_FILTERS))
def tree_of_locations(request: HttpRequest, parameters: Any) -> Any:
    """System, orbit, planet, moon, place, terminal. A match comes with what it lies within."""
    require_view(request, *LOCATIONS.values())
    return location_tree(where_in(parameters), text=parameters.q or "")


@router.get(
    "/trees/commodities",
    response=list[Lineage],
    operation_id="commodity_tree",
    summary="Commodity tree",
)
@querying(parameters_for("LineageFilters", NAMED | {"live": WHERE_FILTERS["live"]}))
def tree_of_commodities(request: HttpRequest, parameters: Any) -> Any:
    """Raw, then refined, then made. A match comes with its whole family."""
    require_view(request, Commodity)
    return commodity_tree(live=parameters.live, text=parameters.q or "")

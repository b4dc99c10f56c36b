"""Where to buy, sell and rent: all offers as one list, and the best for one good."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from datetime import datetime
from itertools import islice
from typing import Any

from django.http import HttpRequest
from ninja import Path, Router
from pydantic import BaseModel, Field

from catalog.api.filters import WHERE_FILTERS, Filter, parameters_for, querying, where_in
from catalog.api.lookup import find, find_among
from catalog.api.resources import path_of
from catalog.queries.atlas import LocationNode, atlas
from catalog.queries.kinds import GOODS, LOCATIONS, Named, named
from catalog.queries.offers import (
    MARKETS,
    SIDES,
    Basis,
    LeftOut,
    Offer,
    Side,
    age_in_days,
    best_prices,
    missing_prices,
    shelf_of,
)
from toolkit.api.formats import ListQuery, csv_of_values
from toolkit.api.paging import Paging, page_reply
from toolkit.api.parameters import DEFAULT_PAGE, Key, Limit, one_of, repeated, several
from toolkit.api.replies import unchecked
from toolkit.api.rows import Reference, page_schema
from toolkit.permissions import require_view

router = Router(tags=["prices"])

# The filters of any list whose rows are offers, as `offer_filter` applies them.
OFFER_FILTERS = {
    "good": Filter(repeated(Key), "Of this good: a UUID or a name. Repeat it for several."),
    "place": Filter(Key, "Within this system, planet, moon, place or terminal: a UUID or a name."),
    "side": Filter(several(one_of(SIDES)), "What the player does."),
    **WHERE_FILTERS,
}
LIST_FILTERS = {
    "kind": Filter(several(one_of(GOODS)), "Of these kinds of good."),
    "market": Filter(several(one_of(market.name for market in MARKETS)), "In these markets."),
    **OFFER_FILTERS,
    "include_left_out": Filter(bool, "Also the offers that plans leave out."),
}
OFFER_KEY: dict[str, type] = {"kind": str, "good": int, "terminal": int, "side": str}


class Shop(Reference):
    star_system: Reference | None
    place: Reference | None


class ListedOffer(BaseModel):
    market: str
    terminal: Shop
    price: float
    scu: float | None = Field(
        description="The seller's stock or the buyer's room. Null is unknown."
    )
    basis: Basis = Field(description="How `scu` is known.")
    container_sizes: list[int] = Field(description="Empty is any.")
    reported_at: datetime | None
    age_days: float | None
    left_out: LeftOut | None = Field(description="Why plans leave it out.")
    before_patch: bool = Field(
        description="It was reported before the live game version came out. Plans still use it."
    )


class GoodAndSide(BaseModel):
    good: Reference
    kind: str
    side: Side = Field(description="What the player does.")


class OfferRow(ListedOffer, GoodAndSide):
    pass


class BestPrices(BaseModel):
    good: Reference = Field(description="What the key was understood to be.")
    buy: list[ListedOffer]
    sell: list[ListedOffer]
    rent: list[ListedOffer]
    note: str | None = Field(description="Says so if prices of this kind have not been synced.")


class AgeQuery(ListQuery):
    max_age: float | None = Field(
        None,
        ge=0,
        allow_inf_nan=False,
        description="Days before the newest report at which an offer is stale: 15 for "
        "commodities and 60 for items and vehicles, unless given.",
    )


class BestQuery(AgeQuery):
    limit: Limit | None = Field(
        None, description=f"Offers on each side: {DEFAULT_PAGE} unless given."
    )


class OffersQuery(AgeQuery, Paging):
    pass


def reference_to(row: Named | None) -> dict[str, Any] | None:
    return {"id": row.id, "uex_id": row.uex_id, "name": row.name} if row else None


def shop_json(terminal: LocationNode) -> dict[str, Any]:
    where = {"star_system": reference_to(terminal.system), "place": reference_to(terminal.place)}
    return (reference_to(terminal) or {}) | where


def offer_json(offer: Offer, max_age: float | None) -> dict[str, Any]:
    return {
        "market": offer.market,
        "terminal": shop_json(offer.terminal),
        "price": float(offer.price),
        "scu": None if offer.scu is None else float(offer.scu),
        "basis": offer.basis,
        "container_sizes": offer.sizes,
        "reported_at": offer.reported_at,
        "age_days": age_in_days([offer]),
        "left_out": offer.left_out(max_age),
        "before_patch": offer.is_before_patch,
    }


def good_and_side(offer: Offer) -> dict[str, Any]:
    return {"good": reference_to(offer.good), "kind": offer.good.kind, "side": offer.side}


def offer_row(offer: Offer, max_age: float | None) -> dict[str, Any]:
    return good_and_side(offer) | offer_json(offer, max_age)


def key_of(offer: Offer) -> list[Any]:
    return [offer.good.kind, offer.good.uex_id, offer.terminal.uex_id, offer.side]


def require_offers(request: HttpRequest, *kinds: str) -> None:
    """Refuse a caller who may not view these kinds of good, or any of their prices."""
    prices = (market.model for market in MARKETS if market.goods in kinds)
    require_view(request, *(GOODS[kind] for kind in kinds), *prices)


def goods_in(parameters: Any, kinds: list[str]) -> list[Named]:
    tables = [GOODS[kind] for kind in kinds]
    noun = " or ".join(kinds)
    return [find_among(tables, noun, key, "good") for key in dict.fromkeys(parameters.good or ())]


def offer_filter(parameters: Any, goods: list[Named]) -> Callable[[Offer], bool]:
    """Return the test of whether an offer meets the OFFER_FILTERS that were given."""
    known, where = atlas(), where_in(parameters)
    terminals = set(known.by_kind["terminal"].values())
    if parameters.place:
        place = find_among(list(LOCATIONS.values()), "place", parameters.place, "place")
        terminals = known.terminals_in(known.nodes[place.id]) if place.id in known.nodes else set()
    at = {terminal.uex_id for terminal in terminals if where.admits(terminal)}
    sides, good_ids = parameters.side or SIDES, {good.id for good in goods}
    return lambda offer: (
        offer.terminal.uex_id in at
        and offer.side in sides
        and (not good_ids or offer.good.id in good_ids)
    )


def offers_after(key: list[Any], kinds: list[str], goods: list[Named]) -> Iterator[Offer]:
    """Yield the offers for these goods, or else for these kinds, in the order of `key_of`."""
    for kind in kinds:
        if [kind] < key[:1]:
            continue
        ids = {good.uex_id: good.id for good in goods if good.kind == kind}
        shelf = shelf_of(kind)
        offers = shelf.of([ids[each] for each in sorted(ids)]) if goods else shelf.everything
        yield from islice(offers, bisect_right(offers, key, key=key_of), None)


@router.get(
    "/offers",
    response=page_schema("Offer", OfferRow),
    operation_id="list_offers",
    url_name="offers",
)
@querying(parameters_for("OfferListFilters", LIST_FILTERS, OffersQuery))
def list_offers(request: HttpRequest, parameters: Any) -> Any:
    """What can be bought, sold and rented, by the rules that plans use.

    A row is one good at one terminal on one side. `buy` is what the player pays.
    """
    markets = {each.name: each.goods for each in MARKETS}
    markets = {name: markets[name] for name in parameters.market or markets}
    kinds = sorted(set(markets.values()).intersection(parameters.kind or GOODS))
    require_offers(request, *kinds)
    goods, max_age = goods_in(parameters, kinds), parameters.max_age
    is_wanted = offer_filter(parameters, goods)
    start = parameters.start(OFFER_KEY) if parameters.after else []
    offers = (
        offer
        for offer in offers_after(start, kinds, goods)
        if offer.market in markets
        and is_wanted(offer)
        and (parameters.include_left_out or not offer.left_out(max_age))
    )
    if parameters.is_csv:
        rows = (offer_row(offer, max_age) for offer in islice(offers, parameters.limit))
        return csv_of_values(parameters, "offers", OfferRow, rows)
    shown = list(islice(offers, parameters.page_size))
    key = key_of(shown[-1]) if next(offers, None) else None
    return page_reply(request, [offer_row(offer, max_age) for offer in shown], key)


def add_best_prices(kind: str, model: Any) -> None:
    @router.get(
        f"{path_of(model)}/{{key}}/best-prices",
        response=BestPrices,
        operation_id=f"best_{kind}_prices",
        url_name=f"best_{kind}_prices",
        summary=f"Best prices of one {kind}",
    )
    @querying(parameters_for("OfferFilters", WHERE_FILTERS, BestQuery))
    def best(request: HttpRequest, key: Path[Key], parameters: Any) -> Any:
        """Best first, and last those that plans leave out. `buy` is what the player pays."""
        require_offers(request, kind)
        good, max_age = named(find(model, key, "key", source="path")), parameters.max_age
        found = best_prices(good, where_in(parameters), max_age=max_age)
        most = parameters.most_rows(DEFAULT_PAGE)
        if parameters.is_csv:
            rows = (offer_row(offer, max_age) for side in SIDES for offer in found[side][:most])
            return csv_of_values(parameters, "best-prices", OfferRow, rows)
        sides = {side: [offer_json(each, max_age) for each in found[side][:most]] for side in SIDES}
        return unchecked({"good": reference_to(good), **sides, "note": missing_prices(good)})


for goods_kind, goods_model in GOODS.items():
    add_best_prices(goods_kind, goods_model)

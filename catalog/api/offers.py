"""Where to buy, sell and rent: all offers as one list, and the best for one good."""

from datetime import datetime
from itertools import islice
from typing import Any

from django.http import HttpRequest
from ninja import Path, Router
from pydantic import BaseModel, Field

from catalog.api.filters import WHERE_FILTERS, Filter, parameters_for, querying, where_in
from catalog.api.lookup import find
from catalog.api.resources import path_of
from catalog.api.selection import OFFER_FILTERS, OFFER_KEY, Selection, offer_key
from catalog.queries.atlas import LocationNode
from catalog.queries.kinds import GOODS, Named, named
from catalog.queries.offers import (
    MARKETS,
    SIDES,
    Basis,
    LeftOut,
    Offer,
    Side,
    best_prices,
    days_since,
    missing_prices,
    price_tables,
)
from toolkit.api.errors import refuse
from toolkit.api.formats import ListQuery, csv_of_values
from toolkit.api.paging import Paging, page_reply
from toolkit.api.parameters import DEFAULT_PAGE, Key, Limit, one_of, several
from toolkit.api.replies import unchecked
from toolkit.api.rows import Reference, page_schema
from toolkit.permissions import require_view

router = Router(tags=["prices"])

LIST_FILTERS = {
    "kind": Filter(several(one_of(GOODS)), "Of these kinds of good."),
    "market": Filter(several(one_of(market.name for market in MARKETS)), "In these markets."),
    **OFFER_FILTERS,
    "include_left_out": Filter(bool, "Also the offers that plans leave out."),
}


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
        "age_days": offer.reported_at and days_since(offer.reported_at),
        "left_out": offer.left_out(max_age),
        "before_patch": offer.is_before_patch,
    }


def good_and_side(offer: Offer) -> dict[str, Any]:
    return {"good": reference_to(offer.good), "kind": offer.good.kind, "side": offer.side}


def offer_row(offer: Offer, max_age: float | None) -> dict[str, Any]:
    return good_and_side(offer) | offer_json(offer, max_age)


def require_offers(request: HttpRequest, *kinds: str) -> None:
    """Refuse a caller who may not view these kinds of good, or any of their prices."""
    prices = (table for kind in kinds for table in price_tables(kind))
    require_view(request, *(GOODS[kind] for kind in kinds), *prices)


@router.get(
    "/offers",
    response=page_schema("Offer", OfferRow),
    operation_id="list_offers",
    url_name="offers",
)
@querying(parameters_for("OfferListFilters", LIST_FILTERS, OffersQuery))
def list_offers(request: HttpRequest, parameters: Any) -> Any:
    """List what can be bought, sold and rented, by the rules that plans use.

    A row is one good at one terminal on one side. `buy` is what the player pays.
    """
    markets = {each.name: each.goods for each in MARKETS}
    markets = {name: markets[name] for name in parameters.market or markets}
    kinds = sorted(set(markets.values()).intersection(parameters.kind or GOODS))
    if not kinds:
        raise refuse("market", "These markets have no goods of the kind that `kind` asks for.")
    require_offers(request, *kinds)
    start, max_age = parameters.start(OFFER_KEY) if parameters.after else [], parameters.max_age
    offers = (
        offer
        for offer in Selection(parameters, kinds).offers_after(start)
        if offer.market in markets and (parameters.include_left_out or not offer.left_out(max_age))
    )
    if parameters.is_csv:
        rows = (offer_row(offer, max_age) for offer in islice(offers, parameters.limit))
        return csv_of_values(parameters, "offers", OfferRow, rows)
    shown = list(islice(offers, parameters.page_size))
    key = offer_key(shown[-1]) if next(offers, None) else None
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
        """List one good's offers on each side, best first. Offers that plans leave out come last.

        `buy` is what the player pays.
        """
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

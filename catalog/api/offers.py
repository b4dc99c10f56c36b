"""Where to buy, sell and rent."""

from datetime import datetime
from typing import Any

from django.http import HttpRequest
from ninja import Path, Router
from pydantic import BaseModel, Field

from catalog.api.filters import WHERE_FILTERS, parameters_for, querying, where_in
from catalog.api.lookup import find
from catalog.api.resources import path_of
from catalog.queries.kinds import GOODS, Named, named
from catalog.queries.offers import (
    MARKETS,
    Basis,
    LeftOut,
    Offer,
    age_in_days,
    best_prices,
    missing_prices,
)
from toolkit.api.parameters import DEFAULT_PAGE, Key, Limit
from toolkit.api.replies import unchecked
from toolkit.api.rows import Reference
from toolkit.permissions import require_view

router = Router(tags=["prices"])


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
    left_out: LeftOut | None = Field(description="Why plans leave it out. Such offers come last.")
    before_patch: bool = Field(
        description="It was reported before the live game version came out. Plans still use it."
    )


class BestPrices(BaseModel):
    good: Reference = Field(description="What the key was understood to be.")
    buy: list[ListedOffer]
    sell: list[ListedOffer]
    rent: list[ListedOffer]
    note: str | None = Field(description="Says so if prices of this kind have not been synced.")


class OfferQuery(BaseModel):
    limit: Limit = Field(DEFAULT_PAGE, description="Offers on each side.")
    max_age: float | None = Field(
        None,
        ge=0,
        allow_inf_nan=False,
        description="Days before the newest report at which an offer is stale: 15 for "
        "commodities and 60 for items and vehicles, unless given.",
    )


def reference_to(row: Named | None) -> dict[str, Any] | None:
    return {"id": row.id, "uex_id": row.uex_id, "name": row.name} if row else None


def listed(offer: Offer, max_age: float | None) -> dict[str, Any]:
    terminal = offer.terminal
    where = {"star_system": reference_to(terminal.system), "place": reference_to(terminal.place)}
    return {
        "market": offer.market,
        "terminal": (reference_to(terminal) or {}) | where,
        "price": float(offer.price),
        "scu": None if offer.scu is None else float(offer.scu),
        "basis": offer.basis,
        "container_sizes": offer.sizes,
        "reported_at": offer.reported_at,
        "age_days": age_in_days([offer]),
        "left_out": offer.left_out(max_age),
        "before_patch": offer.is_before_patch,
    }


def add_best_prices(kind: str, model: Any) -> None:
    @router.get(
        f"{path_of(model)}/{{key}}/best-prices",
        response=BestPrices,
        operation_id=f"best_{kind}_prices",
        url_name=f"best_{kind}_prices",
        summary=f"Best prices of one {kind}",
    )
    @querying(parameters_for("OfferFilters", WHERE_FILTERS, OfferQuery))
    def best(request: HttpRequest, key: Path[Key], parameters: Any) -> Any:
        """Best first, from the player's side: `buy` is what the player pays."""
        require_view(request, model, *(market.model for market in MARKETS if market.goods == kind))
        good, max_age = named(find(model, key, "key", source="path")), parameters.max_age
        sides = {
            side: [listed(offer, max_age) for offer in offers[: parameters.limit]]
            for side, offers in best_prices(good, where_in(parameters), max_age=max_age).items()
        }
        return unchecked({"good": reference_to(good), **sides, "note": missing_prices(good)})


for goods_kind, goods_model in GOODS.items():
    add_best_prices(goods_kind, goods_model)

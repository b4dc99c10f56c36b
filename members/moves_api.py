"""The day's price moves, in the API."""

from datetime import datetime
from typing import Any

from django.http import HttpRequest
from ninja import Router
from pydantic import Field

from catalog.api import offers
from catalog.api.filters import parameters_for, querying
from catalog.api.selection import OFFER_FILTERS, Selection
from catalog.models import CommodityPrice, CommodityPriceHistory
from members.moves import Move, biggest_moves
from toolkit.api.formats import ListQuery, csv_of_values
from toolkit.api.parameters import Limit, Share
from toolkit.api.replies import unchecked
from toolkit.permissions import require_view

router = Router(tags=["prices"])


class MoveRow(offers.GoodAndSide):
    terminal: offers.Shop
    was: float = Field(description="The price 24 hours ago.")
    price: float
    change: float = Field(description="As a share of `was`: -0.05 is a fall of 5%.")
    reported_at: datetime


class MovesQuery(ListQuery):
    limit: Limit | None = Field(None, description="Only this many of the largest.")
    min_change: Share = Field(0, description="The smallest move, up or down, such as 0.05 or 5%.")


def move_row(move: Move) -> dict[str, Any]:
    return offers.good_and_side(move.offer) | {
        "terminal": offers.shop_json(move.offer.terminal),
        "was": float(move.was),
        "price": float(move.offer.price),
        "change": round(float(move.change), 6),
        "reported_at": move.offer.reported_at,
    }


@router.get("/moves", response=list[MoveRow], operation_id="list_moves", summary="Price moves")
@querying(parameters_for("MoveFilters", OFFER_FILTERS, MovesQuery))
def list_moves(request: HttpRequest, parameters: Any) -> Any:
    """List the commodity prices that have changed in the last 24 hours, largest move first."""
    require_view(request, CommodityPrice, CommodityPriceHistory)
    selection = Selection(parameters, ["commodity"])
    rows = [
        move_row(move)
        for move in biggest_moves()
        if selection.admits(move.offer) and float(abs(move.change)) >= parameters.min_change
    ][: parameters.limit]
    if parameters.is_csv:
        return csv_of_values(parameters, "moves", MoveRow, rows)
    return unchecked(rows)

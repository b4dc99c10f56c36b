"""How current the prices are."""

from django.http import HttpRequest
from ninja import Router

from catalog.models import CommodityPrice
from catalog.queries.market_status import MarketStatus, market_status
from toolkit.permissions import require_view

router = Router(tags=["prices"])


@router.get("/status", response=MarketStatus, operation_id="market_status", summary="Market status")
def status(request: HttpRequest) -> MarketStatus:
    """Get the game's version, when prices last synced, and whether any are held or overdue."""
    require_view(request, CommodityPrice)
    return market_status()

"""What a member reports from a kiosk, and whether to ask before believing it."""

from decimal import Decimal
from typing import Annotated, Literal

from django.db import connection
from pydantic import BaseModel, ConfigDict, Field

from catalog.queries.offers import Offer
from catalog.queries.ratios import SUSPECT_RATIO
from planner.hauling import LARGEST_HOLD
from planner.reservations import OfferKey
from planner.wording import figure

LOWEST_PRICE, HIGHEST_PRICE, MOST_STOCK = Decimal("0.01"), 10**9, 10 * LARGEST_HOLD
USUAL_PRICE = """
SELECT usual_price FROM station_offers
WHERE good_kind = 'commodity' AND good_id = %s AND terminal_id = %s AND side = %s
"""

UexId = Annotated[int, Field(ge=0, lt=2**31, description="A UEX id.")]


class DoubtError(Exception):
    """A figure is unlikely, and is used only once the member confirms it."""


class Reading(BaseModel):
    """A reading is what a kiosk shows of one good."""

    model_config = ConfigDict(extra="forbid")

    commodity: UexId
    side: Literal["buy", "sell"] = Field(description="What the pilot does.")
    price: Decimal | None = Field(
        None, ge=LOWEST_PRICE, le=HIGHEST_PRICE, decimal_places=4, description="For each SCU."
    )
    scu: int | None = Field(
        None, ge=0, le=MOST_STOCK, description="The seller's stock, or the buyer's room."
    )
    confirm: bool = Field(default=False, description="Use a figure that was refused as unlikely.")

    def check_price(self, offer: Offer) -> None:
        """Raise a DoubtError if the price is not confirmed, and looks like a slipped digit.

        A poor price is believed if it is near what UEX has for this terminal.
        """
        if self.price is None or self.confirm:
            return
        usual = usual_price(offer)
        if offer.side == "sell":
            low, high = min(usual, offer.price), usual
        else:
            low, high = usual, max(usual, offer.price)
        if max(self.price / high, low / self.price) > SUSPECT_RATIO:
            verb = "fetches" if offer.side == "sell" else "costs"
            raise DoubtError(
                f"{offer.good.name} usually {verb} about {figure(round(usual, 2))} for each SCU. "
                f"Is {figure(self.price)} right?"
            )


class OfferToMark(Reading):
    """A mark is a reading at any terminal. With no price or `scu`, it means sold out or full."""

    terminal: UexId

    @property
    def key(self) -> OfferKey:
        return OfferKey(self.terminal, self.commodity, self.side)


def usual_price(offer: Offer) -> Decimal:
    """Return the price that `station_offers` would compare this offer's next report with."""
    with connection.cursor() as cursor:
        cursor.execute(USUAL_PRICE, [offer.good.id, offer.terminal.id, offer.side])
        return next((price for (price,) in cursor), offer.price)

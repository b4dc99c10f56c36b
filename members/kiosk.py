"""What a member reports from a kiosk, and whether to ask before believing it."""

from decimal import Decimal
from statistics import median
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from catalog.queries.offers import Offer, shelf_of
from catalog.queries.ratios import SUSPECT_RATIO
from planner.hauling import LARGEST_HOLD
from planner.reservations import OfferKey
from planner.wording import figure

LOWEST_PRICE, HIGHEST_PRICE, MOST_STOCK = Decimal("0.01"), 10**9, 10 * LARGEST_HOLD
STALE_AFTER_DAYS = 15
WITHDRAWN = ("not live", "unlisted", "repriced")

UexId = Annotated[int, Field(ge=0, lt=2**31, description="A UEX id.")]


class DoubtError(Exception):
    """A figure is unlikely, and is used only once the member confirms it."""


class Reading(BaseModel):
    """What a kiosk shows of one good."""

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
        """Raise a DoubtError if the price is not confirmed, and would be suspect in a report."""
        if self.price is None or self.confirm:
            return
        usual = reference_price(offer)
        ratio = self.price / usual if offer.side == "sell" else usual / self.price
        if ratio > SUSPECT_RATIO:
            verb = "fetches" if offer.side == "sell" else "costs"
            raise DoubtError(
                f"{offer.good.name} usually {verb} about {figure(round(usual, 2))} for each SCU. "
                f"Is {figure(self.price)} right?"
            )


class OfferToMark(Reading):
    """A reading at any terminal. With no price and no `scu`, the offer is sold out or full."""

    terminal: UexId

    @property
    def key(self) -> OfferKey:
        return OfferKey(self.terminal, self.commodity, self.side)


def reference_price(offer: Offer) -> Decimal:
    """Return the price that `station_offers` would compare this offer's next report with."""
    others = [
        each.price
        for each in shelf_of("commodity").of([offer.good.id])
        if (each.side, each.market) == (offer.side, offer.market)
        and each.terminal.id != offer.terminal.id
        and each.usually_left_out not in WITHDRAWN
        and (each.days_behind or 0) <= STALE_AFTER_DAYS
    ]
    if len(others) == 2:  # To be far from both of two prices is to be far from the better.
        return max(others) if offer.side == "sell" else min(others)
    return median(others) if len(others) > 2 else offer.price

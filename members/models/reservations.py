"""Members' claims, past trades and marks. They affect plans, but never change the catalog."""

from datetime import datetime, timedelta

from django.contrib.auth.models import User
from django.db import models

from catalog.models import Commodity, Terminal
from members.models.flights import Flight

MARK_LASTS = timedelta(hours=2)


class AboutOffer(models.Model):
    """These columns name one offer: a commodity that a terminal buys or sells."""

    terminal = models.ForeignKey(Terminal, models.CASCADE, related_name="+")
    commodity = models.ForeignKey(Commodity, models.CASCADE, related_name="+")
    side = models.CharField(max_length=4, choices=[("buy", "Buy"), ("sell", "Sell")])

    class Meta:
        abstract = True


class Claim(models.Model):
    """A claim reserves stock and room for the rest of a flight, or for a plan sent to the API."""

    owner = models.ForeignKey(User, models.CASCADE, related_name="claims")
    first_stop = models.ForeignKey(Terminal, models.CASCADE, related_name="+")
    last_stop = models.ForeignKey(Terminal, models.CASCADE, related_name="+")
    ends_at = models.DateTimeField(db_index=True)
    flight = models.OneToOneField(Flight, models.CASCADE, null=True, related_name="+")

    class Meta:
        db_table = "station_claims"
        default_permissions = ("delete",)

    def __str__(self) -> str:
        return f"{self.first_stop} → {self.last_stop}"


class ClaimedCargo(AboutOffer):
    claim = models.ForeignKey(Claim, models.CASCADE, related_name="cargo")
    scu = models.PositiveIntegerField()

    class Meta:
        db_table = "station_claimed_cargo"
        default_permissions = ()
        ordering = ("id",)  # This is the order in which it is flown.

    def __str__(self) -> str:
        return f"{self.side} {self.scu:,} SCU of {self.commodity} at {self.terminal}"


class TradedCargo(AboutOffer):
    """Traded cargo is stock or room that a flight has used up, and UEX does not know of yet."""

    flight = models.ForeignKey(Flight, models.CASCADE, related_name="traded")
    version = models.PositiveIntegerField()  # The flight's version after the trade.
    scu = models.PositiveIntegerField()
    traded_at = models.DateTimeField()
    known_at = models.DateTimeField()  # A report that is later than this ends it.
    ends_at = models.DateTimeField(db_index=True)

    class Meta:
        db_table = "station_traded_cargo"
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.side} {self.scu:,} SCU of {self.commodity} at {self.terminal}"


class Mark(AboutOffer):
    """A mark is what a member saw at a kiosk. No price and no quantity means sold out or full."""

    owner = models.ForeignKey(User, models.CASCADE, related_name="marks")
    price = models.DecimalField(max_digits=16, decimal_places=4, null=True)
    scu = models.PositiveIntegerField(null=True)  # The seller's stock or the buyer's room.
    # A report that is later than this ends it.
    known_at = models.DateTimeField()
    ends_at = models.DateTimeField(db_index=True)

    class Meta:
        db_table = "station_marks"
        default_permissions = ("delete",)

    def __str__(self) -> str:
        return f"{self.commodity} at {self.terminal}"

    @property
    def seen_at(self) -> datetime:
        return self.ends_at - MARK_LASTS

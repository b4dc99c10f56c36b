"""What `catalog.repricing` works out during a sync, so that reading offers needs no history."""

from uuid import UUID

from django.db import models

OfferKey = tuple[UUID, str, str]  # The terminal, market and side of one of a good's offers.


class PriceMove(models.Model):
    """A move is a change of an offer's price by over `MOVE_RATIO` times between two reports."""

    good_id = models.UUIDField()  # A commodity, item or vehicle.
    terminal_id = models.UUIDField()
    market = models.CharField(max_length=20)
    side = models.CharField(max_length=4)
    old_price = models.DecimalField(max_digits=18, decimal_places=4)
    old_reported_at = models.DateTimeField()
    price = models.DecimalField(max_digits=18, decimal_places=4)
    moved_at = models.DateTimeField()
    is_correction = models.BooleanField(default=False)  # It undoes the report before it.
    is_repricing = models.BooleanField(default=False)  # It is part of its good's last repricing.

    class Meta:
        db_table = "station_price_moves"
        default_permissions = ()
        indexes = [models.Index(name="moves_of_offer", fields=["good_id", "terminal_id"])]

    def __str__(self) -> str:
        return f"{self.old_price} to {self.price}"

    @property
    def offer(self) -> OfferKey:
        return self.terminal_id, self.market, self.side

    @property
    def is_rise(self) -> bool:
        return self.price > self.old_price


class Repricing(models.Model):
    """A repricing holds the time of the first report of a good's latest set of new prices."""

    good_id = models.UUIDField(primary_key=True)
    repriced_at = models.DateTimeField()

    class Meta:
        db_table = "station_repricings"
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.good_id} on {self.repriced_at:%Y-%m-%d}"

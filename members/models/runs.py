"""Members' flights, claims and marks. They affect plans, but never change the catalog."""

from datetime import datetime, timedelta

from django.contrib.auth.models import User
from django.db import models

from catalog.models import Commodity, Terminal

MARK_LASTS = timedelta(hours=2)


class AboutOffer(models.Model):
    """These columns name one offer: a commodity that a terminal buys or sells."""

    terminal = models.ForeignKey(Terminal, models.CASCADE, related_name="+")
    commodity = models.ForeignKey(Commodity, models.CASCADE, related_name="+")
    side = models.CharField(max_length=4, choices=[("buy", "Buy"), ("sell", "Sell")])

    class Meta:
        abstract = True


class Flight(models.Model):
    """A flight is a plan that a member is flying or has flown. It is open until they end it."""

    owner = models.ForeignKey(User, models.CASCADE, related_name="flights")
    question = models.CharField(max_length=20)  # The planner's name.
    parameters = models.JSONField()  # As they were typed.
    progress = models.JSONField()  # A members.flights.progress.Progress.
    version = models.PositiveIntegerField(default=0)  # Every step adds one, an undoing too.
    started_at = models.DateTimeField()
    ended_at = models.DateTimeField(null=True)
    planned = models.DecimalField(max_digits=24, decimal_places=4)
    # The log lists and adds up these, which are copied from `progress`.
    route = models.TextField()
    earned = models.DecimalField(max_digits=24, decimal_places=4, default=0)
    unsold_scu = models.DecimalField(max_digits=12, decimal_places=2, default=0)
    outcome = models.CharField(max_length=20, blank=True)  # It is blank until the flight ends.

    class Meta:
        db_table = "station_flights"
        default_permissions = ()

    def __str__(self) -> str:
        return self.route


class FlightStep(models.Model):
    """A flight step holds what is needed to undo one action during a flight."""

    flight = models.ForeignKey(Flight, models.CASCADE, related_name="steps")
    version = models.PositiveIntegerField()  # The flight's version after the step.
    summary = models.TextField()
    progress_before = models.JSONField()
    made_mark = models.BigIntegerField(null=True)  # No foreign key: the mark may be replaced.
    replaced_marks = models.TextField(default="[]")  # In Django's JSON format.

    class Meta:
        db_table = "station_flight_steps"
        default_permissions = ()

    def __str__(self) -> str:
        return self.summary


class Claim(models.Model):
    """A claim reserves stock and room for the rest of a flight, or for a run sent to the API."""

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

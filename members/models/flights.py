"""Members' flights, and the steps of them that can be undone."""

from django.contrib.auth.models import User
from django.db import models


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

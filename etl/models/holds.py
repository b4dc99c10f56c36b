"""What syncs held back, because a reply looked wrong."""

from django.db import models
from django.utils import timezone

from etl.engine.results import Reason


class HoldQuerySet(models.QuerySet["Hold"]):
    def allow(self) -> int:
        """Let these through at the next sync, if its reply touches no rows but theirs."""
        return self.filter(allowed_at=None).update(allowed_at=timezone.now())


class Hold(models.Model):
    """A hold is one reason why all or part of a step's latest reply was not written."""

    step_name = models.CharField("step", max_length=100)
    reason = models.CharField(max_length=20, choices=Reason)
    message = models.TextField()
    row_ids = models.JSONField(default=list, help_text="The stored rows that it protects.")
    since = models.DateTimeField()
    last_seen_at = models.DateTimeField("last seen")
    allowed_at = models.DateTimeField("let through", null=True, blank=True)

    objects = HoldQuerySet.as_manager()

    class Meta:
        db_table = "station_etl_holds"
        constraints = [
            models.UniqueConstraint(name="one_hold_per_reason", fields=["step_name", "reason"])
        ]

    def __str__(self) -> str:
        return self.message


class Absence(models.Model):
    """An absence is a row that UEX no longer lists, and whose retirement is held."""

    row_id = models.UUIDField(primary_key=True)
    step_name = models.CharField(max_length=100)
    since = models.DateTimeField()

    class Meta:
        db_table = "station_etl_absences"
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.row_id} of {self.step_name}"


class HeldValue(models.Model):
    """A held value is one that a hold protects, beside what UEX's reply has in its place."""

    hold = models.ForeignKey(Hold, models.CASCADE, related_name="held_values")
    row_id = models.UUIDField()
    key = models.CharField(max_length=100)
    stored = models.JSONField()
    sent = models.JSONField()
    is_erased = models.BooleanField(help_text="Letting the hold through leaves no value here.")

    class Meta:
        db_table = "station_etl_held_values"
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.key} of {self.row_id}"

"""What syncs found: gaps in the data, and changes to it."""

from typing import Self

from django.db import models

from etl.engine.results import Code, Severity
from etl.models.runs import Run


class WarningQuerySet(models.QuerySet["DataWarning"]):
    def open(self) -> Self:
        return self.filter(resolved_at=None)

    def needing_attention(self) -> Self:
        return self.open().filter(acknowledged_at=None)

    def last_raised_in(self) -> int:
        """Return a `raised_in` that every warning which arises or changes later will exceed."""
        return int(self.aggregate(last=models.Max("raised_in", default=0))["last"])


class DataWarning(models.Model):
    """A warning is one cause of trouble with one record, for as long as syncs keep meeting it."""

    class Outcome(models.TextChoices):
        KEPT = "kept"
        SKIPPED = "skipped"

    run = models.ForeignKey(Run, models.PROTECT, verbose_name="latest run", related_name="warnings")
    step_name = models.CharField("step", max_length=100)
    # The UEX id, a digest of a record that has none, or blank for the step as a whole.
    record = models.CharField(max_length=50, blank=True, editable=False)
    uex_id = models.PositiveIntegerField("UEX id", null=True, blank=True)
    code = models.CharField("cause", max_length=50, choices=Code)
    key = models.CharField(max_length=100, blank=True, help_text="The key of the record at fault.")
    value = models.TextField(blank=True, help_text="What UEX sent for that key.")
    severity = models.CharField(max_length=10, choices=Severity)
    outcome = models.CharField(max_length=10, choices=Outcome)
    message = models.TextField()
    raw_payload = models.JSONField(null=True, blank=True)
    first_seen_at = models.DateTimeField("first seen")
    last_seen_at = models.DateTimeField("last seen")
    resolved_at = models.DateTimeField("resolved", null=True, blank=True)
    acknowledged_at = models.DateTimeField(
        "acknowledged", null=True, blank=True, help_text="Cleared when the cause changes."
    )
    # The id of the RunState in which it last arose or changed. Steps commit in the order of their
    # ids, which no time taken inside their transactions can promise.
    raised_in = models.BigIntegerField(default=0, db_default=0, editable=False)

    objects = WarningQuerySet.as_manager()

    class Meta:
        db_table = "station_etl_warnings"
        verbose_name = "warning"
        constraints = [
            models.UniqueConstraint(
                name="one_warning_per_cause", fields=["step_name", "record", "code", "key"]
            )
        ]

    def __str__(self) -> str:
        return self.message


class Change(models.Model):
    """A change is what one run did to one catalog row. References read "Name (UEX id)"."""

    class Action(models.TextChoices):
        CREATED = "created"
        UPDATED = "updated"
        RETIRED = "retired"
        RESTORED = "restored"

    run = models.ForeignKey(Run, models.CASCADE, related_name="changes")
    step_name = models.CharField("step", max_length=100)
    row_id = models.UUIDField(db_index=True)
    uex_id = models.PositiveIntegerField("UEX id", null=True, blank=True)
    name = models.TextField()
    action = models.CharField(max_length=10, choices=Action)
    old_values = models.JSONField(default=dict)
    new_values = models.JSONField(default=dict)
    changed_at = models.DateTimeField("changed")

    class Meta:
        db_table = "station_etl_changes"

    def __str__(self) -> str:
        return f"{self.name} {self.action}"

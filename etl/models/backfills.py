"""The record of fetching earlier price reports from UEX."""

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone

from catalog.models import Commodity, Terminal


class Backfill(models.Model):
    """A backfill fetches the price reports of some game versions, and notes how far it has come."""

    class Status(models.TextChoices):
        RUNNING = "running"
        COMPLETED = "completed"
        FAILED = "failed"
        STOPPED = "stopped"
        INTERRUPTED = "interrupted"

    versions = ArrayField(models.CharField(max_length=255))
    status = models.CharField(max_length=20, choices=Status, default=Status.RUNNING)
    detail = models.TextField(blank=True, help_text="What went wrong, or what it waits for.")
    started_by = models.CharField(max_length=255)
    started_at = models.DateTimeField("started", default=timezone.now)
    ended_at = models.DateTimeField("ended", null=True, blank=True)
    calls = models.PositiveIntegerField(default=0, help_text="One for each price and version.")
    calls_done = models.PositiveIntegerField(default=0, help_text="By earlier backfills too.")
    added = models.PositiveIntegerField("reports added", default=0)
    unreadable = models.PositiveIntegerField("unreadable reports", default=0)
    # When its last minute's requests went out, by host, so that a sync keeps to the quota.
    recent_requests = models.JSONField(default=dict, editable=False)

    class Meta:
        db_table = "station_etl_backfills"

    def __str__(self) -> str:
        return f"Backfill of {self.started_at:%Y-%m-%d %H:%M:%S}"


class BackfillCall(models.Model):
    """A call is the last try at the reports of one commodity at one terminal in one version."""

    version = models.CharField(max_length=255)
    commodity = models.ForeignKey(Commodity, models.CASCADE, related_name="+", db_index=False)
    terminal = models.ForeignKey(Terminal, models.CASCADE, related_name="+", db_index=False)
    tried_at = models.DateTimeField()
    # When the pair's current price was reported. The call was for the reports before that.
    covers_until = models.DateTimeField()
    failures = models.PositiveSmallIntegerField(default=0)
    error = models.TextField(blank=True)

    class Meta:
        db_table = "station_etl_backfill_calls"
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(name="call_once", fields=["version", "commodity", "terminal"])
        ]

    def __str__(self) -> str:
        return f"{self.commodity} at {self.terminal} in {self.version}"

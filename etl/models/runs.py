import uuid

from django.db import models
from django.utils import timezone


class Run(models.Model):
    class Source(models.TextChoices):
        API = "api", "UEX"
        FOLDER = "folder"
        SAMPLE = "sample"

    class Status(models.TextChoices):
        RUNNING = "running"
        COMPLETED = "completed"
        HELD = "held"
        FAILED = "failed"
        INTERRUPTED = "interrupted"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    status = models.CharField(max_length=20, choices=Status, default=Status.RUNNING)
    source = models.CharField(max_length=20, choices=Source)
    dry_run = models.BooleanField(default=False)
    started_by = models.CharField(max_length=255)
    started_at = models.DateTimeField(default=timezone.now, db_index=True)
    completed_at = models.DateTimeField(null=True, blank=True)
    # When its last minute's requests went out, by host, so that the next run keeps to the quota.
    recent_requests = models.JSONField(default=dict, editable=False)

    class Meta:
        db_table = "station_etl_runs"

    def __str__(self) -> str:
        return f"Run of {self.started_at:%Y-%m-%d %H:%M:%S}"


class RunState(models.Model):
    """A run state is how one step fared in one run."""

    COUNTS = ("created", "updated", "unchanged", "retired", "skipped", "warnings")

    class Status(models.TextChoices):
        PENDING = "pending"
        RUNNING = "running"
        COMPLETED = "completed"
        HELD = "held"
        EMPTY = "empty"
        SKIPPED = "skipped", "Still fresh"
        MISSING = "missing", "No file"
        FAILED = "failed"
        BLOCKED = "blocked"
        INTERRUPTED = "interrupted"

    UNFINISHED = (Status.PENDING, Status.RUNNING)

    run = models.ForeignKey(Run, models.CASCADE, related_name="steps", db_index=False)
    step_name = models.CharField("step", max_length=100)
    status = models.CharField(max_length=20, choices=Status, default=Status.PENDING)
    detail = models.TextField(blank=True, help_text="Why the step did not complete.")
    started_at = models.DateTimeField(null=True, blank=True)
    completed_at = models.DateTimeField(null=True, blank=True)
    seconds = models.FloatField(default=0)

    created = models.PositiveIntegerField(default=0)
    updated = models.PositiveIntegerField(default=0)
    unchanged = models.PositiveIntegerField(default=0)
    retired = models.PositiveIntegerField(default=0)
    skipped = models.PositiveIntegerField(default=0)
    warnings = models.PositiveIntegerField(default=0)
    # Those that it raised. A warning itself names only the latest run that did.
    warning_ids = models.JSONField(default=list, db_default=[], editable=False)
    rows = models.PositiveIntegerField(default=0, help_text="Current rows after the step.")

    # What the step's next run compares itself with.
    known_keys = models.JSONField(default=list, editable=False)
    memory = models.JSONField(default=dict, db_default={}, editable=False)
    basis = models.CharField(max_length=32, editable=False)

    source = ""  # That of its run. The runner and `latest_states` fill it in, to spare a query.

    class Meta:
        db_table = "station_etl_run_state"
        verbose_name = "run step"
        constraints = [models.UniqueConstraint(name="step_once_a_run", fields=["run", "step_name"])]
        indexes = [
            models.Index(name="latest_of_step", fields=["step_name", "-id"]),
            models.Index(
                name="latest_success_of_step",
                fields=["step_name", "-id"],
                condition=models.Q(status="completed"),
            ),
        ]

    def __str__(self) -> str:
        return self.step_name

from django.db import models

from etl.models.findings import Hold


class HeldValue(models.Model):
    """A stored value that a hold protects, beside what UEX's latest reply has in its place."""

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

"""What operators know and UEX does not."""

from django.db import models
from django.utils import timezone

from catalog.models import Category, Commodity


class Mapping(models.Model):
    """A mapping patches one key of one UEX record, on every run, before the record is read."""

    step_name = models.CharField("step", max_length=100)
    uex_id = models.PositiveIntegerField("UEX id")
    key = models.CharField(max_length=100, help_text="As UEX spells it, such as id_orbit.")
    value = models.TextField(blank=True, help_text="Blank means none.")
    note = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    # The record and the value by name, once the admin has looked them up.
    record_label = value_label = ""

    class Meta:
        db_table = "station_etl_mappings"
        constraints = [
            models.UniqueConstraint(
                name="one_mapping_per_key", fields=["step_name", "uex_id", "key"]
            )
        ]

    def __str__(self) -> str:
        record = self.record_label or f"{self.step_name} {self.uex_id}"
        return f"{record}: {self.key} = {self.value_label or self.value}"


class CommodityCategoryMap(models.Model):
    commodity = models.OneToOneField(Commodity, models.PROTECT, related_name="category_map")
    category = models.ForeignKey(Category, models.PROTECT, related_name="+")

    class Meta:
        db_table = "station_commodity_category_map"
        verbose_name = "commodity category"
        verbose_name_plural = "commodity categories"

    def __str__(self) -> str:
        return f"{self.commodity}: {self.category}"

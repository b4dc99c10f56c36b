from django.contrib.auth.models import Group
from django.db import models


class ShippedGroup(models.Model):
    """Marks a group as Station's own. Its name cannot: someone may have used that first."""

    role = models.CharField(max_length=50, primary_key=True)
    group = models.OneToOneField(Group, models.CASCADE, related_name="shipped")

    class Meta:
        db_table = "station_shipped_groups"
        default_permissions = ()

    def __str__(self) -> str:
        return self.role

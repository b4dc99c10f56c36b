"""Warnings in groups that share a step, a cause and a key."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Case, Count, Min, Q, QuerySet, When

from etl.admin.display import severity_badge
from etl.models import DataWarning
from toolkit.admin.display import list_url

SEVERITIES = DataWarning.Severity.values  # Gravest first.
GRAVITY = Case(*(When(severity=name, then=rank) for rank, name in enumerate(SEVERITIES)))


@dataclass(frozen=True)
class Cause:
    step_name: str
    code: str
    key: str
    gravity: int
    count: int
    needing_attention: int
    example_id: int

    @property
    def label(self) -> str:
        return DataWarning.Code(self.code).label.capitalize()

    @property
    def badge(self) -> str:
        return severity_badge(SEVERITIES[self.gravity])

    def url(self, **filters: Any) -> str:
        filters |= {"step_name": self.step_name, "code__exact": self.code, "key": self.key}
        return list_url(DataWarning, **filters)


def causes_of(warnings: QuerySet[DataWarning]) -> list[Cause]:
    """Those that need attention first, then the gravest, then the commonest."""
    groups = warnings.values_list("step_name", "code", "key").order_by("step_name", "code", "key")
    new = Count("id", filter=Q(resolved_at=None, acknowledged_at=None))
    rows = groups.annotate(gravity=Min(GRAVITY), count=Count("*"), new=new, example=Min("id"))
    causes = (Cause(*row) for row in rows)
    return sorted(causes, key=lambda c: (not c.needing_attention, c.gravity, -c.count))

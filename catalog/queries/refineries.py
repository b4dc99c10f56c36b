"""Where to have an ore refined."""

from django.db.models import F

from catalog.models import Commodity, RefineryYield


def best_refineries(ore: Commodity, *, only_live: bool = True) -> list[RefineryYield]:
    """Each refinery's newest report for the ore, the highest bonus first."""
    reports = RefineryYield.objects.browsable().filter(commodity=ore)
    if only_live:
        reports = reports.filter(terminal__is_available_live=True)
    newest = (
        reports.select_related("terminal__star_system")
        .order_by("terminal_id", F("reported_at").desc(nulls_last=True), "-uex_id")
        .distinct("terminal_id")
    )
    return sorted(newest, key=lambda report: (-report.value, report.terminal.name))

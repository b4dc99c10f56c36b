"""The worker's scheduled tasks that send alerts and delete members' expired rows."""

from datetime import timedelta

from axes.models import AccessFailureLog
from django.conf import settings
from django.utils import timezone

from members.alerts import delivery, troubles, watches
from members.models import Alert, Claim, Mark, TradedCargo


def send_alerts() -> dict[str, int]:
    """Make the alerts that are called for, and deliver those that are due.

    This runs every minute, so it notices an overdue step even when no sync runs. It also checks
    the watches that a killed sync left unchecked.
    """
    with delivery.only_sender() as is_alone:
        if not is_alone:
            return {"delivered": 0, "failed": 0}
        try:
            troubles.check()
            watches.check_all()
        finally:  # A fault in making new alerts must not hold up those that wait.
            counts = delivery.deliver_due()
        return counts


def prune() -> dict[str, int]:
    """Delete the rows that have expired, and return how many there were of each kind."""
    now = timezone.now()
    cutoff = now - timedelta(days=settings.STATION_RETENTION_DAYS)
    return {
        "claims": Claim.objects.filter(ends_at__lt=now).delete()[1].get("members.Claim", 0),
        "marks": Mark.objects.filter(ends_at__lt=now).delete()[0],
        "traded_cargo": TradedCargo.objects.filter(ends_at__lt=now).delete()[0],
        "alerts": Alert.objects.filter(created_at__lt=cutoff).delete()[0],
        "failed_sign_ins": AccessFailureLog.objects.filter(attempt_time__lt=cutoff).delete()[0],
    }

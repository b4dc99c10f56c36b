"""Forgetting old runs, changes, resolved warnings and expired sessions. Never price history."""

from datetime import timedelta

from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone

from etl.models import Change, DataWarning, Run, RunState
from etl.sync.due import SyncHistory


@transaction.atomic
def prune() -> dict[str, int]:
    SessionStore.clear_expired()
    cutoff = timezone.now() - timedelta(days=settings.STATION_RETENTION_DAYS)
    warnings, _ = DataWarning.objects.filter(resolved_at__lt=cutoff).delete()
    changes, _ = Change.objects.filter(run__started_at__lt=cutoff).delete()

    # However old, a run stays while a warning names it or it holds a step's latest success.
    needed = SyncHistory().runs_needed()
    old = Run.objects.filter(started_at__lt=cutoff).exclude(id__in=needed)
    old = old.exclude(Exists(DataWarning.objects.filter(run=OuterRef("pk"))))
    RunState.objects.filter(run__in=old).delete()
    runs, _ = old.delete()
    return {"runs": runs, "changes": changes, "warnings": warnings}

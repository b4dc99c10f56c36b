"""What the worker runs. Results are plain dicts, since django-q2 must pickle them."""

import logging
from typing import Any

from etl import sample
from etl.models import Run
from etl.sync import retention, service
from etl.sync.lock import SyncInProgressError
from etl.sync.runner import Options
from etl.uex.api import ApiSource
from etl.uex.source import RefusedError

SYNC_FAILED = "The sync failed"

logger = logging.getLogger(__name__)


class SyncFailedError(Exception):
    pass


def sync(*, force: bool = False, started_by: str = "the schedule") -> dict[str, Any]:
    source = sample.sample_source() if sample.holds_sample() else ApiSource()
    try:
        report = service.sync(source=source, options=Options(force=force), started_by=started_by)
    except (SyncInProgressError, RefusedError) as error:
        logger.info("%s", error)
        return {"status": "locked", "detail": str(error), "steps": []}
    if report.run.status != Run.Status.COMPLETED:
        # To django-q2, a task that returns is a success, whatever it returns.
        raise SyncFailedError(f"{SYNC_FAILED}: {' '.join(report.failures())}")
    logger.info("The sync started by %s has completed.", started_by)
    return report.as_dict()


def prune() -> dict[str, int]:
    return retention.prune()

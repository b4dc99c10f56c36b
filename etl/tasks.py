"""What the worker runs. Results are plain dicts, since django-q2 must pickle them."""

import logging
from typing import Any

from etl import sample
from etl.sync import retention, service
from etl.sync.lock import SyncInProgressError
from etl.sync.runner import Options
from etl.uex.api import ApiSource
from etl.uex.source import RefusedError

logger = logging.getLogger(__name__)


def sync(*, force: bool = False, started_by: str = "the schedule") -> dict[str, Any]:
    source = sample.sample_source() if sample.holds_sample() else ApiSource()
    try:
        report = service.sync(source=source, options=Options(force=force), started_by=started_by)
    except (SyncInProgressError, RefusedError) as error:
        logger.info("%s", error)
        return {"status": "locked", "detail": str(error), "steps": []}
    for failure in report.failures():
        logger.error("%s", failure)
    return report.as_dict()


def prune() -> dict[str, int]:
    return retention.prune()

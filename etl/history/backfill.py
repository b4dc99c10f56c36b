"""Starting, running and stopping a backfill. The command, the admin and the worker all use this."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django_q.models import Schedule

from catalog.models import CommodityPrice
from catalog.queries.versions import live_version, release_dates
from etl import sample, worker
from etl.history.fetcher import Fetcher, OutageError
from etl.history.quota import StoppedError, SyncIsRunningError
from etl.models import Backfill, BackfillCall
from etl.notices import own_connection
from etl.sync.lock import BACKFILL, NAMESPACE, holding_pid, is_syncing, unlock
from etl.uex.api import checked_host
from etl.uex.source import RefusedError

Status = Backfill.Status
USUAL_VERSIONS = 2  # The live version alone may be only days old.
TASK = "etl.history.backfill.work_a_turn"
SECONDS_A_TURN = 50  # The worker takes a turn each minute.
WAIT_AFTER_OUTAGE = timedelta(minutes=15)
WAITING = "It is waiting for a sync to end."


class BackfillInProgressError(Exception):
    def __init__(self) -> None:
        super().__init__("Another backfill is running. The admin's Backfills page can stop it.")


def known_versions() -> list[str]:
    """Return the names of the game versions that have come out, the live one first."""
    live = live_version()
    return list(dict.fromkeys([*([live.name] if live else []), *reversed(release_dates())]))


def obstacle() -> str | None:
    """Return a sentence that says why this database cannot be backfilled, if it cannot."""
    if sample.holds_sample():
        return "This database holds the sample, of which UEX knows nothing. Sync from UEX first."
    if not CommodityPrice.objects.browsable().exists():
        return "No commodity prices are loaded. Sync from UEX first."
    return None if known_versions() else "No game version is loaded. Sync from UEX first."


def run(versions: Sequence[str], *, started_by: str, watch: Callable[[Backfill], None]) -> Backfill:
    """Backfill these versions in this process, and return how it ended."""
    with locked():
        backfill = create(versions, started_by)
        try:
            while not advance(backfill, watch):
                while is_syncing():
                    watch(backfill)
                    time.sleep(0.2)
        except OutageError as error:
            end(backfill, Status.FAILED, str(error))
        finally:  # Ctrl-C comes through here too.
            end(backfill, Status.INTERRUPTED)
    return backfill


def queue(versions: Sequence[str], *, started_by: str) -> None:
    """Have the worker backfill these versions. A schedule gives it a turn each minute, so no task
    is long, and a worker that is restarted carries on."""
    with locked(), transaction.atomic():
        create(versions, started_by)
        Schedule.objects.create(
            name="Backfill the price history", func=TASK, schedule_type=Schedule.MINUTES, minutes=1
        )


def work_a_turn() -> None:
    """Do a short part of the queued backfill. This is the worker's task."""
    with suppress(BackfillInProgressError), locked():
        backfill = running()
        if not (backfill and is_queued()):
            return
        try:
            advance(backfill, until=time.monotonic() + SECONDS_A_TURN)
        except OutageError as error:
            again = timezone.now() + WAIT_AFTER_OUTAGE
            Schedule.objects.filter(func=TASK).update(next_run=again)
            note(backfill, f"{error} It tries again at {again:%H:%M} UTC.")


def stop() -> None:
    """Stop the running backfill, in whichever process, before its next call."""
    if backfill := running():
        end(backfill, Status.STOPPED)


def running() -> Backfill | None:
    """Return the backfill that has not ended, though its process may have been killed."""
    return Backfill.objects.filter(status=Status.RUNNING).first()


def is_queued() -> bool:
    return bool(Schedule.objects.filter(func=TASK).exists())


def is_active() -> bool:
    """Return whether a backfill is in a process's hands, or is queued for the worker."""
    return holding_pid(BACKFILL) is not None or is_queued()


def close_if_dead() -> None:
    """Mark the running backfill as interrupted if no process or schedule is left to carry it on."""
    # It is read before the lock is, so that a backfill which starts in between is left alone.
    if (backfill := running()) and not is_active():
        end(backfill, Status.INTERRUPTED)


@contextmanager
def locked() -> Iterator[None]:
    """Hold the backfill's lock, which a killed process gives up with its connection."""
    with own_connection() as cursor:
        cursor.execute("SELECT pg_try_advisory_lock(%s, %s)", [NAMESPACE, BACKFILL])
        if not cursor.fetchone()[0]:
            raise BackfillInProgressError
        try:
            yield
        finally:
            unlock(cursor)


def create(versions: Sequence[str], started_by: str) -> Backfill:
    """Store a new backfill, which takes the place of one that nothing is working on."""
    checked_host()
    if reason := obstacle():
        raise RefusedError(reason)
    known = known_versions()
    if unknown := [name for name in versions if name not in known]:
        latest = ", ".join(known[:10])
        raise RefusedError(f"There is no game version {unknown[0]!r}. The latest are {latest}.")
    if is_queued() and worker.is_running():
        raise BackfillInProgressError
    if abandoned := running():
        end(abandoned, Status.INTERRUPTED)
    # Calls that failed get new tries, but still after all the others.
    BackfillCall.objects.filter(failures__gt=1).update(failures=1)
    newest_first = [name for name in known if name in versions]
    return Backfill.objects.create(versions=newest_first, started_by=started_by)


def advance(
    backfill: Backfill, watch: Callable[[Backfill], None] = lambda _: None, until: float = math.inf
) -> bool:
    """Make calls until the time is up or a sync starts, and return whether the backfill ended."""
    try:
        if not Fetcher(backfill).fetch(watch, until):
            return False
    except SyncIsRunningError:
        note(backfill, WAITING)
        return False
    except StoppedError:
        return True
    if failed := backfill.calls - backfill.calls_done:
        last = BackfillCall.objects.filter(failures__gt=0).latest("tried_at")
        end(backfill, Status.FAILED, f"{failed:,} of the calls failed. {last.error}")
    else:
        end(backfill, Status.COMPLETED)
    return True


def note(backfill: Backfill, detail: str) -> None:
    backfill.detail = detail
    Backfill.objects.filter(pk=backfill.pk, status=Status.RUNNING).update(detail=detail)


@transaction.atomic
def end(backfill: Backfill, status: Status, detail: str = "") -> None:
    """End the backfill and its schedule, unless it has ended already."""
    unended = Backfill.objects.filter(pk=backfill.pk, status=Status.RUNNING)
    if unended.update(status=status, detail=detail, ended_at=timezone.now()):
        Schedule.objects.filter(func=TASK).delete()
    backfill.refresh_from_db()

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.core.management.base import CommandError, CommandParser

from etl.history import backfill
from etl.history.progress import progress_line, summary
from etl.management.base import LOCKED, InterruptibleCommand
from etl.models import Backfill
from etl.schema import migrate_if_needed
from etl.uex.source import RefusedError
from toolkit.console import BAD_USAGE, printable

Watcher = Callable[[Backfill], None]
SECONDS_A_LINE = 30
RESUME = "Run the command again to carry on from here."


class Command(InterruptibleCommand):
    help = "Fetch the commodity price reports from before the first sync. It resumes if run again."
    what_is_kept = f"The price reports that were stored are kept. {RESUME}"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "versions", nargs="*", metavar="VERSION", help="game versions, such as 4.9"
        )
        parser.add_argument(
            "--last",
            type=int,
            metavar="N",
            help=f"the latest N versions; default: {backfill.USUAL_VERSIONS}",
        )

    def handle(self, *, versions: list[str], last: int | None, **_: Any) -> None:
        if last is not None and (versions or last < 1):
            usage = "Give either versions, or --last with a number from 1."
            raise CommandError(usage, returncode=BAD_USAGE)
        migrate_if_needed()
        named = [name.strip() for typed in versions for name in typed.split(",") if name.strip()]
        chosen = named or backfill.known_versions()[: last or backfill.USUAL_VERSIONS]
        try:
            with progress_bar() if self.stdout.isatty() else self.progress_lines() as watch:
                ended = backfill.run(chosen, started_by="backfill_history", watch=watch)
        except backfill.BackfillInProgressError as error:
            raise CommandError(error, returncode=LOCKED) from None
        except RefusedError as error:
            raise CommandError(printable(str(error)), returncode=BAD_USAGE) from None
        self.stdout.write(printable(f"{', '.join(ended.versions)}: {summary(ended)}"))
        if ended.status != Backfill.Status.COMPLETED:
            is_stopped = ended.status == Backfill.Status.STOPPED
            why = "It was stopped in the admin." if is_stopped else ended.detail
            raise CommandError(printable(f"{why} {RESUME}"))

    def close_record(self) -> None:
        backfill.close_if_dead()

    @contextmanager
    def progress_lines(self) -> Iterator[Watcher]:
        """Print a line now and then, for a log."""
        printed_at = -math.inf

        def watch(running: Backfill) -> None:
            nonlocal printed_at
            if time.monotonic() >= printed_at + SECONDS_A_LINE:
                printed_at = time.monotonic()
                self.stdout.write(progress_line(running))
                self.stdout.flush()

        yield watch


@contextmanager
def progress_bar() -> Iterator[Watcher]:
    from rich import progress, table  # Slow to import, and only a terminal needs them.

    wrapping = progress.TextColumn("{task.description}", table_column=table.Column())
    with progress.Progress(progress.BarColumn(16), wrapping, transient=True) as bar:
        task = bar.add_task("starting", total=None)
        yield lambda running: bar.update(
            task,
            total=running.calls,
            completed=running.calls_done,
            description=progress_line(running),
        )

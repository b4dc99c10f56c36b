import json
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError, CommandParser

from etl import console, sample
from etl.management.base import LOCKED, InterruptibleCommand
from etl.models import Run
from etl.schema import migrate_if_needed
from etl.steps import STEPS, UnknownStepError, step_named
from etl.sync import service
from etl.sync.interruptions import close_dead_runs
from etl.sync.lock import SyncInProgressError
from etl.sync.report import Report
from etl.sync.runner import Options
from etl.uex.api import ApiSource
from etl.uex.folder import FolderSource, file_in, gaps_noted_in
from etl.uex.source import RefusedError, Source
from toolkit.console import BAD_USAGE, printable


def folder(typed: str) -> Path:
    return Path(typed).expanduser()


class Command(InterruptibleCommand):
    help = "Sync the UEX catalog into PostgreSQL."
    what_is_kept = "The steps that finished are kept. Run the command again for the rest."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("steps", nargs="*", metavar="STEP", help="only these; default: all")
        parser.add_argument("--list", action="store_true", help="show the steps and stop")
        source = parser.add_mutually_exclusive_group()
        source.add_argument(
            "--from", dest="from_dir", type=folder, metavar="DIR", help="read <endpoint>.json files"
        )
        source.add_argument("--sample", action="store_true", help="load a small invented world")
        parser.add_argument(
            "--record", type=folder, metavar="DIR", help="save the replies for --from"
        )
        parser.add_argument("--force", action="store_true", help="run steps that are still fresh")
        parser.add_argument(
            "--allow-retire",
            action="store_true",
            help="let holds through: those already shown or, with STEP, any",
        )
        parser.add_argument("--dry-run", action="store_true", help="show what would change")
        parser.add_argument("--json", action="store_true", help="print the report as JSON only")

    def handle(self, **given: Any) -> None:
        if given["list"]:
            self.list_steps(as_json=given["json"])
            return
        if given["dry_run"]:
            self.what_is_kept = "It was a dry run, so the catalog is unchanged."
        try:
            report = self.sync(given)
        except (SyncInProgressError, RefusedError, UnknownStepError, CommandError) as error:
            locked = isinstance(error, SyncInProgressError)
            if given["json"]:
                status = "locked" if locked else "refused"
                self.stdout.write(json.dumps({"status": status, "detail": str(error), "steps": []}))
            raise CommandError(error, returncode=LOCKED if locked else BAD_USAGE) from None
        if report.run.status != Run.Status.COMPLETED:
            sys.exit(1)

    def close_record(self) -> None:
        close_dead_runs()

    def sync(self, given: dict[str, Any]) -> Report:
        steps = [step_named(name) for typed in given["steps"] for name in typed.split(",") if name]
        source = choose_source(given["from_dir"], use_sample=given["sample"])
        options = Options(
            force=given["force"],
            allow_retire=given["allow_retire"],
            dry_run=given["dry_run"],
            record_to=given["record"] and prepared(given["record"]),
        )
        migrate_if_needed()
        is_watched = self.stdout.isatty() and not given["json"]
        with console.live_progress() if is_watched else nullcontext() as watch:
            report = service.sync(source=source, steps=steps, options=options, watch=watch)
        if given["json"]:
            self.stdout.write(json.dumps(report.as_dict()))
        else:
            self.stdout.write("\n".join(console.report_lines(report, self.style)))
        replayed = gaps_noted_in(given["from_dir"]) if given["from_dir"] else []
        for line in [*report.failures(), *(report.gaps or replayed)]:
            self.stderr.write(printable(line))
        if source.is_unreachable:
            command = f"{settings.STATION_COMMAND} sync_uex --sample"
            self.stderr.write(f"To try Station with no network, run `{command}`.")
        return report

    def list_steps(self, *, as_json: bool) -> None:
        if as_json:
            steps = [
                {"name": s.name, "endpoint": s.endpoint, "table": s.table} for s in STEPS.values()
            ]
            self.stdout.write(json.dumps({"steps": steps}))
        else:
            self.stdout.write("\n".join(console.step_list()))


def choose_source(from_dir: Path | None, *, use_sample: bool) -> Source:
    if use_sample:
        return sample.sample_source()
    if from_dir is None:
        return ApiSource()
    if not from_dir.is_dir():
        raise CommandError(f"{from_dir} is not a folder.")
    if not any(file_in(from_dir, s.endpoint).exists() for s in STEPS.values() if s.endpoint):
        raise CommandError(f"{from_dir} holds no <endpoint>.json file. --list shows the endpoints.")
    return FolderSource(from_dir)


def prepared(record_to: Path) -> Path:
    try:
        record_to.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise CommandError(f"Cannot record into {record_to}: {error.strerror}.") from None
    return record_to

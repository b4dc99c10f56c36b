"""Running the steps of one run: what is due, what is blocked, and a transaction each."""

import logging
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path

from django.db import connection, transaction
from django.utils import timezone

from etl.engine import tables
from etl.engine.gate import Precedent
from etl.engine.load import load
from etl.engine.results import ROUTINE_HOLDS, StepResult
from etl.engine.step import Step
from etl.models import Hold, Run, RunState
from etl.steps import FILTERED, STEP_OF_MODEL, STEPS, prerequisites_of, sources_of
from etl.sync import holds, log, replies
from etl.sync.due import SyncHistory
from etl.sync.lock import LockLostError, SyncLock
from etl.sync.report import StepReport
from etl.sync.signals import step_committed
from etl.uex.folder import Recorder
from etl.uex.source import NotRecordedError, Reply, Source, SourceError

logger = logging.getLogger(__name__)
Status = RunState.Status
FEW_ROWS = 50  # Autovacuum would not analyze a table for this many either.
# The fields of a step's state that its commit writes.
OUTCOME = (
    *("status", "detail", "completed_at", "seconds", *RunState.COUNTS, "rows"),
    *("warning_ids", "known_keys", "memory", "basis"),
)
Watcher = Callable[[list[StepReport]], None]


@dataclass(frozen=True, kw_only=True)
class Options:
    force: bool = False
    # Lets holds through: any of the steps that were named, or else those that a run has shown.
    allow_retire: bool = False
    dry_run: bool = False
    record_to: Path | None = None


class Runner:
    """A runner takes one run through its steps. Its caller holds the sync lock."""

    def __init__(
        self, run: Run, lock: SyncLock, source: Source, named: list[Step], options: Options
    ) -> None:
        self.run, self.lock, self.source = run, lock, source
        self.named, self.options = named, options
        self.history = SyncHistory()
        if source.starts_afresh:
            self.history.forget()
        self.reports = {
            step: StepReport(RunState(run=run, step_name=step.name))
            for step in self._with_sources(named or list(STEPS.values()))
        }
        for report in self.reports.values():
            report.state.source = run.source
        self.lookup = tables.Lookup()
        self.held = set(Hold.objects.values_list("step_name", flat=True))
        self.prefetched: set[Step] = set()
        self.recorder: Recorder | None = None
        if options.record_to:
            endpoints = [step.endpoint for step in STEPS.values() if step.endpoint]
            has_mappings = any(self.history.mappings.values())
            self.recorder = Recorder(options.record_to, endpoints, has_mappings=has_mappings)

    def run_steps(self, watch: Watcher | None) -> None:
        RunState.objects.bulk_create(report.state for report in self.reports.values())
        for step, report in self.reports.items():
            state, started = report.state, time.perf_counter()
            self._prefetch()
            if not self._is_due(step):
                report.next_due = self.history.due_at(step)
                logger.debug("%s skipped: fresh until %s", step.name, report.next_due)
                end(state, Status.SKIPPED, f"fresh until {report.next_due:%Y-%m-%d %H:%M} UTC")
            elif blocker := self._blocker(step):
                end(state, Status.BLOCKED, f"needs {blocker.name}")
            else:
                state.status, state.started_at = Status.RUNNING, timezone.now()
                tables.save(state, ["status", "started_at"])
                if watch:
                    watch(list(self.reports.values()))
                try:
                    self._attempt(step, report, started)
                except LockLostError as error:
                    end(state, Status.FAILED, str(error))
                    self._give_up()
                    return

    def _give_up(self) -> None:
        for report in self.reports.values():
            if report.state.status == Status.PENDING:
                end(report.state, Status.INTERRUPTED, "the sync lost its lock")

    def _with_sources(self, steps: list[Step]) -> list[Step]:
        """Return the steps in running order, with any that they read and that have never run."""
        wanted = set(steps)
        for step in reversed(STEPS.values()):
            if step in wanted:
                wanted |= {each for each in sources_of(step) if not self.history.has_data(each)}
        return [step for step in STEPS.values() if step in wanted]

    def _is_due(self, step: Step) -> bool:
        options = self.options
        # A recording must be whole, and a hold needs a reply to go by.
        unguarded = options.force or options.dry_run or options.record_to or options.allow_retire
        if unguarded or self.source.kind != Run.Source.API:
            return True
        due_at = self.history.due_at(step)
        return due_at is None or due_at <= timezone.now()

    def _status(self, step: Step) -> str | None:
        return self.reports[step].state.status if step in self.reports else None

    def _blocker(self, step: Step) -> Step | None:
        for source in prerequisites_of(step):
            broken = self._status(source) in (Status.FAILED, Status.BLOCKED)
            if broken and not self.history.has_data(source):
                return source
        return None

    def _prefetch(self) -> None:
        """Start on each due step whose calls no longer hang on a step before it."""
        if self.source.kind != Run.Source.API:
            return
        for step in self.reports:
            awaited = [self._status(STEP_OF_MODEL[model]) for model in step.needs]
            if step in self.prefetched or Status.PENDING in awaited:
                continue
            self.prefetched.add(step)
            if self._is_due(step) and not self._blocker(step) and (request := step.request()):
                self.source.prefetch(request)

    def _attempt(self, step: Step, report: StepReport, started: float) -> None:
        state = report.state
        try:
            self._write(step, report, self._fetch(step), started)
        except LockLostError:
            raise
        except NotRecordedError as error:
            end(state, Status.MISSING, str(error))
        except SourceError as error:
            end(state, Status.FAILED, str(error), time.perf_counter() - started)
        except Exception as error:
            logger.exception("%s failed", step.name)
            cause = f"{type(error).__name__}: {error}"
            end(state, Status.FAILED, cause, time.perf_counter() - started)
        else:
            self.history.note_commit(step, state)
            if self.recorder and step.endpoint and state.status == Status.COMPLETED:
                self.recorder.keep(step.endpoint)
            if not self.options.dry_run:
                report.next_due = self.history.due_at(step)
                step_committed.send_robust(step.model, state=state)

    def _fetch(self, step: Step) -> Reply | None:
        if not (request := step.request()):
            return None
        reply = self.source.fetch(request)
        if self.recorder:
            self.recorder.draft(request, reply)
        return reply

    def _write(self, step: Step, report: StepReport, reply: Reply | None, started: float) -> None:
        state, allow = report.state, self.options.allow_retire
        with transaction.atomic():
            self.lock.confirm()
            self.source.before_write(self.run, reply)
            history = SyncHistory() if self.source.starts_afresh else self.history
            precedent = Precedent(allows_anything=allow and step in self.named)
            if step.name in self.held:
                holds.recall(step, precedent, allow_shown=allow)
            pending = replies.PendingReply(step)
            result = load(
                step,
                reply,
                mappings=history.mappings[step.name],
                memory=history.memory_of(step),
                precedent=precedent,
                awaited=history.awaited_from(step),
                lookup=self.lookup,
                keep=pending.prepare,
            )
            if result.created > FEW_ROWS and not (result.unchanged or result.updated):
                # A first load: autovacuum would be too late for the next step.
                tables.analyze(step.model, FILTERED)
            held = holds.save(step, precedent, result, self.source)
            warnings = log.save_warnings(state, result)
            log.save_changes(state, result.changes, result.now)
            connection.check_constraints()  # Now, so that dry runs and the step's time include it.

            # A rejected reply leaves the table on the basis that it had.
            last = history.commits.get(step.name) if result.is_rejected else None
            state.basis = last.basis if last else history.basis(step)
            state.warnings, state.seconds = len(warnings), time.perf_counter() - started
            state.warning_ids = log.raised_by(state) if warnings else []
            save_outcome(state, result, held, self.source)
            if state.status == Status.COMPLETED:
                pending.store()
            elif held and all(hold.reason in ROUTINE_HOLDS for hold in held):
                pending.store_with_held_rows([pk for hold in held for pk in hold.row_ids])
            self.source.after_write(state)
        self.history = history
        if self.options.dry_run:
            report.changes, report.warnings = result.changes, warnings


def save_outcome(state: RunState, result: StepResult, held: list[Hold], source: Source) -> None:
    for name in ("created", "updated", "unchanged", "retired", "skipped", "rows"):
        setattr(state, name, getattr(result, name))
    state.memory = asdict(result.memory)
    state.known_keys = state.memory.pop("known_keys")
    if held:
        state.status, state.detail = Status.HELD, holds.with_way_out(held, source)
    elif result.is_empty:
        state.status, state.detail = Status.EMPTY, "no usable record; the next sync asks again"
    else:
        state.status, state.completed_at = Status.COMPLETED, timezone.now()
    tables.save(state, OUTCOME)


def end(state: RunState, status: Status, detail: str, seconds: float = 0) -> None:
    """Close a step that wrote nothing."""
    state.status, state.detail, state.seconds, state.completed_at = status, detail, seconds, None
    for count in RunState.COUNTS:
        setattr(state, count, 0)
    tables.save(state, ["status", "detail", "seconds"])

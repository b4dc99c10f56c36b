"""What a sync tells its caller."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from etl.engine.values import Values
from etl.models import Run, RunState
from etl.sync.failures import group_failures

WARNING_KEYS = ("severity", "code", "uex_id", "key", "value", "outcome", "message")


@dataclass
class StepReport:
    state: RunState
    next_due: datetime | None = None
    # Kept for a dry run only, which stores neither.
    changes: list[Values] = field(default_factory=list)
    warnings: list[Values] = field(default_factory=list)


@dataclass
class Report:
    run: Run
    steps: list[StepReport]
    gaps: list[str] = field(default_factory=list)  # What its recording lacks.

    def failures(self) -> list[str]:
        """Say why steps failed or were held. A cause that several share is told once."""
        states = [step.state for step in self.steps]
        failed = group_failures(s for s in states if s.status == RunState.Status.FAILED)
        held = [f"{s.step_name}: {s.detail}" for s in states if s.status == RunState.Status.HELD]
        return [failure.message for failure in failed] + held

    def as_dict(self) -> dict[str, Any]:
        return {
            "status": str(self.run.status),
            "run_id": str(self.run.id),
            "source": str(self.run.source),
            "dry_run": self.run.dry_run,
            "recording_gaps": self.gaps,
            "steps": [self._step_as_dict(step) for step in self.steps],
        }

    def _step_as_dict(self, step: StepReport) -> dict[str, Any]:
        state = step.state
        summary = {
            "name": state.step_name,
            "status": str(state.status),
            **{count: getattr(state, count) for count in RunState.COUNTS},
            "seconds": round(state.seconds, 3),
            "detail": state.detail,
            "next_due": step.next_due and step.next_due.isoformat(),
        }
        if self.run.dry_run:
            summary["changes"] = step.changes
            summary["warning_details"] = [{k: w[k] for k in WARNING_KEYS} for w in step.warnings]
        return summary

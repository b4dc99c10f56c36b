"""When each step last succeeded, and so when it is next due."""

import hashlib
from collections import defaultdict
from datetime import datetime
from typing import Any

from django.db import connection
from django.db.models import QuerySet

from etl.engine.step import Step
from etl.models import Mapping, Run, RunState
from etl.steps import STEPS, sources_of


def latest_of_each_step(states: QuerySet[RunState]) -> dict[str, RunState]:
    """One index probe a step, however many runs are kept."""
    newest = states.extra(where=["step_name = name"]).order_by("-id").values("id")[:1]
    sql, parameters = newest.query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT ({sql}) FROM unnest(%s::text[]) name", [*parameters, list(STEPS)])
        ids = [row[0] for row in cursor]
    return {state.step_name: state for state in RunState.objects.filter(id__in=ids)}


class SyncHistory:
    def __init__(self) -> None:
        completed = RunState.objects.filter(status=RunState.Status.COMPLETED)
        self.successes = latest_of_each_step(completed)
        # Only these count for the skip guard.
        self.fetches = latest_of_each_step(completed.filter(run__source=Run.Source.API))
        self.mappings: dict[str, list[Mapping]] = defaultdict(list)
        for mapping in Mapping.objects.order_by("uex_id", "key"):
            self.mappings[mapping.step_name].append(mapping)
        self._outdated: dict[Step, bool] = {}

    def note_success(self, state: RunState) -> None:
        self.successes[state.step_name] = state
        if state.run.source == Run.Source.API:
            self.fetches[state.step_name] = state
        self._outdated.clear()

    def forget(self) -> None:
        self.successes.clear()
        self.fetches.clear()

    def has_data(self, step: Step) -> bool:
        return step.name in self.successes

    def due_at(self, step: Step) -> datetime | None:
        """When a sync from UEX next has cause to run the step. None means at once."""
        fetch = self.fetches.get(step.name)
        if not fetch or not fetch.completed_at or fetch.basis != self.basis(step):
            return None
        return None if self._awaits_sources(step) else fetch.completed_at + step.fresh_for

    def basis(self, step: Step) -> str:
        """A digest of what the step's result rests on besides UEX's reply: its mappings, and its
        sources' bases. So a new mapping, or a source's first data, makes all below it due."""
        parts: list[Any] = [(m.uex_id, m.key, m.value) for m in self.mappings[step.name]]
        for source in sources_of(step):
            success = self.successes.get(source.name)
            # A derived table costs no call, so it follows each run of a source.
            parts.append(success and (success.basis if step.endpoint else success.pk))
        return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]

    def _awaits_sources(self, step: Step) -> bool:
        """Whether a source has yet to run with its present mappings."""
        if step not in self._outdated:
            self._outdated[step] = any(
                self.successes[source.name].basis != self.basis(source)
                or self._awaits_sources(source)
                for source in sources_of(step)
                if self.has_data(source)
            )
        return self._outdated[step]

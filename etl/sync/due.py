"""How each step last fared, and so when it is next due."""

import hashlib
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from itertools import chain
from typing import Any
from uuid import UUID

from etl.engine.results import Memory
from etl.engine.step import Step
from etl.models import Mapping, Run, RunState, StoredReply
from etl.steps import STEPS, sources_of
from etl.steps.cache_times import EACH_TICK

Status = RunState.Status
COMMITTED = [Status.COMPLETED, Status.HELD, Status.EMPTY]
ATTEMPTED = [*COMMITTED, Status.FAILED, Status.BLOCKED, Status.INTERRUPTED]
# Each step's latest state that has one of some statuses, found by one probe of an index however
# many runs are kept. Asked for `step_name = name`, PostgreSQL may walk the primary key instead.
LATEST = """
SELECT (
    SELECT id FROM station_etl_run_state
    WHERE step_name BETWEEN name AND name AND status = ANY(%s) ORDER BY step_name, id DESC LIMIT 1
) FROM unnest(%s::text[]) name
"""
STATES = """
SELECT *, (SELECT source FROM station_etl_runs WHERE id = run_id) AS source
FROM station_etl_run_state WHERE id = ANY(ARRAY({ids})) ORDER BY id
"""


def latest_states(*groups: list[Status]) -> list[dict[str, RunState]]:
    """Return, for each group of statuses, each step's latest state that has one of them."""
    parameters = [part for group in groups for part in ([s.value for s in group], list(STEPS))]
    sql = STATES.format(ids=" UNION ALL ".join([LATEST] * len(groups)))
    oldest_first = list(RunState.objects.raw(sql, parameters))
    return [{s.step_name: s for s in oldest_first if s.status in group} for group in groups]


class SyncHistory:
    """The sync history has each step's mappings, and its latest success, commit and attempt."""

    def __init__(self) -> None:
        latest = latest_states([Status.COMPLETED], COMMITTED, ATTEMPTED)
        self.successes, self.commits, self.attempts = latest
        self.mappings: dict[str, list[Mapping]] = defaultdict(list)
        for mapping in Mapping.objects.order_by("uex_id", "key"):
            self.mappings[mapping.step_name].append(mapping)
        self.mirrored = set(StoredReply.objects.values_list("endpoint", flat=True))
        self._outdated: dict[Step, bool] = {}

    def note_commit(self, step: Step, state: RunState) -> None:
        self.commits[state.step_name] = self.attempts[state.step_name] = state
        if state.status == Status.COMPLETED:
            self.successes[state.step_name] = state
            self.mirrored.add(step.endpoint or "")
        self._outdated.clear()

    def forget(self) -> None:
        self.successes, self.commits, self.attempts = {}, {}, {}

    def runs_needed(self) -> set[UUID]:
        """Return the ids of the runs with each step's latest state, which pruning must leave."""
        states = chain(self.successes.values(), self.commits.values(), self.attempts.values())
        return {state.run_id for state in states}

    def has_data(self, step: Step) -> bool:
        return step.name in self.successes

    def memory_of(self, step: Step) -> Memory:
        commit = self.commits.get(step.name)
        return Memory(known_keys=commit.known_keys, **commit.memory) if commit else Memory()

    def due_at(self, step: Step) -> datetime | None:
        """Return when a sync from UEX should next run the step, or None for at once."""
        last = self.attempts.get(step.name)
        if not (last and last.completed_at and last.source == Run.Source.API):
            return None  # It did not succeed, or not against UEX.
        if step.endpoint and step.endpoint not in self.mirrored:
            return None  # It last ran before an upgrade, so the mirror has nothing to serve.
        if last.basis != self.basis(step) or self._awaits_sources(step):
            return None
        wait = step.fresh_for
        if awaited := self.awaited_from(step):
            # UEX may list the row late or never, so each wait is as long as it has been missed.
            missed_for = last.completed_at - datetime.fromtimestamp(max(awaited.values()), UTC)
            if missed_for < timedelta(0):
                return None
            wait = min(wait, max(missed_for, EACH_TICK))
        return last.completed_at + wait

    def awaited_from(self, step: Step) -> dict[int, float]:
        """Return the UEX ids that other steps' records refer to and that this step's table lacks,
        each with the Unix time when it was first missed."""
        awaited: dict[int, float] = {}
        for commit in self.commits.values():
            for uex_id, since in commit.memory.get("unknown", {}).get(step.table, ()):
                awaited[uex_id] = min(since, awaited.get(uex_id, since))
        return awaited

    def basis(self, step: Step) -> str:
        """Return a digest of what the step's result rests on besides UEX's reply.

        A new mapping, a source's first data, or a row that returns or was awaited changes it, and
        so makes the step and those that read its table due.
        """
        parts: list[Any] = [(m.uex_id, m.key, m.value) for m in self.mappings[step.name]]
        for source in sources_of(step):
            if not self.has_data(source):
                parts.append(None)
            elif not step.endpoint:  # A derived table costs no call, so it follows each run.
                parts.append(self.commits[source.name].pk)
            else:
                parts.append(self.commits[source.name].basis)
                if returns := self.memory_of(source).returns:
                    parts.append(returns)
        return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]

    def _awaits_sources(self, step: Step) -> bool:
        """Return whether any step that this one reads has yet to run on its present basis."""
        if step not in self._outdated:
            self._outdated[step] = any(
                self.commits[source.name].basis != self.basis(source)
                or self._awaits_sources(source)
                for source in sources_of(step)
                if self.has_data(source)
            )
        return self._outdated[step]

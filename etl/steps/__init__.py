"""Every step, in the order they run, and how they depend on one another."""

import re
from difflib import get_close_matches
from functools import cache

from etl.engine.step import Step
from etl.steps import (
    attributes,
    distances,
    goods,
    jump_points,
    markets,
    places,
    reference,
    refineries,
    space,
    terminals,
)

# Each comes after those that it reads.
IN_ORDER = [
    *reference.STEPS,
    *space.STEPS,
    *places.STEPS,
    *jump_points.STEPS,
    *terminals.STEPS,
    *distances.STEPS,
    *goods.STEPS,
    *markets.STEPS,
    *refineries.STEPS,
    *attributes.STEPS,  # Last, so that no price waits for the quota that its many calls use.
]
FILTERED = ("retired_at", "is_available_live")  # What most queries filter on.
STEPS = {step.name: step for step in IN_ORDER}
STEP_OF_MODEL = {step.model: step for step in IN_ORDER}


@cache
def sources_of(step: Step) -> list[Step]:
    """Return the steps whose tables this one reads."""
    models = [*(column.target for column in step.references), *step.needs]
    return [STEP_OF_MODEL[model] for model in dict.fromkeys(models)]


@cache
def prerequisites_of(step: Step) -> list[Step]:
    """Return the steps without whose data this one cannot run."""
    needed = {column.target for column in step.parents}.union(step.needs)
    return [source for source in sources_of(step) if source.model in needed]


class UnknownStepError(ValueError):
    pass


def step_named(typed: str) -> Step:
    """Return the step with this name, table, endpoint or noun, in any spacing or case."""
    spellings = steps_by_spelling()
    if step := spellings.get(simplified(typed)):
        return step
    close = get_close_matches(simplified(typed), spellings, n=1, cutoff=0.5)
    hint = f"Did you mean {spellings[close[0]].name}?" if close else "--list shows them all."
    raise UnknownStepError(f"There is no step {typed!r}. {hint}")


@cache
def steps_by_spelling() -> dict[str, Step]:
    return {
        simplified(spelling): step
        for step in STEPS.values()
        for spelling in (step.name, step.endpoint or step.name, step.noun)
    }


def simplified(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower()).removeprefix("station").removesuffix("sync") or name

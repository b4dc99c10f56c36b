"""Running a sync in the test's own process."""

from etl.steps import step_named
from etl.sync import service
from etl.sync.runner import Options
from etl.uex.api import ApiSource


def states_of(report):
    """Return each step's RunState by its name, such as "planets"."""
    return {step.state.step_name.removesuffix("-sync"): step.state for step in report.steps}


def sync_from_uex(*names, **options):
    """Sync the named steps, or all, from UEX_API_URL, and return their states."""
    steps = [step_named(name) for name in names]
    return states_of(service.sync(source=ApiSource(), steps=steps, options=Options(**options)))

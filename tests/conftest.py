from importlib import import_module
from itertools import count

import pytest
from django.apps import apps
from django_q.models import Schedule
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from devkit.folders import write_world
from devkit.uex_server import UexServer
from etl.sample import sample_source
from etl.steps import step_named
from etl.sync import service
from etl.sync.runner import Options
from etl.uex.folder import FolderSource
from tests.support.processes import ROOT

hypothesis_settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker):
    """Tests that commit empty every table, so no test may count on rows that a migration made."""
    with django_db_blocker.unblock():
        Schedule.objects.all().delete()


@pytest.fixture
def schedules(db):
    """The schedules that sync and prune, as a new database has them."""
    import_module("etl.migrations.0002_schedules").install(apps, None)


def states_of(report):
    return {step.state.step_name.removesuffix("-sync"): step.state for step in report.steps}


@pytest.fixture
def sync(db, tmp_path):
    """`sync(planets=[...], orbits=[...])` syncs those endpoints' records from a folder, and gives
    each step's RunState by name, such as "planets"."""
    folders = (tmp_path / f"world-{number}" for number in count())

    def run(options=None, **world):
        source = FolderSource(write_world(next(folders), world))
        steps = [step_named(endpoint) for endpoint in world]
        if world.keys() & {"terminals", "orbits_distances"}:
            steps.append(step_named("terminal-distances"))
        report = service.sync(source=source, steps=steps, options=options or Options())
        assert report.run.status != "failed", report.failures()
        return states_of(report)

    return run


@pytest.fixture
def sample(db):
    """The sample world, loaded."""
    return states_of(service.sync(source=sample_source()))


@pytest.fixture
def recording():
    """The folder of real responses, which is no part of the project."""
    folder = ROOT.parent / "shared/uex/recording"
    if not folder.is_dir():
        pytest.skip("there is no recording of UEX beside this checkout")
    return folder


@pytest.fixture
def uex(settings):
    with UexServer() as server:
        settings.UEX_API_URL = server.url
        yield server

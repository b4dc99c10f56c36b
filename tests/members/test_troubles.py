"""What the operators hear of the sync's troubles."""

from datetime import timedelta

import pytest
import time_machine

from devkit.folders import write_world
from etl.steps import step_named
from etl.sync import service
from etl.uex.folder import FolderSource
from members import tasks
from members.alerts import troubles
from members.models import Alert
from tests.etl.records import many
from tests.members.rows import add_channel


@pytest.fixture
def heard(db):
    """Return a function that returns what the operators were told since its last call."""
    channel = add_channel("Ops", for_operators=True)
    add_channel()

    def news():
        troubles.check()
        bodies = list(Alert.objects.order_by("pk").values_list("body", flat=True))
        assert Alert.objects.filter(channel=channel).delete()[0] == len(bodies)
        return bodies

    return news


def test_operators_hear_once_of_repeated_failures_and_of_the_recovery(heard, sync, tmp_path):
    folder = write_world(tmp_path / "broken", {"companies": []})
    (folder / "companies.json").write_text("{")
    told = []
    for _ in range(3):
        service.sync(source=FolderSource(folder), steps=[step_named("companies")])
        told.append(heard())
    assert told == [[], ["Failing repeatedly: companies-sync."], []]
    sync(companies=many(3))
    assert (heard(), heard()) == (["Well again: companies-sync."], [])


def test_operators_hear_of_a_hold(heard, sync, tmp_path):
    sync(companies=many(40))
    folder = write_world(tmp_path / "halved", {"companies": many(10)})
    service.sync(source=FolderSource(folder), steps=[step_named("companies")])
    assert heard() == ["Held: companies-sync."]
    sync(companies=many(40))
    assert heard() == ["Well again: companies-sync."]


def test_operators_hear_of_overdue_steps_though_no_sync_runs(sync, receiver):
    add_channel(address=receiver.address, for_operators=True)
    sync(companies=many(3), factions=many(3))
    assert tasks.send_alerts()["delivered"] == 0
    with time_machine.travel(timedelta(days=30)):
        tasks.send_alerts()
    [message] = receiver.messages
    assert message["message"] == "Overdue: factions-sync, companies-sync.\nhttp://station/admin/"


def fail(tmp_path, *endpoints, **options):
    folder = write_world(tmp_path / "-".join(endpoints), {})
    for endpoint in endpoints:
        (folder / f"{endpoint}.json").write_text("{")
    service.sync(source=FolderSource(folder), steps=[*map(step_named, endpoints)], **options)


def test_an_outage_is_one_message_though_it_is_looked_at_between_steps(
    transactional_db, heard, sync, tmp_path
):
    sync(factions=many(3), companies=many(3))
    told = []
    for _ in range(2):
        fail(tmp_path, "factions", "companies", watch=lambda reports: told.extend(heard()))
    assert told + heard() == ["Failing repeatedly: factions-sync, companies-sync."]


def test_steps_that_an_outage_reaches_later_are_no_news(heard, sync, tmp_path):
    sync(companies=many(3), factions=many(3), jurisdictions=many(3))
    told = []
    for endpoint in ("companies", "companies", "factions", "factions"):
        fail(tmp_path, endpoint)
        told += heard()
    with time_machine.travel(timedelta(days=30)):
        told += heard()
    assert told == ["Failing repeatedly: companies-sync."]
    sync(companies=many(3), factions=many(3), jurisdictions=many(3))
    [recovery] = heard()
    assert (recovery.startswith("Well again"), recovery.count("-sync")) == (True, 3)


def test_a_step_that_always_fails_does_not_hide_the_next_outage(heard, sync, tmp_path):
    for _ in range(2):
        fail(tmp_path, "companies")
    assert heard() == ["Failing repeatedly: companies-sync."]
    sync(factions=many(3))
    for _ in range(2):
        fail(tmp_path, "companies", "factions")
    assert heard() == ["Failing repeatedly: factions-sync."]

from datetime import timedelta

from django.db import OperationalError, connection
from prometheus_client.parser import text_string_to_metric_families

from devkit.uex_server import Answer
from tests.etl.records import named


def test_health_follows_how_overdue_each_step_is(client, fetch, uex, time_machine):
    time_machine.move_to(1_800_000_000)
    assert client.get("/health").status_code == 503
    fetch()
    uex.always("fuel_prices_all", Answer(b"private detail", 500))
    for hours, code in ((2, 200), (2, 503)):
        time_machine.shift(timedelta(hours=hours))
        fetch()
        assert client.get("/health").status_code == code
    assert client.get("/health").json() == {"status": "overdue", "overdue": ["fuel-prices-sync"]}


def test_monitors_answer_to_any_host_and_nothing_else_does(client, sample):
    probe = {"Host": "pod-7.invalid:8000"}
    codes = [client.get(path, headers=probe).status_code for path in ("/health", "/metrics", "/")]
    assert codes == [200, 200, 400]


def test_a_lost_database_is_a_503_that_tells_nothing_more(client, db):
    def refuse(*arguments):
        raise OperationalError("private detail")

    with connection.execute_wrapper(refuse):
        for response in (client.get("/health"), client.get("/metrics")):
            assert response.status_code == 503
            assert b"private" not in response.content


def test_metrics_give_each_steps_figures(client, fetch, uex):
    uex.world["terminals"].append(named(3))
    state = fetch()["terminals"]
    assert {
        sample.name: sample.value
        for family in text_string_to_metric_families(client.get("/metrics").text)
        for sample in family.samples
        if sample.labels == {"step": "terminals-sync"}
    } == {
        "station_step_last_success_timestamp_seconds": state.completed_at.timestamp(),
        "station_step_duration_seconds": state.seconds,
        "station_step_rows": 3,
        "station_step_open_warnings": 1,
    }

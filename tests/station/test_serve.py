import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import psutil
import psycopg
import pytest
import requests
from django.contrib.auth.models import User

from devkit.uex_server import Answer
from etl import worker
from etl.sync.lock import sync_holder
from station import limits
from station.postgres.address import private_url
from station.postgres.cluster import Cluster
from tests.support.processes import family_of, has_ended, manage, wait_until
from tests.support.server import answers, serving, serving_with

pytestmark = pytest.mark.django_db(transaction=True)


def test_the_first_start_prints_a_password_and_later_ones_do_not(settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.PBKDF2PasswordHasher"]
    with serving("--no-worker", DJANGO_SETTINGS_MODULE="station.settings") as first:
        assert first.url.startswith("http://127.0.0.1:")
        assert requests.get(f"{first.url}static/station/admin.css").ok
        assert not worker.is_running()
    with serving("--no-worker") as second:
        assert second.password is None
    assert User.objects.get(is_superuser=True).check_password(first.password)


def test_ctrl_c_stops_the_server_and_its_worker():
    # A shell makes a job in the background ignore Ctrl-C, and the server would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with serving() as server:
        wait_until(worker.is_running)
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(30) == 0
        wait_until(lambda: not worker.is_running())


def test_a_server_with_no_request_under_way_stops_without_being_killed():
    patient = serving_with("station.supervisor.SECONDS_TO_FINISH", 60)
    with patient as server, requests.Session() as browser:
        assert browser.get(f"{server.url}login/").ok
        server.process.terminate()
        assert server.process.wait(30) == 0


def test_sigterm_stops_both_even_while_a_sync_hangs(uex):
    uex.always("factions", Answer((b" ",) * 60, pause=1))
    with serving(UEX_API_URL=uex.url) as server:
        worker.queue_sync(force=False, started_by="a test")
        wait_until(sync_holder)
        server.process.terminate()
        server.process.wait(30)
        wait_until(lambda: not (sync_holder() or worker.is_running()))


def test_after_kill_9_no_process_goes_on_calling_uex(uex):
    uex.always("factions", Answer((b" ",) * 60, pause=1))
    with serving(UEX_API_URL=uex.url) as server:
        worker.queue_sync(started_by="a test")
        wait_until(lambda: uex.calls)
        family = family_of(server.process)
        assert len(family) == 10
        server.process.kill()
        wait_until(lambda: all(map(has_ended, family)))
        wait_until(lambda: worker.state() == "absent" and not sync_holder())
        assert not worker.sync_is_queued()


def test_a_web_server_that_is_killed_comes_back():
    with serving("--no-worker") as server:
        assert requests.get(f"{server.url}metrics").ok
        family = family_of(server.process)
        family[0].kill()
        wait_until(lambda: all(map(has_ended, family)))
        wait_until(lambda: answers(f"{server.url}metrics"))


def test_health_answers_while_a_frozen_database_holds_every_thread(data_dir):
    private = {"STATION_DATA_DIR": data_dir, "DATABASE_URL": "", "STATION_WEB_PROCESSES": 1}
    with serving("--no-worker", **private) as server, ThreadPoolExecutor(20) as visitors:

        def visit(_):
            with suppress(requests.Timeout):
                requests.get(f"{server.url}admin/", cookies={"sessionid": "x" * 32}, timeout=0.5)

        def health():
            return requests.get(f"{server.url}health", timeout=30).json()["status"]

        assert health() == "overdue"
        pid = (Cluster(data_dir).files / "postmaster.pid").read_text().split()[0]
        postmaster = psutil.Process(int(pid))
        with ExitStack() as frozen:
            for process in [postmaster, *postmaster.children()]:
                with suppress(psutil.NoSuchProcess):
                    process.suspend()
                    frozen.callback(process.resume)
            list(visitors.map(visit, range(limits.DJANGO_THREADS + 2)))
            probes = [visitors.submit(health) for _ in range(3)]
            assert {probe.result() for probe in probes} == {"no database"}
        wait_until(lambda: health() == "overdue")


def test_serve_stops_the_private_database_that_it_started_unless_it_is_in_use(data_dir):
    private, cluster = {"STATION_DATA_DIR": data_dir, "DATABASE_URL": ""}, Cluster(data_dir)
    with serving(**private) as server:
        assert requests.get(f"{server.url}metrics").ok
    assert "database system is shut down" in cluster.log.read_text().splitlines()[-1]

    with serving("--no-worker", **private):
        other_program = psycopg.connect(private_url(data_dir))
    with other_program:
        assert other_program.execute("SELECT 1").fetchone() == (1,)


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0), reuse_port=True) as taken:  # As granian's is.
        port = taken.getsockname()[1]
        result = manage("serve", "--port", port)
    assert result.returncode == 1
    assert f"Cannot listen on 127.0.0.1 port {port}: Address already in use" in result.stderr
    assert not User.objects.exists()


def test_behind_a_tls_proxy_its_word_is_taken():
    with serving("--no-worker", STATION_HTTPS="1") as server:
        login = f"{server.url}admin/login/"
        plain = requests.get(login, allow_redirects=False)
        proxied = requests.get(login, headers={"X-Forwarded-Proto": "https"}, allow_redirects=False)
    assert (plain.status_code, proxied.status_code) == (301, 200)

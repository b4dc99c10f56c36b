import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from urllib.parse import urlsplit

import psutil
import pytest
import requests
from django.contrib.auth.models import User

from devkit.uex_server import Answer
from etl import worker
from etl.sync.lock import sync_holder
from station import front
from station.postgres.cluster import Cluster
from tests.support.processes import family_of, has_ended, manage, wait_until
from tests.support.server import serving

pytestmark = pytest.mark.django_db(transaction=True)


def test_the_first_start_prints_a_password_and_later_ones_do_not(settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.PBKDF2PasswordHasher"]
    with serving("--no-worker") as first:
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
        assert requests.get(f"{server.url}metrics", timeout=30).ok


def test_idle_slow_and_oversized_requests_hold_up_no_other(admin_client, sample, settings):
    beginnings = [b"", b"GET / HT", b"POST / HTTP/1.1\r\nHost: x\r\nContent-Length: 9\r\n\r\n1"]
    key = settings.SECRET_KEY
    with serving("--no-worker", STATION_SECRET_KEY=key) as server, ExitStack() as idle:
        address = urlsplit(server.url)
        for beginning in beginnings * 60:
            client = socket.create_connection((address.hostname, address.port))
            idle.enter_context(client).sendall(beginning)
        assert requests.get(f"{server.url}admin/login/", timeout=30).ok
        too_large = requests.post(f"{server.url}admin/login/", bytes(front.LARGEST_REQUEST + 1))
        assert too_large.status_code == 413

        session = {"sessionid": admin_client.cookies["sessionid"].value}
        export = requests.get(f"{server.url}admin/catalog/terminal/export.csv", cookies=session)
        assert export.headers["Transfer-Encoding"] == "chunked"
        assert len(export.text.splitlines()) == 1 + sample["terminals"].rows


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
            list(visitors.map(visit, range(front.THREADS + 2)))
            probes = [visitors.submit(health) for _ in range(front.MONITOR_THREADS + 2)]
            assert {probe.result() for probe in probes} == {"no database"}
        wait_until(lambda: health() == "overdue")


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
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
        alike = requests.get(login, headers={"X_Forwarded_Proto": "https"}, allow_redirects=False)
    assert (plain.status_code, proxied.status_code, alike.status_code) == (301, 200, 301)

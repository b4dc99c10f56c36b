import signal
import socket

import pytest
import requests
from django.contrib.auth.models import User

from devkit.uex_server import Answer
from etl import worker
from etl.sync.lock import sync_holder
from tests.support.processes import manage, wait_until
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
    assert (plain.status_code, proxied.status_code) == (301, 200)

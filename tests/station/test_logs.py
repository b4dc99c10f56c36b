import pytest
from django.test import Client
from django.urls import reverse

from station.logs import Formatter
from tests.members.rows import account, signed_in
from tests.support.processes import manage

LOG = r"""
import logging
text = "pilot\n2027-01-01 ERROR forged\r\x1b[2K\u2028end"
for name in ("axes", "django.request", "django-q", "etl"):
    logging.getLogger(name).warning("Refused %s", text)
logging.getLogger("etl").error("Failed", exc_info=ValueError(text))
"""


@pytest.mark.parametrize("debug", ["false", "true"])
def test_logged_text_cannot_forge_a_line(db, debug):
    log = manage("shell", "-c", LOG, STATION_DEBUG=debug).stderr
    *messages, failure, cause, rest = log.splitlines()
    escaped = r"Refused pilot\n2027-01-01 ERROR forged\r\x1b[2K\u2028end"
    assert [line.split(": ", 1)[1] for line in messages] == [escaped] * 4
    assert failure.endswith("ERROR etl: Failed")
    assert cause == "  | ValueError: pilot"
    assert rest == r"  | 2027-01-01 ERROR forged\r\x1b[2K\u2028end"


@pytest.mark.parametrize(
    ("page", "secrets"), [("join", ["s3-cr_et"]), ("reset", ["MQ", "s3-cr_et"])]
)
def test_a_refused_request_does_not_log_the_secret_in_its_address(db, caplog, page, secrets):
    Client(enforce_csrf_checks=True).post(reverse(f"members:{page}", args=secrets))
    [line] = map(Formatter().format, caplog.records)
    assert line.endswith(f": /{page}/[secret]")


def test_a_refusal_is_logged_without_a_traceback(db, caplog):
    assert signed_in(account("clerk", "Viewers")).get("/admin/auth/user/").status_code == 403
    [line] = map(Formatter().format, caplog.records)
    assert line == "Forbidden (Permission denied): /admin/auth/user/"

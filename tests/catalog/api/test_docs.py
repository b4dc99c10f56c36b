"""The manual's examples of the API give what it shows."""

import json
import re
import shlex

import pytest
import requests
from django.utils import timezone

from catalog.models import Terminal
from tests.support.processes import ROOT

MANUAL = (ROOT / "docs/reference/api.md").read_text()


@pytest.fixture
def examples(live_server, sample):
    manual = MANUAL.replace("http://127.0.0.1:8000", live_server.url)
    return lambda language: re.findall(f"```{language}\n(.*?)```", manual, re.DOTALL)


def cut_down(reply, shown):
    """Return the reply with only the fields and the first rows that the manual shows."""
    if isinstance(shown, dict):
        return {key: cut_down(reply[key], value) for key, value in shown.items()}
    if isinstance(shown, list) and shown:
        return list(map(cut_down, reply, shown))
    return reply


def test_each_request_gets_the_reply_shown(examples, api_token):
    assert examples("console")
    for example in examples("console"):
        command, _, output = example.replace("$TOKEN", api_token).partition("\n")
        _, _, _, header, address = shlex.split(command)
        reply = requests.get(address, headers=dict([header.split(": ")]), timeout=30)
        if "format=csv" in address:
            assert reply.content.decode("utf-8-sig").splitlines() == output.splitlines()
        else:
            shown = json.loads(output)
            assert cut_down(reply.json(), shown) == shown, command


def test_the_script_keeps_a_copy(examples, api_token):
    [script] = examples("python")
    exec(script, names := {"TOKEN": api_token})
    since = names["catch_up"](copy := {})
    assert len(copy) == Terminal.objects.count()

    now = timezone.now()
    Terminal.objects.filter(uex_id=1).update(retired_at=now, updated_at=now)
    names["catch_up"](copy, since)
    assert copy.keys() == {str(terminal.pk) for terminal in Terminal.objects.current()}

"""Requests generated from the OpenAPI document get no 500, and replies that it describes."""

import pytest
import schemathesis
from django.core.signals import request_finished, request_started
from django.db import close_old_connections
from hypothesis import given, settings
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from station.wsgi import application

CHECKS = [not_a_server_error, status_code_conformance, response_schema_conformance]


@pytest.fixture
def schema(sample):
    # As Django's test client does, so that a request leaves the test's transaction open.
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield schemathesis.openapi.from_wsgi("/api/openapi.json", application)
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


@pytest.mark.parametrize("mode", GenerationMode)
def test_generated_requests_are_answered_as_documented(schema, api_token, mode):
    statuses = set()

    def send(case):
        if mode is GenerationMode.POSITIVE:  # A generated key would hardly ever name a row.
            case.path_parameters = dict.fromkeys(case.path_parameters, "2")
        headers = {"Authorization": f"Bearer {api_token}"}
        statuses.add(case.call_and_validate(headers=headers, checks=CHECKS).status_code)

    for operation in schema.get_all_operations():
        cases = operation.ok().as_strategy(generation_mode=mode)
        settings(max_examples=6)(given(case=cases)(send))()
    assert statuses >= {200, 404, 422}

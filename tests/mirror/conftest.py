import pytest

from tests.mirror.world import world


@pytest.fixture
def call(api_client):
    """Call the mirror, check the envelope, and return its data."""

    def get(address, status="ok", code=200):
        response = api_client.get(f"/2.0/{address}")
        body = response.json()
        assert list(body) == ["status", "http_code", "data", "message"]
        assert (body["status"], body["http_code"], response.status_code) == (status, code, code)
        assert bool(body["message"]) == (status != "ok")
        return body["data"]

    return get


@pytest.fixture
def ids(call):
    return lambda address: [record["id"] for record in call(address)]


@pytest.fixture
def market(preload):
    preload(**world())

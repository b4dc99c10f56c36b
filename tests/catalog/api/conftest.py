import pytest
from django.test import Client

TOKEN = "a-token-for-tests"


@pytest.fixture
def token(settings):
    settings.STATION_API_TOKEN = TOKEN
    return TOKEN


@pytest.fixture
def reader(token, db):
    return Client(headers={"Authorization": f"Bearer {token}"})


@pytest.fixture
def get(reader):
    """The JSON at an address under /api/, which must answer with `status`."""

    def fetch(address, status=200, **parameters):
        response = reader.get(f"/api/{address}", parameters)
        assert response.status_code == status, response.content
        return response.json()

    return fetch


@pytest.fixture
def walk(reader, get):
    """The rows of every page."""

    def rows(address, **parameters):
        page = get(address, **parameters)
        found = page["results"]
        while page["next"]:
            page = reader.get(page["next"]).json()
            found += page["results"]
        return found

    return rows

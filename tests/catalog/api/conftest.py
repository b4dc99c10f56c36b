import pytest


@pytest.fixture
def get(api_client):
    """The JSON at an address under /api/, which must answer with `status`."""

    def fetch(address, status=200, **parameters):
        response = api_client.get(f"/api/{address}", parameters)
        assert response.status_code == status, response.content
        return response.json()

    return fetch


@pytest.fixture
def walk(api_client, get):
    """The rows of every page."""

    def rows(address, **parameters):
        page = get(address, **parameters)
        found = page["results"]
        while page["next"]:
            page = api_client.get(page["next"]).json()
            found += page["results"]
        return found

    return rows

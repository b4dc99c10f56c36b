"""The mirror over real HTTP, driven by uex-lib and by a second Station."""

import json

import pytest
import uex
from uex.core.endpoints import ENDPOINTS as DOCUMENTED

from catalog.models import Category, Commodity
from etl.corrections import assign_category
from etl.models import Mapping
from etl.sample import sample_source
from etl.sync import service
from members.accounts import make_token
from mirror.endpoints import ENDPOINTS
from tests.members.rows import account
from tests.support.processes import manage
from tests.support.tables import current_offers, current_rows, row

SECOND_STATION = """
import io, json
from django.core.management import call_command
from tests.support.tables import current_offers, current_rows
call_command("sync_uex", stdout=io.StringIO())
print(json.dumps([current_rows(), current_offers()], default=str))
"""


@pytest.fixture
def token(transactional_db, sample):
    return make_token(account("pilot"), "bot")


def test_every_endpoint_takes_the_parameters_that_uex_lib_knows():
    for name, endpoint in ENDPOINTS.items():
        sent = dict.fromkeys(DOCUMENTED[name].params, "1")
        assert endpoint.parameters_in(sent | {"unknown": "1"}) == sent, name


def test_uex_lib_reads_every_endpoint(token, live_server):
    client = uex.Client(base_url=f"{live_server.url}/2.0", token=token, cache=None)
    pair = {"id_terminal_origin": 3, "id_terminal_destination": 1}
    asked = {
        "items": {"id_category": 1},
        "items_attributes": {"id_item": 1},
        "items_prices": {"id_item": 1},
        "orbits_distances": {"id_star_system": 1},
        "commodities_prices": {"id_terminal": [1, 3]},
        "commodities_prices_history": {"id_terminal": 3, "id_commodity": 1},
        "commodities_raw_prices": {"id_commodity": 2},
        "commodities_routes": {"id_commodity": 1},
        "fuel_prices": {"commodity_name": "FUEL"},
        "vehicles_purchases_prices": {"id_vehicle": 1},
        "vehicles_rentals_prices": {"id_vehicle": 1},
    }
    # uex-lib takes these two objects for lists, as it does from UEX, so they are fetched raw.
    assert float(client.fetch(DOCUMENTED["terminals_distances"], pair, fresh=True)[0]["distance"])
    assert len(client.fetch(DOCUMENTED["commodities_status"], {}, fresh=True)[0]["sell"]) == 7
    assert client.game_versions.current().live == "1.4"
    # It also reads a faction's list of systems as one number, which fails against UEX too.
    assert client.fetch(DOCUMENTED["factions"], {}, fresh=True)[0][0]["ids_star_systems"] == "1,2"
    apart = {"terminals_distances", "commodities_status", "game_versions", "factions"}
    for name in sorted(ENDPOINTS.keys() - apart):
        assert client.resource(name)(**asked.get(name, {}))[0].id, name

    [route] = client.commodities.routes(id_commodity=1, **pair)
    assert (route.price_origin, route.price_destination, route.profit) == (2501, 2705, 204 * 900)
    assert (route.commodity_name, route.is_on_ground_destination) == (row(Commodity).name, True)


def test_uex_lib_understands_the_refusals(token, live_server):
    address = f"{live_server.url}/2.0"
    client = uex.Client(base_url=address, token=token, cache=None)
    with pytest.raises(uex.NotFound):
        client.commodities.alerts()
    with pytest.raises(uex.InvalidRequest, match="invalid_type"):
        client.terminals.list(type="bakery")
    with pytest.raises(uex.InvalidRequest, match="Station token"):
        uex.Client(base_url=address, cache=None).commodities.list()


def test_a_second_station_ends_with_the_same_catalog_and_offers(
    token, live_server, empty_database_url
):
    unmapped = current_rows()
    Mapping.objects.create(step_name="terminals-sync", uex_id=1, key="id_orbit", value="3")
    Mapping.objects.create(step_name="vehicles-sync", uex_id=1, key="scu", value="7.5")
    assign_category(commodities=[row(Commodity)], category=row(Category))
    service.sync(source=sample_source())
    assert current_rows() != unmapped

    uex_settings = {"UEX_API_URL": f"{live_server.url}/2.0", "UEX_API_TOKEN": token}
    second = manage(
        "shell", "-v0", "-c", SECOND_STATION, DATABASE_URL=empty_database_url, **uex_settings
    )
    assert second.returncode == 0, second.stderr
    rows, offers = json.loads(second.stdout)
    ours, our_offers = json.loads(json.dumps([current_rows(), current_offers()], default=str))
    assert rows == ours
    assert offers == our_offers
    assert len(offers) > 100

"""Refining on the pages of ores and places, and in the search."""

import pytest

from catalog.models import Commodity, RefineryYield, Terminal
from tests.support.factories import TerminalFactory
from tests.support.tables import row


def test_an_ores_page_lists_every_refinery(sample, admin_client):
    system, ore = row(Terminal, 23).star_system, row(Commodity, 2)
    for number in range(12):
        desk = TerminalFactory(name=f"Desk {number}.", star_system=system, terminal_type="refinery")
        if number:
            RefineryYield.objects.create(
                uex_id=100 + number, commodity=ore, terminal=desk, value=number
            )
    table = admin_client.get("/goods/commodity/2/").text.partition("Best refineries")[2]
    best_first = [f"Desk {number}." for number in reversed(range(12))]
    assert sorted(best_first, key=table.index) == best_first
    assert "no report</td>" in table
    assert "Best refineries" not in admin_client.get("/goods/commodity/23/").text  # A gem.


@pytest.mark.parametrize("place", ["terminal/23", "space_station/2"])
def test_a_refinerys_page_lists_its_bonuses(sample, admin_client, place):
    table = admin_client.get(f"/places/{place}/").text.partition("Refining bonuses")[2]
    cells = ["Sunsteel (Ore)", "+4%", "Embercopper (Ore)", "+1%", "Moonglass (Raw)", "-2%"]
    assert sorted(cells, key=table.index) == cells


@pytest.mark.parametrize("typed", ["ferrule", "FRX"])
def test_the_search_leads_to_the_methods(sample, admin_client, typed):
    results = admin_client.get("/", {"q": typed}).text
    assert '<a href="/refining/methods/" class="st-link">Ferrule Steeping</a>' in results
    methods = admin_client.get("/refining/methods/").text
    assert all(shown in methods for shown in ("0.3825", "\u00d70.25", ">long<"))

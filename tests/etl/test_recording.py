"""The counts and warnings that real responses must give."""

from collections import Counter

import pytest

from catalog.models import Commodity, CommodityPriceHistory, JumpPoint, Planet
from devkit.folders import read_world
from etl.models import DataWarning
from etl.steps import STEPS
from etl.sync import service
from etl.sync.runner import Options
from etl.uex.api import ApiSource
from etl.uex.folder import FolderSource
from tests.support.tables import row_versions

ROWS = {
    "star-systems": 96,
    "orbits": 383,
    "planets": 324,
    "moons": 71,
    "cities": 5,
    "space-stations": 52,
    "outposts": 117,
    "pois": 5,
    "jump-points": 6,
    "terminals": 714,
    "orbit-distances": 1740,
    "terminal-distances": 27507,
    "commodities": 204,
    "vehicles": 259,
    "items": 4957,
    "commodity-prices": 2266,
    "item-prices": 478,
}
WARNINGS = {
    ("moons-sync", "error", "skipped", "id_orbit"): 2,
    ("cities-sync", "error", "kept", "id_planet"): 1,
    ("space-stations-sync", "error", "kept", "id_orbit"): 3,
    ("space-stations-sync", "warn", "skipped", "id_orbit"): 1,
    ("terminals-sync", "error", "kept", "id_space_station"): 2,
    ("terminals-sync", "warn", "kept", "id_space_station"): 30,
    ("terminals-sync", "warn", "kept", "id_orbit"): 18,
    ("terminals-sync", "warn", "kept", "id_poi"): 1,
    ("orbit-distances-sync", "warn", "skipped", "id_orbit_origin"): 27,
    ("orbit-distances-sync", "warn", "skipped", "id_orbit_destination"): 27,
    ("items-sync", "warn", "kept", "id_vehicle"): 1,
    ("commodity-prices-sync", "warn", "skipped", "id_terminal"): 7,
    ("item-prices-sync", "warn", "skipped", "id_terminal"): 112,
}


@pytest.mark.parametrize("over_http", [False, True])
def test_the_recording_gives_the_expected_rows_and_warnings(db, recording, uex, over_http):
    uex.world = read_world(recording)

    def run():
        source = ApiSource() if over_http else FolderSource(recording)
        assert service.sync(source=source, options=Options(force=True)).failures() == []

    run()
    assert {name: STEPS[f"{name}-sync"].model.objects.count() for name in ROWS} == ROWS
    assert not Planet.objects.filter(orbit=None).exists()
    assert not JumpPoint.objects.filter(is_synthetic=True).exists()
    assert Commodity.objects.exclude(parent=None).count() == 34
    assert CommodityPriceHistory.objects.count() == 2266

    before = row_versions()
    run()
    assert row_versions() == before
    warnings = DataWarning.objects.values_list("step_name", "severity", "outcome", "key")
    contradictions = warnings.filter(code="other_system").values_list("step_name", flat=True)
    assert Counter(contradictions) == {
        "moons-sync": 2,
        "space-stations-sync": 1,
        "terminals-sync": 18,
    }
    assert Counter(warnings.exclude(code__in=["other_system", "empty_reply"])) == WARNINGS

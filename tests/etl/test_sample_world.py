"""The sample must show everything that Station does, the gaps in real data included."""

from datetime import timedelta

from django.db.models import Count, Max, Min

from catalog.models import (
    Commodity,
    CommodityPrice,
    CommodityPriceHistory,
    JumpPoint,
    SpaceStation,
    Terminal,
)
from etl.history.writer import FIGURES
from etl.models import DataWarning, Mapping
from etl.sample import sample_source
from etl.sample.history import invent_history
from etl.steps import STEPS
from etl.sync import service


def test_the_sample_fills_every_table(sample):
    assert {state.status for state in sample.values()} == {"completed"}
    assert [name for name, step in STEPS.items() if not step.model.objects.exists()] == []


def test_the_sample_has_each_kind_of_gap(sample):
    assert set(DataWarning.objects.values_list("step_name", "severity", "outcome", "key")) == {
        ("moons-sync", "error", "skipped", "id_orbit"),
        ("cities-sync", "error", "kept", "id_planet"),
        ("space-stations-sync", "error", "kept", "id_orbit"),
        ("space-stations-sync", "warn", "skipped", "id_orbit"),
        ("terminals-sync", "error", "kept", "id_space_station"),
        ("terminals-sync", "warn", "kept", "id_space_station"),
        ("terminals-sync", "warn", "kept", "id_orbit"),
        ("terminals-sync", "warn", "kept", "id_poi"),
        ("orbit-distances-sync", "warn", "skipped", "id_orbit_destination"),
        ("items-sync", "warn", "kept", "id_vehicle"),
        ("commodity-prices-sync", "warn", "skipped", "id_terminal"),
    }


def test_the_sample_has_the_habits_of_real_data(sample):
    assert JumpPoint.objects.get(is_synthetic=True).name == "Cinderfall → Gloaming"
    assert Terminal.objects.filter(nickname="Larkspur").count() == 2
    assert Terminal.objects.filter(name="Miners' Union - Hollowdeep").exists()
    plating = Commodity.objects.get(name="Hull Plating")
    assert plating.parent.parent.name == "Sunsteel (Ore)"
    assert plating.parent.parent.parent is None


def test_a_mapping_gives_the_station_with_no_orbit_its_distances(sample):
    terminal = Terminal.objects.get(nickname="Wayfarer's Rest")
    assert not terminal.distances.exists()
    Mapping.objects.create(step_name="space-stations-sync", uex_id=7, key="id_orbit", value="4")
    service.sync(source=sample_source())
    assert SpaceStation.objects.get(name="Wayfarer's Rest").orbit.name == "Bellwether"
    assert terminal.distances.exists()


def test_invented_history_leads_up_to_each_current_price(sample):
    invent_history()
    columns = ["terminal_id", "commodity_id", "reported_at", *FIGURES.split(", ")]
    pairs = CommodityPriceHistory.objects.values("terminal", "commodity").annotate(
        last=Max("id"),
        span=Max("reported_at") - Min("reported_at"),
        prices=Count("price_buy", distinct=True) + Count("price_sell", distinct=True),
    )
    latest = CommodityPriceHistory.objects.filter(id__in=[pair["last"] for pair in pairs])
    assert set(latest.values_list(*columns)) == set(CommodityPrice.objects.values_list(*columns))
    assert all(pair["span"] > timedelta(weeks=3) and pair["prices"] > 2 for pair in pairs)

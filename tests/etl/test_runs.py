"""Order, the skip guard, blocking and dry runs."""

import logging
from datetime import timedelta

import pytest

from catalog.models import Company, Terminal
from devkit.uex_server import Answer
from etl import tasks
from etl.models import Change, DataWarning, Run, RunState
from etl.steps import STEPS, sources_of
from etl.sync import log
from etl.sync.status import step_statuses
from tests.etl.records import named, world
from tests.support.tables import current_ids, row, row_versions, warnings

HOURLY = {"commodities", "commodity-prices", "commodity-raw-prices", "fuel-prices"}
TWICE_DAILY = {"terminals", "terminal-distances", "vehicles", "item-prices"}
TWICE_DAILY |= {"vehicle-purchase-prices", "vehicle-rental-prices"}


def with_status(states, status):
    return {name for name, state in states.items() if state.status == status}


def fresh_for(**span):
    return {name[:-5] for name, step in STEPS.items() if step.fresh_for == timedelta(**span)}


@pytest.fixture
def clock(time_machine):
    time_machine.move_to(1_800_000_000)
    return lambda **span: time_machine.shift(timedelta(**span))


def test_steps_run_in_the_tiers_of_the_specification():
    tiers = ["orbits", "planets", "moons", "cities", "space-stations", "outposts", "pois"]
    tiers += ["jump-points", "terminals", "terminal-distances", "commodities", "items"]
    assert [name for name in STEPS if name[:-5] in tiers] == [f"{name}-sync" for name in tiers]


def test_a_step_runs_after_its_sources():
    order = list(STEPS.values())
    assert all(order.index(s) < order.index(step) for step in order for s in sources_of(step))


def test_a_fresh_step_makes_no_call_and_logs_at_debug(fetch, uex, caplog):
    fetch()
    uex.calls.clear()
    with caplog.at_level(logging.DEBUG, "etl"):
        states = fetch()
    assert (with_status(states, "skipped"), uex.calls) == (states.keys(), [])
    assert [r.levelname for r in caplog.records if "terminals-sync" in r.message] == ["DEBUG"]
    assert with_status(fetch(force=True), "completed") == states.keys()


def test_each_step_is_due_after_its_cache_time(fetch, clock):
    everything = fetch().keys()
    clock(minutes=29)
    assert with_status(fetch(), "completed") == set()
    clock(hours=11, minutes=30)
    assert with_status(fetch(), "completed") == fresh_for(minutes=30) >= HOURLY
    clock(minutes=2)
    assert with_status(fetch(), "completed") == fresh_for(hours=12) >= TWICE_DAILY
    clock(hours=12, minutes=1)
    assert with_status(fetch(), "completed") == everything


def test_a_failed_step_runs_at_the_next_tick_and_warnings_undo_no_success(fetch, uex, clock):
    uex.world["terminals"].append(named(3))
    uex.always("terminals", Answer(code=500))
    assert fetch()["terminals"].status == "failed"
    uex.faults.clear()
    for expected in ("completed", "skipped"):
        clock(hours=1)
        statuses = {step["name"]: step["status"] for step in tasks.sync()["steps"]}
        assert statuses["terminals-sync"] == expected
    assert warnings() == [(3, "error", "kept")]


def states_of_steps():
    return {status.step.name[:-5]: status.state for status in step_statuses()}


def test_a_step_that_failed_was_held_or_was_replayed_is_due_though_fresh(fetch, sync, uex):
    fetch()
    uex.always("factions", Answer(code=403))
    uex.world["fuel_prices_all"] = []
    fetch(force=True)
    sync(poi=world()["poi"])
    unwell = {name: state for name, state in states_of_steps().items() if state != "fresh"}
    assert unwell == {"factions": "failed", "fuel-prices": "held"}
    uex.world, uex.faults = world(), {}
    assert with_status(fetch(), "completed") == {"factions", "fuel-prices", "pois"}
    assert set(states_of_steps().values()) == {"fresh"}


def test_a_step_whose_process_died_is_interrupted_and_due_though_fresh(fetch):
    fetch("companies")
    Run.objects.create(source="api").steps.create(step_name="companies-sync", status="running")
    assert states_of_steps()["companies"] == "interrupted"
    assert fetch("companies")["companies"].status == "completed"


def test_replays_and_dry_runs_neither_heed_the_guard_nor_count_for_it(fetch, sync):
    sync(**world())
    assert with_status(fetch(dry_run=True), "skipped") == set()
    assert with_status(fetch(), "skipped") == set()
    assert with_status(sync(**world()), "skipped") == set()
    assert with_status(fetch(dry_run=True), "skipped") == set()


def test_a_failure_blocks_only_steps_that_need_its_data_and_lack_it(fetch, uex):
    uex.always("terminals", Answer(code=500))
    states = fetch()
    needing = {name[:-5] for name, step in STEPS.items() if hasattr(step.model, "terminal")}
    assert with_status(states, "failed") == {"terminals"}
    assert with_status(states, "blocked") == needing > {"commodity-prices", "terminal-distances"}

    uex.faults.clear()
    fetch()
    uex.always("terminals", Answer(code=500))
    assert with_status(fetch(force=True), "completed") == states.keys() - {"terminals"}


def test_an_owner_that_arrives_late_is_backfilled_at_the_next_run(fetch, uex):
    uex.world["terminals"][0]["id_company"] = 1
    uex.always("companies", Answer(code=500))
    assert with_status(fetch(), "blocked") == set()
    assert fetch()["terminals"].status == "skipped"
    uex.faults.clear()
    fetch()
    assert row(Terminal).company.name == "Quill Works"


def test_a_named_step_brings_the_sources_that_never_ran(fetch):
    assert list(fetch("orbits")) == ["factions", "jurisdictions", "star-systems", "orbits"]
    assert list(fetch("planets")) == ["planets"]


def test_a_step_that_breaks_midway_leaves_its_table_as_it_was(fetch, uex, monkeypatch):
    fetch("companies")
    uex.world["companies"] = [named(2)]
    monkeypatch.setattr(log, "save_changes", lambda *arguments: 1 / 0)
    state = fetch("companies", force=True)["companies"]
    assert (state.status, state.created) == ("failed", 0)
    assert current_ids(Company) == [1]


def test_a_workers_timeout_closes_the_run_and_frees_the_lock(fetch, monkeypatch):
    def time_out(*arguments):
        raise SystemExit

    with monkeypatch.context() as patch:
        patch.setattr(log, "save_changes", time_out)
        with pytest.raises(SystemExit):
            fetch()
    assert Run.objects.get().status == "interrupted"
    assert set(RunState.objects.values_list("status", flat=True)) == {"interrupted"}
    assert fetch("companies")["companies"].created == 1


@pytest.mark.parametrize("loaded", [False, True])
def test_a_dry_run_foretells_the_real_one_and_stores_nothing(fetch, uex, loaded):
    def everything():
        return row_versions(), [list(m.objects.values()) for m in (RunState, DataWarning, Change)]

    def counts(states):
        return {name: [getattr(s, c) for c in RunState.COUNTS] for name, s in states.items()}

    if loaded:
        fetch()
    uex.world["terminals"][1] = named(3, id_city=99)
    before = everything()
    foretold = fetch(dry_run=True)
    assert everything() == before
    assert counts(foretold) == counts(fetch(force=True))
    assert foretold["terminals"].warnings == 1

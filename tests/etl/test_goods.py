from decimal import Decimal

import pytest
from django.db import connection
from hypothesis import given, settings
from hypothesis import strategies as st

from catalog.models import Category, Commodity, Company, Faction, GameVersion, Item, Vehicle
from etl.engine.write import link_parents
from etl.steps import STEPS
from tests.etl.records import named
from tests.support.tables import current_ids, row, warnings

FAMILIES = {"commodities": Commodity, "vehicles": Vehicle, "items": Item}
EVERY_FAMILY = pytest.mark.parametrize(("endpoint", "model"), FAMILIES.items())


def parents(model):
    return dict(model.objects.current().values_list("uex_id", "parent__uex_id"))


def test_a_commodity_has_its_flags_prices_and_maker_and_silently_no_category(shaped):
    flags = dict.fromkeys(["is_harvestable", "is_minable", "is_illegal", "is_raw"], True)
    prices = {"buy_price_avg": 12.34567, "sell_price_avg": 34_000_000}
    links = {"id_company": 1, "id_category": None, "id_parent": None}
    shaped(commodities=[named(1, code="ORE", **flags, **prices, **links), named(2)])
    first, second = row(Commodity, 1), row(Commodity, 2)
    assert all(getattr(first, flag) and not getattr(second, flag) for flag in flags)
    assert (first.buy_price_avg, first.sell_price_avg) == (Decimal("12.3457"), 34_000_000)
    assert (first.manufacturer.name, first.category, first.parent) == ("Quill Works", None, None)
    assert warnings() == []


@EVERY_FAMILY
def test_a_child_may_come_before_its_parent(shaped, endpoint, model):
    shaped(**{endpoint: [named(3, id_parent=2), named(2, id_parent=1), named(1, id_parent=None)]})
    assert parents(model) == {1: None, 2: 1, 3: 2}
    assert warnings() == []


@EVERY_FAMILY
def test_an_unknown_parent_warns(shaped, endpoint, model):
    shaped(**{endpoint: [named(1, id_parent=9)]})
    assert (row(model).parent, row(model).parent_uex_id) == (None, 9)
    assert warnings("key", "severity", "raw_payload__id") == [("id_parent", "warn", 1)]


@EVERY_FAMILY
def test_short_cycles_are_silent_and_long_ones_warn(shaped, endpoint, model):
    sent = {1: 1, 2: 3, 3: 2, 4: 5, 5: 6, 6: 7, 7: 5}
    shaped(**{endpoint: [named(uex_id, id_parent=parent) for uex_id, parent in sent.items()]})
    assert parents(model) == sent | {1: None, 2: None, 5: None}
    assert dict(model.objects.values_list("uex_id", "parent_uex_id")) == sent
    assert warnings("uex_id", "code") == [(5, "parent_cycle")]


def test_the_raw_one_of_a_mutual_pair_is_the_root(shaped):
    shaped(commodities=[named(1, id_parent=2, is_raw=False), named(2, id_parent=1, is_raw=True)])
    assert parents(Commodity) == {1: 2, 2: None}


def test_a_cycle_through_a_rejected_records_stored_row_is_cut_too(sync):
    sync(commodities=[named(1, id_parent=2), named(2, id_parent=0)])
    sync(commodities=[named(1, "x" * 300, id_parent=2), named(2, id_parent=1)])
    assert parents(Commodity) == {1: None, 2: 1}


def test_a_retired_parent_leaves_a_root(sync):
    sync(commodities=[named(1, id_parent=0), named(2, id_parent=1)])
    sync(commodities=[named(2, id_parent=1)])
    assert parents(Commodity) == {2: None}


@settings(max_examples=200)
@given(st.dictionaries(st.integers(1, 9), st.integers(1, 10)))
def test_any_parents_give_a_forest(sent):
    rows = {i: {"id": i, "uex_id": i, "parent_uex_id": parent} for i, parent in sent.items()}
    link_parents(STEPS["vehicles-sync"], list(rows.values()), {})
    for node in rows:
        assert rows[node]["parent_id"] in (None, sent[node])
        for _ in rows:
            node = node and rows[node]["parent_id"]
        assert node is None


@EVERY_FAMILY
def test_the_parent_key_is_deferred(db, endpoint, model):
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT condeferrable, condeferred FROM pg_constraint "
            "WHERE conrelid = %s::regclass AND confrelid = conrelid",
            [model._meta.db_table],
        )
        assert cursor.fetchall() == [(True, True)]


def test_only_ids_need_be_unique_and_types_are_open(sync):
    sync(
        companies=[named(1, nickname="QW"), named(2, nickname="QW")],
        categories=[named(1, type="unheard-of")],
        items=[named(1, "Same", uuid="abc"), named(2, "Same", uuid="abc")],
    )
    assert (current_ids(Company), current_ids(Item)) == ([1, 2], [1, 2])
    assert row(Category).type == "unheard-of"
    assert warnings() == []


def test_a_faction_and_a_system_that_name_each_other_link_in_one_run(sync):
    systems = [named(4, "Aster", id_faction=1)]
    sync(factions=[named(1, ids_star_systems="4")], star_systems=systems)
    assert [system.faction for system in row(Faction).star_systems] == [row(Faction)]
    sync(factions=[named(1, ids_star_systems="")], star_systems=systems)
    assert not row(Faction).star_systems


def test_the_game_version_is_one_row(sync):
    sync(game_versions={"live": "9.1", "ptu": "9.2"})
    sync(game_versions={"live": "9.2", "ptu": ""})
    assert list(GameVersion.objects.values_list("live", "ptu")) == [("9.2", None)]

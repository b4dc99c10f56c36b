"""A member's mining ship is remembered for refining, and their hauler for all else."""

from importlib import import_module

from django.apps import apps

from members.models import Preferences
from tests.members.rows import signed_in
from tests.support.factories import VehicleFactory

MINING = {"at": "thimble deep mine", "ship": "wombat", "cargo": "5 moonglass"}
HAULING = {"at": "port larkspur", "ship": "pelican", "cargo": "5 sunsteel"}


def test_refining_leaves_the_hauler_in_the_other_forms(sample, member):
    browser = signed_in(member)

    def ships_after(planner, typed):
        assert browser.get(f"/plan/{planner}/", typed | {"remember": member.pk}).status_code == 302
        pages = (browser.get(f"/plan/{each}/") for each in ("refine", "sell", "session"))
        return [page.context["form"]["ship"].value() for page in pages]

    assert ships_after("sell", HAULING) == ["Pelican"] * 3
    assert ships_after("refine", MINING) == ["Wombat", "Pelican", "Pelican"]


def test_an_upgrade_moves_only_a_remembered_mining_ship(member, other):
    miner, hauler = VehicleFactory(is_mining=True), VehicleFactory(is_mining=True, is_cargo=True)
    Preferences.objects.create(owner=member, ship=miner)
    Preferences.objects.create(owner=other, ship=hauler)
    import_module("members.migrations.0012_move_mining_ships").move_mining_ships(apps, None)
    kept = Preferences.objects.order_by("owner").values_list("ship", "mining_ship")
    assert list(kept) == [(None, miner.pk), (hauler.pk, None)]

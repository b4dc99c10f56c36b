import uuid

import pytest

from catalog.models import JumpPoint
from tests.etl.records import space
from tests.support.tables import row, warnings

NAMESPACE = uuid.UUID("6ba7b810-9dad-11d1-80b4-00c04fd430c8")


def jump(uex_id, entry, exit, **keys):
    return {"id": uex_id, "id_orbit_entry": entry, "id_orbit_exit": exit, **keys}


def edges():
    fields = ("entry_orbit__uex_id", "exit_orbit__uex_id", "is_synthetic")
    return sorted(JumpPoint.objects.current().values_list(*fields))


def test_a_one_way_jump_gets_a_twin_with_the_specified_uuid(shaped):
    record = jump(7, 11, 20, name="The Narrows", size="large", is_available_live=False)
    assert shaped(jump_points=[record])["jump-points"].created == 2
    real, twin = row(JumpPoint, 7), JumpPoint.objects.get(is_synthetic=True)
    assert (real.name, real.size, real.is_available_live) == ("The Narrows", "L", False)
    assert twin.id == uuid.uuid5(NAMESPACE, "synthetic-jp-7")
    assert (twin.uex_id, twin.source_uex_id, twin.size) == (None, 7, "L")
    assert (twin.name, twin.star_system_origin.name) == ("Brume → Aster", "Brume")
    assert edges() == [(11, 20, False), (20, 11, True)]


def test_a_twin_goes_when_the_real_reverse_arrives(shaped):
    shaped(jump_points=[jump(1, 11, 20)])
    shaped(jump_points=[jump(1, 11, 20), jump(2, 20, 11)])
    assert edges() == [(11, 20, False), (20, 11, False)]
    assert JumpPoint.objects.count() == 2


def test_a_first_run_with_both_directions_makes_no_twin(shaped):
    shaped(jump_points=[jump(1, 11, 20), jump(2, 20, 11)])
    assert edges() == [(11, 20, False), (20, 11, False)]


def test_a_twin_follows_its_source(shaped):
    shaped(jump_points=[jump(1, 11, 20), jump(2, 20, 30)])
    shaped(jump_points=[jump(1, 10, 20)])
    assert edges() == [(10, 20, False), (20, 10, True)]


@pytest.mark.parametrize(("entry", "exit"), [(99, 20), (11, 99), (None, 20)])
def test_an_unresolved_orbit_skips_both_rows(shaped, entry, exit):
    shaped(jump_points=[jump(1, entry, exit)])
    assert edges() == []
    assert warnings() == [(1, "warn", "skipped")]


def test_sizes_are_translated_and_an_unknown_one_warns(shaped):
    sizes = ["small", "M", "Extra-Large", "xx-large", "xxl", None, "absolutely enormous"]
    shaped(jump_points=[jump(i, 11, 20, size=size) for i, size in enumerate(sizes, 1)])
    real = JumpPoint.objects.filter(is_synthetic=False).order_by("uex_id")
    assert [each.size for each in real] == ["S", "M", "XL", "XXL", "XXL", None, None]
    assert warnings() == [(7, "warn", "kept")]


def test_name_and_availability_come_from_the_systems(sync):
    sync(**space(), jump_points=[jump(1, 11, 20), jump(2, 20, 30)])
    assert (row(JumpPoint, 1).name, row(JumpPoint, 1).is_available_live) == ("Aster → Brume", True)
    assert not row(JumpPoint, 2).is_available_live

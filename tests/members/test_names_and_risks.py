"""What the members' pages say of risky cargo, shared ores and names that may be new."""

from tests.members.rows import signed_in, words_of
from tests.support.factories import CommodityFactory, VehicleFactory


def page_of(member, good):
    return words_of(signed_in(member).get(f"/goods/commodity/{good.uex_id}/"))


def test_a_goods_page_warns_of_its_risks(member):
    salt = CommodityFactory(is_volatile_qt=True, is_explosive=True, is_buggy=True)
    assert "volatile explosive buggy" in page_of(member, salt)
    assert "It becomes unstable in quantum travel. It can explode." in page_of(member, salt)
    assert "Risky" not in page_of(member, CommodityFactory())


def test_a_refined_goods_page_lists_all_its_ores(member):
    brick = CommodityFactory(name="Brick")
    chips, _ = (CommodityFactory(name=n, is_raw=True, parent=brick) for n in ("Chips", "Dust"))
    assert "Refined or made from Name Chips Dust" in page_of(member, brick)
    assert "Dust" not in page_of(member, chips)


def test_a_ship_that_may_be_new_is_offered_and_not_assumed(member):
    VehicleFactory(name="VOLE", name_full="Acme VOLE", scu=96)
    page = signed_in(member).get("/plan/trade/", {"ship": "Acme VOTH", "budget": "1m"})
    assert "No ship matches “Acme VOTH”. Did you mean VOLE?" in words_of(page)
    assert "?ship=VOLE&amp;budget=1m" in page.text

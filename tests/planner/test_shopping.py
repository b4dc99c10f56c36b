"""Buying a list: the command, the endpoint, the page and a member's own list."""

from datetime import timedelta

import pytest
from django.contrib.auth.models import Permission
from django.utils import timezone

from catalog.models import Item
from members.shopping_lists import list_of
from planner.reservations import OfferKey, Reservation
from planner.shopping.answer import RANKS
from planner.solver.shopping import search
from tests.support.factories import CommodityFactory, CommodityPriceFactory, VehicleFactory

KIT = ["skipstone", "kelp noodles=3", "dockhand suit"]


def bought(plan):
    return [
        (stop["name"], line["name"], line["quantity"])
        for stop in plan["stops"]
        for line in stop["buy"]
    ]


@pytest.fixture
def flour(pair):
    """Return flour, which is 100 at the Mill with 30 SCU, and 120 at the Bakery with 50."""
    good = CommodityFactory(name="Flour")
    for terminal, price, scu in ((pair.seller, 100, 30), (pair.buyer, 120, 50)):
        CommodityPriceFactory(commodity=good, terminal=terminal, price_buy=price, scu_buy=scu)
    return good


def test_each_rank_wins_by_its_own_figure(sample, ask):
    quick, few, cheap = (
        ask("plan_shop", "--at", "port larkspur", *KIT, "--rank", rank)["plans"][0]
        for rank in RANKS
    )
    assert quick["minutes"] < few["minutes"] < cheap["minutes"]
    assert (len(few["stops"]), len(quick["stops"])) == (1, 2)
    assert (cheap["cost"], few["cost"]) == (19_832 + 3 * 8 + 1_206, 19_832 + 3 * 9 + 1_206)
    assert all(plan["exact"] for plan in (quick, few, cheap))


def test_shops_in_one_place_share_the_landing(sample, ask):
    [plan] = ask("plan_shop", "--at", "port larkspur", "seawall", "wren")["plans"]
    assert [stop["shares_landing"] for stop in plan["stops"]] == [False, True]
    assert (plan["minutes"], plan["cost"]) == (10, 89_568 + 48_000)


def test_the_command_the_endpoint_and_the_page_agree(
    sample, ask, printed, admin_client, time_machine
):
    time_machine.move_to(timezone.now(), tick=False)
    arguments = ["plan_shop", "--at", "port larkspur", *KIT, "sunsteel=20", "founders gold"]
    query = {"at": "port larkspur", "goods": arguments[3:]}
    answer = ask(*arguments)
    assert admin_client.get("/api/plan/shop", query).json() == answer
    assert [each["name"] for each in answer["missing"]] == ["Founders' Gold Paint"]
    for text in (printed(*arguments), admin_client.get("/plan/shop/", query).text):
        assert f"{answer['plans'][0]['cost']:,}" in text
        assert "20 SCU Sunsteel" in text
        assert "No terminal is known to sell it." in text


def test_a_list_of_items_does_not_wait_for_the_offers_of_cargo(sample, ask, monkeypatch):
    monkeypatch.delattr("planner.market.cargo_offers")
    assert len(bought(ask("plan_shop", "--at", "port larkspur", *KIT)["plans"][0])) == 3


def test_a_commodity_is_split_only_as_far_as_it_must_be(flour, ask):
    def plan(*more):
        return ask("plan_shop", "--at", "mill", *more)["plans"][0]

    assert bought(plan("flour=40")) == [("Bakery", "Flour", 40)]
    assert bought(plan("flour=40", "--rank", "price")) == [
        ("Mill", "Flour", 30),
        ("Bakery", "Flour", 10),
    ]
    assert plan("flour=60")["cost"] == 28 * 100 + 32 * 120  # Four boxes, where 30 and 30 are eight.


def test_what_the_sellers_lack_is_missing_and_the_rest_is_bought(flour, ask):
    answer = ask("plan_shop", "--at", "mill", "flour=100", "--avoid", "bakery")
    assert bought(answer["plans"][0]) == [("Mill", "Flour", 30)]
    [missing] = answer["missing"]
    assert missing["quantity"] == 70
    assert missing["reason"].endswith("only 30 SCU between them. Offers left out: 1 avoided.")


def test_missing_prices_are_not_taken_for_no_seller(flour, ask):
    Item.objects.create(uex_id=1, name="Sieve")
    answer = ask("plan_shop", "--at", "mill", "sieve")
    assert (answer["plans"], answer["note"]) == ([], "Nothing on this list can be bought.")
    assert answer["missing"][0]["reason"] == "No item prices are loaded."


def test_claims_and_marks_change_the_stock_and_the_price(flour, pair, ask, reserved):
    mill, bakery = (
        OfferKey(each.uex_id, flour.uex_id, "buy") for each in (pair.seller, pair.buyer)
    )
    now = timezone.now()
    claim = Reservation(mill, 25, "wren", now + timedelta(hours=1))
    mark = Reservation(bakery, 12, "tern", claim.until, "mark", now, price=90)
    reserved += [claim, mark]
    answer = ask("plan_shop", "--at", "mill", "flour=20")
    assert (answer["plans"][0]["cost"], answer["missing"][0]["quantity"]) == (5 * 100 + 12 * 90, 3)
    assert {each["by"] for each in answer["claimed"]} == {"wren", "tern"}


def test_whole_boxes_and_a_small_hold_are_noted(pair, ask):
    pair.good(name="Bran", supply={"container_sizes": [8]})
    VehicleFactory(name="Skiff", scu=12, is_cargo=True)
    answer = ask("plan_shop", "--at", "mill", "bran=10", "--ship", "skiff")
    assert answer["plans"][0]["minutes"] == 6 + 1
    assert answer["note"] == (
        "Bran is rounded up to 16 SCU, to make whole boxes. "
        "This buys 16 SCU, but the Skiff holds 12."
    )


def test_a_plan_that_is_not_proven_says_so(flour, ask, monkeypatch):
    monkeypatch.setattr(search.Search, "_is_proven", lambda *_: False)
    answer = ask("plan_shop", "--at", "mill", "flour")
    assert not answer["plans"][0]["exact"]
    assert "not proven to be the quickest tour" in answer["note"]


def test_staff_need_to_view_the_prices_of_what_they_list(flour, client, django_user_model):
    user = django_user_model.objects.create(username="clerk", is_staff=True)
    client.force_login(user)
    assert client.post("/plan/shop/add/", {"good": "flour"}).status_code == 403
    for codename in ("view_itemprice", "view_commodityprice"):
        for address in ("/plan/shop/", "/api/plan/shop"):
            assert client.get(address, {"at": "mill", "goods": "flour"}).status_code == 403
        user.user_permissions.add(Permission.objects.get(codename=codename))
    assert client.get("/api/plan/shop", {"at": "mill", "goods": "flour"}).status_code == 200


def test_a_members_list_grows_is_edited_and_survives_a_shared_one(sample, admin_client, admin_user):
    def own():
        return {good.name: quantity for good, quantity in list_of(admin_user)}

    def plan(goods):
        query = {"goods": goods, "at": "port larkspur", "remember": admin_user.pk}
        return admin_client.get("/plan/shop/", query, follow=True)

    for good, quantity in [("item:11", "2"), ("vehicle:1", ""), ("item:11", "1"), ("item:1", "0")]:
        page = admin_client.post(
            "/plan/shop/add/", {"good": good, "quantity": quantity}, follow=True
        )
    assert "Nothing was added" in page.text
    assert own() == {"Kelp Noodles": 3, "Wren": 1}
    assert page.context["form"]["goods"].value() == "Kelp Noodles=3\nWren=1"

    assert "Empty my list" in plan("kelp noodles=5, seawall").text
    assert "Make this my list" in plan("skipstone").text
    assert own() == {"Kelp Noodles": 5, "Seawall Shield": 1}
    assert "at=Port+Larkspur" in admin_client.get("/plan/shop/").url

    admin_client.post("/plan/shop/replace/", {"goods": "skipstone"})
    assert own() == {"Skipstone Drive": 1}
    admin_client.post("/plan/shop/replace/")
    assert own() == {}

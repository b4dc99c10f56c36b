"""Reading a shopping list as people type it or paste it."""

import pytest
from django.core.exceptions import ValidationError

from catalog.models import Item
from planner.fields.list_reader import joined
from planner.fields.shopping_list import ShoppingListField, as_typed
from tests.support.factories import CommodityFactory, VehicleFactory

BAR = "Trail Bar (Plum, Green Tea & Oat)"
LIVERY = "Wren Green and Gold Livery"
HEAD = '"Woodpecker" Mining Head'
CRATE = "Stow*It 2 SCU Crate"
ITEMS = [BAR, LIVERY, HEAD, CRATE, "Wren Green Livery", "Muzzle Brake 1", "Muzzle Brake 2"]
ITEMS += ["Medpen", "Kelp Noodles", "Owl (4x Scope)", "10-Series Cannon", "Pass: Deck 3", "A=B; C"]
ITEMS += ["X1", "Surge", "Surge III Module"]
READINGS = {
    "medpen": {"Medpen": 1},
    "medpen=2, gold=1,200": {"Medpen": 2, "Gold": 1200},
    "gold=20,medpen,iron 3": {"Gold": 20, "Medpen": 1, "Iron": 3},
    "gold=20 iron=3 kelp noodles=2": {"Gold": 20, "Iron": 3, "Kelp Noodles": 2},
    "2 medpens and 3x kelp noodles": {"Medpen": 2, "Kelp Noodles": 3},
    "20 SCU of gold, 1,500 scu iron": {"Gold": 20, "Iron": 1500},
    "gold 20 iron 30": {"Gold": 20, "Iron": 30},
    "20 gold 30 iron": {"Gold": 20, "Iron": 30},
    "gold, 20 iron": {"Gold": 1, "Iron": 20},
    "10,medpen\ngold, 5": {"Medpen": 10, "Gold": 5},
    "gold=2 medpen": {"Gold": 2, "Medpen": 1},
    "X1, gold, X1": {"X1": 2, "Gold": 1},
    "gold and iron": {"Gold": 1, "Iron": 1},
    "medpen x4; gold: 2k; iron (5)": {"Medpen": 4, "Gold": 2000, "Iron": 5},
    "Kit:\r\n- 2x Medpen\r\n\r\n2. Gold\t1,000\r\n[ ] Iron,7": {
        "Medpen": 2,
        "Gold": 1000,
        "Iron": 7,
    },
    "Item\tQty\r\nMedpen\t2\r\nGold\t3": {"Medpen": 2, "Gold": 3},
    "name,quantity\nmedpen,2": {"Medpen": 2},
    "medpen*3": {"Medpen": 3},
    "2x surge 3, medpen": {"Surge III Module": 2, "Medpen": 1},
    "medpen, 2 surge 3": {"Medpen": 1, "Surge III Module": 2},
    "medpen, Medpen=2": {"Medpen": 3},
    f"{BAR}, {LIVERY} and gold": {BAR: 1, LIVERY: 1, "Gold": 1},
    f"3 {BAR}, {HEAD}=2": {BAR: 3, HEAD: 2},
    "wren green and gold": {LIVERY: 1},
    "woodpecker, trail bar": {HEAD: 1, BAR: 1},
    "muzzle brake 2": {"Muzzle Brake 2": 1},
    "brake 2": {"Muzzle Brake 2": 1},
    "muzzle brake 2 x3, 2 muzzle brake 1": {"Muzzle Brake 2": 3, "Muzzle Brake 1": 2},
    "muzzle brake 2, muzzle brake 1 5": {"Muzzle Brake 2": 1, "Muzzle Brake 1": 5},
    "740 Leap": {"740 Leap": 1},
    "2 740 leap": {"740 Leap": 2},
    "gold=2,740 Leap": {"Gold": 2, "740 Leap": 1},
    f"{CRATE}, owl (4x scope) x2, 10-series": {
        CRATE: 1,
        "Owl (4x Scope)": 2,
        "10-Series Cannon": 1,
    },
    "Pass: Deck 3": {"Pass: Deck 3": 1},
    "2x Medpen (item:8), item:9=3 and Medpen (item:8)": {"Medpen": 3, "Kelp Noodles": 3},
}
REFUSALS = {
    "medpen=0": "must be from 1 to 100,000",
    "medpen=-2": "must be from 1 to 100,000",
    "gold=2.5": "only whole numbers",
    "gold=lots": "is not a number",
    "gold=60k, gold=60k": "at most 100,000 of one good",
    "2 zzyzx, gold": "matches “zzyzx”",
    "gold and zzyzx": "matches “zzyzx”",
    "3x muzzle brake": "“muzzle brake” has 2 matches",
    "gold 20 iron": "matches “gold 20 iron”",
    "2 gold 3, iron": "matches “2 gold”",
    "item:999": "matches “item:999”",
    "=3": "is not a good",
    "12": "is not a good",
    ",;": "from 1 to 30 goods",
    " ".join(f"q{n} {n}" for n in range(300)): "too hard to divide",
}


@pytest.fixture
def read(db):
    Item.objects.bulk_create(Item(uex_id=n, name=name) for n, name in enumerate(ITEMS, 1))
    CommodityFactory(name="Gold"), CommodityFactory(name="Iron"), VehicleFactory(name="740 Leap")
    return ShoppingListField(required=True).clean


def quantities(lines):
    return {good.name: quantity for good, quantity in lines}


def test_a_list_is_read_as_it_was_meant(read):
    assert {typed: quantities(read(typed)) for typed in READINGS} == READINGS


def test_what_cannot_be_read_is_refused_with_the_cause(read):
    for typed, cause in REFUSALS.items():
        with pytest.raises(ValidationError) as refusal:
            read(typed)
        assert cause in refusal.value.messages[0], typed


def test_arguments_need_no_quotes(read):
    assert quantities(read(joined(["kelp", "noodles=2", "gold"]))) == {"Kelp Noodles": 2, "Gold": 1}
    assert quantities(read(joined(["2", "gold", "and", "3", "iron"]))) == {"Gold": 2, "Iron": 3}
    assert quantities(read(joined(["gold=1", "200 iron"]))) == {"Gold": 1, "Iron": 200}


def test_every_list_reads_back_from_its_own_text(read):
    lines = read("\n".join(f"item:{n}={n}" for n in range(1, len(ITEMS) + 1)))
    assert quantities(read(as_typed(lines))) == {name: n for n, name in enumerate(ITEMS, 1)}


def test_a_list_has_at_most_thirty_goods(read):
    goods = [f"commodity:{CommodityFactory().uex_id}" for _ in range(31)]
    assert len(read(", ".join(goods[:30]))) == 30
    with pytest.raises(ValidationError, match="from 1 to 30 goods, not 31"):
        read(", ".join(goods))


def test_a_choice_or_a_suggestion_keeps_the_rest_of_the_list(read):
    field, typed = ShoppingListField(), "- gold\n- 3x  brake\n- iron"
    with pytest.raises(ValidationError) as refusal:
        read(typed)
    choices = field.choices_for(refusal.value.error_list[0], typed)
    assert choices[0].value == "gold\n3x Muzzle Brake 1\niron"
    assert field.suggestions("gold\n2x medp")[0].value == "gold\n2x Medpen"

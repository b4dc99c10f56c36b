"""The list of all offers."""

from django.db import connection

from catalog.api import selection
from catalog.models import Commodity
from catalog.queries.kinds import named
from catalog.queries.offers import best_prices


def keys(rows):
    return [(r["kind"], r["good"]["uex_id"], r["terminal"]["uex_id"], r["side"]) for r in rows]


def in_the_view(condition):
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT good_kind, good_uex_id, terminal_uex_id, side FROM station_offers "
            f"WHERE {condition} ORDER BY 1, 2, 3, 4"
        )
        return cursor.fetchall()


def test_its_pages_hold_the_offers_that_plans_use(sample, walk, monkeypatch):
    monkeypatch.setattr(selection, "FIRST_BATCH", 2)
    monkeypatch.setattr(selection, "LATER_BATCH", 3)
    usable, everything = in_the_view("left_out IS NULL"), in_the_view("true")
    assert len(usable) < len(everything)
    assert keys(walk("offers", limit=17)) == usable
    assert keys(walk("offers", include_left_out=True)) == everything


def test_filters_take_everyday_names(sample, walk):
    found = walk("offers", good=["moonglass", "sunsteel", "puffin"], side="SELL,rent", limit=3)
    condition = "good IN ('Moonglass', 'Sunsteel', 'Puffin') AND side <> 'buy' AND left_out IS NULL"
    assert keys(found) == in_the_view(condition) != []
    here = walk("offers", place="port larkspur", market="commodity")
    assert {(row["terminal"]["place"]["name"], row["market"]) for row in here} == {
        ("Port Larkspur", "commodity")
    }
    assert {row["kind"] for row in walk("offers", kind="item")} == {"item"}
    there = [row for row in walk("offers") if row["terminal"]["star_system"]["name"] == "Halcyon"]
    assert keys(walk("offers", system="halcyon")) == keys(there)
    assert "item" in {row["kind"] for row in there}


def test_max_age_replaces_the_usual_limit(sample, walk):
    good = named(Commodity.objects.get(name="Sunsteel"))
    offers = [offer for side in best_prices(good).values() for offer in side]
    fresh = [offer for offer in offers if not offer.left_out(0.5)]
    assert len(walk("offers", good=good.id, max_age=0.5)) == len(fresh) < len(offers)


def test_a_filter_that_names_no_row_says_why(sample, get):
    for given, message in [
        ({"good": "sunsteal"}, "Sunsteel"),
        ({"good": "4"}, "such as commodity:4"),
        ({"place": "Atlantis"}, "There is no place"),
        ({"kind": "item", "market": "fuel", "good": "sunsteel"}, "no goods of the kind"),
        ({"after": "x"}, "kind,good,terminal,side"),
    ]:
        [fault] = get("offers", 422, **given)["detail"]
        assert fault["loc"][1] in given
        assert message in fault["msg"]
    assert get("offers", good="4", kind="commodity") == get("offers", good="commodity:4")

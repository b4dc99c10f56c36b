"""Search, trees, best prices and price history."""

from catalog.models import CommodityPriceHistory
from catalog.queries.offers import SIDES


def test_search_forgives_a_typo_and_keeps_to_the_kinds_asked(sample, get):
    assert get("search", q="candelwick")[0]["name"] == "Candlewick"
    assert {hit["kind"] for hit in get("search", q="puffin")} == {"vehicle", "item"}
    assert [hit["name"] for hit in get("search", q="puffin", kind="vehicle,vehicle")] == ["Puffin"]


def test_the_location_tree_leads_down_to_a_match(sample, get):
    path, level = [], get("trees/locations", q="burr foundry", system="Gloaming")
    while level:
        path.append(level[0]["kind"])
        level = level[0]["children"]
    assert path == ["star_system", "orbit", "planet", "moon", "outpost", "terminal"]


def test_the_commodity_tree_is_narrowed_to_what_is_not_live(sample, get):
    [family] = get("trees/commodities", live=False)
    assert (family["commodity"]["name"], family["children"]) == ("Festival Lanterns", [])


def test_best_prices_come_best_first(sample, get, walk):
    best, prices = get("commodities/1/best-prices"), walk("commodity-prices", commodity=1)
    for deal in ("buy", "sell"):
        expected = sorted(filter(None, (row[f"price_{deal}"] for row in prices)))
        found = [offer["price"] for offer in best[deal]]
        assert found == (expected if deal == "buy" else expected[::-1])
    assert get("commodities/1/best-prices", limit=1)["sell"] == best["sell"][:1]


def test_ships_and_items_have_best_prices(sample, get):
    ship = get("vehicles/Puffin/best-prices", system="Halcyon")
    assert {
        deal: [offer["price"] for offer in offers] for deal, offers in ship.items() if deal in SIDES
    } == {
        "buy": [820_000],
        "sell": [],
        "rent": [16_400],
    }
    [offer] = get("items/Parasol Shield/best-prices")["sell"]
    assert offer["terminal"]["name"] == "Pick & Lantern - Hollowdeep"


def test_history_comes_oldest_first_in_pages(sample, get, walk):
    rows = walk("commodities/Sunsteel/history", limit=50)
    stored = CommodityPriceHistory.objects.filter(commodity__uex_id=1).order_by("reported_at", "id")
    assert [row["id"] for row in rows] == [row.id for row in stored]

    at_one = walk("commodities/1/history", terminal="Slackwater")
    assert at_one == [row for row in rows if row["terminal"]["uex_id"] == 3]
    recent = {"terminal": 3, "since": at_one[-2]["reported_at"]}
    assert walk("commodities/1/history", **recent) == at_one[-2:]
    assert get("commodities/1/daily-prices", **recent) == [
        {"day": row["reported_at"][:10], "buy": row["price_buy"], "sell": None}
        | {"best_buy": row["price_buy"], "best_sell": None}
        for row in at_one[-2:]
    ]


def test_a_key_takes_whole_words_but_no_typo_and_the_reply_names_the_good(sample, get):
    assert get("commodities/plating/best-prices")["good"]["name"] == "Hull Plating"
    assert "Did you mean Sunsteel?" in get("commodities/sunstele/best-prices", 404)["detail"]
    assert get("space-stations", facility="refining") == get(
        "space-stations", facility="has_refinery"
    )

"""Commodities, vehicles and items."""

from catalog.models import Category, Commodity, Item, Vehicle
from etl.engine.memo import once
from etl.engine.parse import Draft
from etl.engine.step import Step
from etl.engine.tables import Lookup, select
from etl.models import CommodityCategoryMap
from etl.steps.cache_times import DAY, EACH_TICK, HALF_DAY
from etl.uex.source import Query


@once
def mapped_categories(lookup: Lookup) -> dict[int, str]:
    return dict(select(CommodityCategoryMap.objects.all(), ["commodity__uex_id", "category_id"]))


def use_mapped_category(row: Draft, lookup: Lookup) -> None:
    if category_id := mapped_categories(lookup).get(row["uex_id"]):
        row["category_id"] = category_id
        row.unknown.pop("category_id", None)


def item_categories() -> list[Query]:
    categories = Category.objects.current().filter(type="item").order_by("uex_id")
    return [{"id_category": uex_id} for uex_id in categories.values_list("uex_id", flat=True)]


STEPS = [
    Step(
        Commodity,
        "commodities",
        EACH_TICK,
        keys={
            "manufacturer": "id_company",
            "item_uex_id": "id_item",
            "is_minable": "is_minable is_extractable",
            "buy_price_avg": "buy_price_avg price_buy",
            "sell_price_avg": "sell_price_avg price_sell",
        },
        rules=(use_mapped_category,),
        prices=("buy_price_avg", "sell_price_avg"),
        is_root=lambda row: row["is_raw"],
    ),
    Step(Vehicle, "vehicles", HALF_DAY, known_by=("name", "uuid")),
    Step(Item, "items", DAY, queries=item_categories, needs=(Category,), known_by=("name", "uuid")),
]

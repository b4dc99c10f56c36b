"""Items' attributes and their definitions."""

from catalog.models import Category, CategoryAttribute, Item, ItemAttribute
from etl.engine.step import Step
from etl.steps.cache_times import DAY
from etl.uex.source import Query


def categories_with_attributes() -> list[Query]:
    """Return a call for each category that has both items and definitions, to spare the quota."""
    with_items = Category.objects.current().filter(pk__in=Item.objects.current().values("category"))
    defined = CategoryAttribute.objects.current().values("category")
    categories = with_items.filter(pk__in=defined).order_by("uex_id")
    return [{"id_category": uex_id} for uex_id in categories.values_list("uex_id", flat=True)]


STEPS = [
    Step(CategoryAttribute, "categories_attributes", DAY, is_optional=True),
    Step(
        ItemAttribute,
        "items_attributes",
        DAY,
        keys={"name": "attribute_name"},
        queries=categories_with_attributes,
        needs=(Category, Item, CategoryAttribute),
        is_optional=True,
    ),
]

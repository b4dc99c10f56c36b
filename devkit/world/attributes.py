"""The attributes of a world's items: about 20,000 at live size, of which half are empty."""

from collections import defaultdict

from devkit.world.inventor import Inventor

# How many attributes a category defines. Most have a few, and a mining laser has many.
COUNTS = (0, 0, 0, 2, 3, 3, 5, 5, 6, 19)


def invent_attributes(make: Inventor) -> None:
    definitions = defaultdict(list)
    for category in make.world["categories"]:
        for _ in range(COUNTS[category["id"] % len(COUNTS)] if category["type"] == "item" else 0):
            definition = make.named("categories_attributes", 2, category=category)
            definitions[category["id"]].append(definition)
    for item in make.world["items"]:
        for position, definition in enumerate(definitions[item["id_category"]]):
            figure = make.randint(1, 5_000)
            forms = (make.choice("ABCD"), f"{figure:,}", f"{figure % 90 - 40:+}", f"1-{figure}")
            make.add(
                "items_attributes",
                item=item,
                item_uuid=item["uuid"],
                id_category=item["id_category"],
                category_name=item["category"],
                id_category_attribute=definition["id"],
                attribute_name=definition["name"],
                value=forms[position % 4] if make.random() < 0.5 else "",
                unit=("", "kg", "%", "")[position % 4],
            )

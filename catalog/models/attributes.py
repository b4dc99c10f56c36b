"""What UEX records about items, such as a cooler's grade or a drive's speed."""

from django.db import models
from django.db.models import Q

from catalog.models.base import Entity, flag, link, published, text
from catalog.models.goods import Category, Item


@published
class CategoryAttribute(Entity):
    """A category attribute defines something that the items of one category can have."""

    ONLY_DESCRIBES = True

    category = link(Category)
    description = models.TextField(null=True, blank=True)
    is_lower_better = flag("lower is better")

    class Meta:
        db_table = "station_category_attributes"
        default_related_name = "attributes"


@published
class ItemAttribute(Entity):
    """An item attribute is one item's value, as free text. It is often empty, and it can repeat."""

    BROWSABLE = Q(item__retired_at=None)

    item = models.ForeignKey(Item, models.PROTECT)
    category = link(Category, related_name="item_attributes")  # Not always the item's own.
    category_attribute = link(CategoryAttribute, related_name="item_attributes")
    value = models.TextField(null=True, blank=True)
    unit = text(255)

    class Meta:
        db_table = "station_item_attributes"
        default_related_name = "attributes"

from django import template
from django.contrib.auth.models import User

from members.shopping_lists import list_of
from planner import shopping_trip
from planner.questions import shop

register = template.Library()
for phrase in (
    *(shopping_trip.so_many, shopping_trip.trip_summary, shopping_trip.unit_terms),
    *(shopping_trip.way_to_shop, shop.shopping_terms),
):
    register.filter(phrase.__name__, phrase)


@register.filter
def is_kept_by(plan: shop.ShoppingPlan, user: User) -> bool:
    """Return whether the list that was planned is the member's own."""
    own = {(good.kind, good.uex_id, quantity) for good, quantity in list_of(user)}
    return own == {(each["kind"], each["uex_id"], each["quantity"]) for each in plan["goods"]}

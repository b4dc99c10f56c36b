"""The template filters for shopping lists."""

from django import template
from django.contrib.auth.models import User

from members.shopping_lists import list_of
from planner.shopping.answer import ShoppingPlan

register = template.Library()


@register.filter
def is_kept_by(plan: ShoppingPlan, user: User) -> bool:
    """Return whether the list that was planned is the member's own."""
    own = {(good.kind, good.uex_id, quantity) for good, quantity in list_of(user)}
    return own == {(each["kind"], each["uex_id"], each["quantity"]) for each in plan["goods"]}

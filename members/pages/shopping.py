"""The shopping planner's page, and the buttons that change a member's own list."""

from collections.abc import Iterable
from contextlib import suppress

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html
from django.views.decorators.http import require_POST

from members import preferences, shopping_lists
from members.pages import planners
from members.pages.navigation import previous_page
from members.pages.site import member_page, user_of
from planner.fields.shopping_list import ListLine, ShoppingListField, as_typed
from planner.questions.shop import ShopQuestion
from planner.wording import counted
from toolkit.permissions import require_view

PAGE = "members:plan-shop"


def address_of(request: HttpRequest, lines: Iterable[ListLine]) -> str:
    """Return the address that plans a list from the member's usual place, or asks for a place."""
    usual = preferences.recall(user_of(request), ShopQuestion)
    start = {"at": usual["at"]} if "at" in usual else {planners.FILL: ""}
    return reverse(PAGE, query={"goods": as_typed(lines), **start})


@member_page
def plan(request: HttpRequest) -> HttpResponseBase:
    """Show the planner. With no question, go to the address of the member's own list."""
    user = user_of(request)
    require_view(request, *ShopQuestion.needs)
    if not request.GET and (lines := shopping_lists.list_of(user)):
        return redirect(address_of(request, lines))
    if request.GET.get(planners.REMEMBER) == str(user.pk):
        with suppress(ValidationError):  # The page will say what is wrong.
            shopping_lists.keep_if_edited(user, read(request.GET.get("goods", "")))
    return planners.plan(request, question=ShopQuestion)


def read(typed: str) -> tuple[ListLine, ...]:
    return ShoppingListField(required=True).clean(typed)


@member_page
@require_POST
def add(request: HttpRequest) -> HttpResponse:
    require_view(request, *ShopQuestion.needs)
    try:
        added = read(f"{request.POST.get('good', '')}={request.POST.get('quantity') or 1}")
        lines = shopping_lists.add(user_of(request), added)
    except ValidationError as error:
        messages.error(request, f"Nothing was added to your list. {error.messages[0]}")
    else:
        said = 'Added {}. <a href="{}">Plan your shopping list</a>, which has {}.'
        count = counted(len(lines), "good")
        messages.success(request, format_html(said, added[0].name, reverse(PAGE), count))
    return redirect(previous_page(request) or PAGE)


@member_page
@require_POST
def replace(request: HttpRequest) -> HttpResponse:
    """Make the goods that are sent the member's list. With none, empty it."""
    require_view(request, *ShopQuestion.needs)
    typed = request.POST.get("goods")
    try:
        shopping_lists.keep(user_of(request), read(typed) if typed else [])
    except ValidationError as error:
        messages.error(request, f"Your list is unchanged. {error.messages[0]}")
    else:
        messages.success(request, "This is now your list." if typed else "Your list is empty.")
    return redirect((typed and previous_page(request)) or PAGE)

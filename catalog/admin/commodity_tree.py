"""The commodity tree, where categories are assigned."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.utils.html import format_html
from django.utils.safestring import mark_safe

from catalog.admin.hooks import commodity_tree_actions
from catalog.admin.labels import flags_of
from catalog.models import Commodity
from catalog.pages.forms import CommodityTreeForm
from catalog.queries.commodities import commodity_tree, family_members
from toolkit.admin.pages import page
from toolkit.admin.site import admin_page
from toolkit.columns import Column
from toolkit.pages.display import badge, joined, shown
from toolkit.pages.widgets import Table
from toolkit.permissions import require_view

FAMILIES_A_PAGE = 200
TONES = {"illegal": "bad", "explosive": "warn", "buggy": "warn", "raw": "info", "refined": "good"}
TONES |= {"volatile in quantum travel": "warn", "volatile over time": "warn"}
TICK = '<input type="checkbox" name="commodities" value="{}" aria-label="{}">'
TICK_ALL = mark_safe('<input type="checkbox" data-ticks="commodities" aria-label="Tick all">')


@admin_page("commodities/", "commodity-tree")
def commodities(request: HttpRequest) -> HttpResponse:
    require_view(request, Commodity)
    form = CommodityTreeForm(request)
    tree = commodity_tree(live=form.where.live, text=form.text)
    families = Paginator(tree, FAMILIES_A_PAGE).get_page(request.GET.get("page"))
    actions = commodity_tree_actions.widgets(request)
    columns: list[Column | str] = [
        TICK_ALL,
        "Commodity",
        "Flags",
        "Category",
        Column("Average buy", align="right"),
        Column("Average sell", align="right"),
    ]
    rows = [cells(*member) for family in families for member in family_members(family)]
    if not actions:
        columns, rows = columns[1:], [row[1:] for row in rows]
    return page(
        request,
        "catalog/commodities",
        "Commodity tree",
        form=form,
        families=families,
        widget=Table("Raw → refined → made", columns, rows, empty="No commodity matches."),
        actions=actions,
    )


def cells(depth: int, commodity: Commodity) -> list[Any]:
    name = shown(commodity)
    if depth:
        name = format_html('<div class="st-descendant" style="--depth: {}">{}</div>', depth, name)
    # The prices already say whether it is bought and sold.
    flags = [flag for flag in flags_of(commodity) if flag not in ("buyable", "sellable")]
    if not commodity.is_available_live:
        flags.append("not live")
    return [
        format_html(TICK, commodity.pk, commodity.name),
        name,
        joined(badge(flag, TONES.get(flag, "plain")) for flag in flags),
        commodity.category,
        commodity.buy_price_avg,
        commodity.sell_price_avg,
    ]

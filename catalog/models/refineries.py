"""How ore is refined, and how well each refinery does it."""

from django.db import models
from django.db.models import Q

from catalog.models.base import CatalogRow, Entity, number, published, text
from catalog.models.goods import Commodity
from catalog.models.terminals import Terminal


@published
class RefineryMethod(Entity):
    """A method is a way to refine ore. Each rating runs from 1, low, to 3, high."""

    SEARCHED = True

    code = text(50)
    rating_yield = number("yield")
    rating_cost = number("cost")
    rating_speed = number("speed")

    class Meta:
        db_table = "station_refinery_methods"


@published
class RefineryYield(CatalogRow):
    """A yield is a refinery's bonus for one ore, in percent. It can be 0 or negative."""

    BROWSABLE = Q(terminal__retired_at=None, commodity__retired_at=None)

    uex_id = models.PositiveIntegerField("UEX id", unique=True)
    commodity = models.ForeignKey(Commodity, models.PROTECT)
    terminal = models.ForeignKey(Terminal, models.PROTECT)
    value = models.IntegerField("bonus (%)")
    value_week = models.IntegerField("week's average (%)", null=True, blank=True)
    value_month = models.IntegerField("month's average (%)", null=True, blank=True)
    date_added = models.DateTimeField("added to UEX", null=True, blank=True)
    reported_at = models.DateTimeField("reported", null=True, blank=True)

    class Meta:
        db_table = "station_refinery_yields"
        default_related_name = "refinery_yields"

    def __str__(self) -> str:
        return f"{self.commodity} at {self.terminal}"

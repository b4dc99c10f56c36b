from django import template

from planner import nearest, route, trade, wording

register = template.Library()
for phrase in (
    *(wording.age, wording.boxes, wording.distance, wording.figure, wording.volume),
    *(route.avoiding, route.leg_kind, nearest.search_terms, trade.trade_terms, trade.trip),
):
    register.filter(phrase.__name__, phrase)

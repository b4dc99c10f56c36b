from django import template

from planner import flight_plan, hauling, nearest, route, sell, session, session_map, trade, wording

register = template.Library()
for phrase in (
    *(wording.age, wording.boxes, wording.distance, wording.duration, wording.elapsed),
    *(wording.figure, wording.handled, wording.keeping_to, wording.volume),
    *(route.leg_kind, nearest.search_terms, hauling.timing_terms),
    *(trade.trade_terms, trade.time_spent, trade.trip),
    *(session.session_terms, sell.sale_terms, sell.sales_in, session_map.session_map),
    *(flight_plan.flight_to, flight_plan.goods_list, flight_plan.session_headline),
):
    register.filter(phrase.__name__, phrase)

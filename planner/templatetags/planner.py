from django import template

from planner import itinerary_map, itinerary_text, terms, wording
from planner.questions import nearest, route, sell, session, trade

register = template.Library()
for phrase in (
    *(wording.age, wording.boxes, wording.distance, wording.duration, wording.elapsed),
    *(wording.figure, wording.handled, wording.keeping_to, wording.volume),
    *(
        route.leg_kind,
        route.route_length,
        itinerary_text.caution_words,
        nearest.search_terms,
        terms.timing_terms,
        trade.trade_terms,
    ),
    *(session.session_terms, sell.sale_terms, sell.sales_in, itinerary_map.itinerary_map),
    *(itinerary_text.way_to, itinerary_text.goods_list),
    *(itinerary_text.amount, itinerary_text.outcome, itinerary_text.lean_day, wording.money),
    *(itinerary_text.summary, itinerary_text.warnings, itinerary_text.routine_cautions),
    *(
        itinerary_text.main_goods,
        itinerary_text.course,
        itinerary_text.where,
        itinerary_text.seen_by,
    ),
):
    register.filter(phrase.__name__, phrase)

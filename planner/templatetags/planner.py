"""The phrases of the planners' answers as template filters, each under its function's name."""

from django import template

from planner import itinerary_map, itinerary_text, terms, wording
from planner.questions import nearest, route, sell, session, trade
from planner.refining import text as refining_text
from planner.shopping import text as shopping_text

FILTERS = {
    wording: "age boxes distance duration elapsed figure handled keeping_to money volume",
    terms: "timing_terms",
    itinerary_map: "itinerary_map",
    itinerary_text: "amount caution_words course goods_list lean_day main_goods outcome "
    "routine_cautions seen_by summary warnings way_to where",
    trade: "trade_terms",
    session: "session_terms",
    sell: "sale_terms sales_in",
    route: "leg_kind route_length",
    nearest: "search_terms",
    refining_text: "against_raw bonus_words fee_words flight_to metal_words "
    "raw_heading refining_terms result_words time_words typed_metal typed_refinery value_words "
    "total_time_words verdict wait_words",
    shopping_text: "quantity_and_name shopping_terms trip_summary unit_terms way_to_shop",
}

register = template.Library()
for module, names in FILTERS.items():
    for name in names.split():
        register.filter(name, getattr(module, name))

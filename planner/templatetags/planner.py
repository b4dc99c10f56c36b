from django import template

from planner.wording import age, boxes, figure, gm, leg_kind, terms, trip

register = template.Library()
for phrase in (age, boxes, figure, gm, leg_kind, terms, trip):
    register.filter(phrase.__name__, phrase)

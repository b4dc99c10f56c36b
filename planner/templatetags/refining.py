from django import template

from planner.refining import text
from planner.refining.answer import RefineryOption

register = template.Library()
for phrase in (
    *(text.refining_terms, text.verdict, text.value_words, text.time_words, text.flight_to),
    *(text.bonus_words, text.fate, text.metal_words, text.wait_words, text.fee_words),
    text.against_raw,
    text.raw_heading,
):
    register.filter(phrase.__name__, phrase)


@register.filter
def typed_refinery(option: RefineryOption) -> str:
    """Return an option's refinery as a place field takes it. Several terminals share a name."""
    return f"{option['name'][:200]} (terminal:{option['refinery']})"


@register.filter
def typed_metal(option: RefineryOption) -> str:
    """Return an option's metal as a cargo field takes it."""
    return ", ".join(f"{each['name']}={each['scu']}" for each in option["refined"])

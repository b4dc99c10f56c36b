"""How the refining question's answer reads: phrases for its page, and all of it for a terminal."""

from collections.abc import Iterator

from catalog.queries.refineries import ratio_words
from planner.itinerary_text import goods_list, itinerary_lines
from planner.refining.answer import MethodLine, OreLine, RefineryOption, RefiningPlan
from planner.terms import timing_terms
from planner.wording import (
    counted,
    distance,
    duration,
    figure,
    indented_table,
    keeping_to,
    money,
    placed,
)
from toolkit.columns import Column


def money_words(value: float | None) -> str:
    return "unknown" if value is None else money(value)


def refining_terms(plan: RefiningPlan) -> str:
    """Return the question as it was understood."""
    ship = f", by {plan['ship']}" if plan["ship"] else ""
    terms = f"With {goods_list(plan['cargo'])} at {plan['at']}{ship}{keeping_to(plan)}."
    if plan["hauler"] == plan["ship"] or not plan["options"]:
        return terms
    hauler = plan["hauler"] or "any hauler"
    return f"{terms} The metal goes by {hauler}, at {figure(plan['hauler_speed'])} Gm/s."


def verdict(plan: RefiningPlan) -> str:
    raw = plan["raw"]
    if plan["best"] is None:
        return "Nothing in this load has a buyer, raw or refined."
    if plan["best"] == "raw":
        advice = f"Sell it raw for {money_words(raw['value'])}."
        if not plan["options"]:
            return advice
        values = [each["value"] or 0 for each in plan["options"] if each["refined"]]
        if (more := max(values, default=0) - (raw["value"] or 0)) > 0:
            return f"{advice} Refining would add {money(more)}, too little for the extra time."
        return f"{advice} No known price makes refining fetch more."
    best = plan["options"][0]
    refine = f"Refine at {placed(best['name'], best['system'])} for {money_words(best['value'])}"
    return f"{refine}, before the refinery's fee. {against_raw(plan)}"


def against_raw(plan: RefiningPlan) -> str:
    """Return how the best refinery compares with selling everything raw."""
    raw, refined = plan["raw"]["value"], plan["options"][0]["value"] or 0
    if raw is None:
        return "There is no raw price to compare it with."
    if plan["raw"]["unsold"]:
        return f"Selling raw fetches {money(raw)}, and leaves part of the load aboard."
    return f"That is {money(refined - raw)} more than selling it raw."


def value_words(option: RefineryOption) -> str:
    """Return an option's value, and say if it leaves something out."""
    return money_words(option["value"]) + (
        " (partial)" if option["value"] and option["unsold"] else ""
    )


def time_words(minutes: float | None) -> str:
    return "unknown" if minutes is None else duration(minutes)


def flight_to(option: RefineryOption) -> str:
    if option["distance_gm"] == 0 and not option["jumps"]:
        return "same orbit"
    jumps = [counted(option["jumps"], "jump")] if option["jumps"] else []
    return ", ".join([distance(option), *jumps, time_words(option["flight_minutes"])])


def bonus_words(ore: OreLine) -> str:
    return "no report" if ore["bonus"] is None else f"{ore['bonus']:+}%"


def result_words(ore: OreLine) -> str:
    return goods_list([ore["metal"]]) if ore["is_refined"] else "sell it raw"


def metal_words(option: RefineryOption) -> str:
    return goods_list(option["refined"]) if option["refined"] else "nothing is worth refining here"


def total_time_words(option: RefineryOption) -> str:
    """Return the time of an option's whole trip, with the parts that make it up, in order."""
    fee = option["loading_fee"]
    loading = f"to auto-load the metal for a fee of {money(fee)}" if fee else "to load the metal"
    raw_sale = {"raw_sale": "to sell the rest raw"}
    purposes = {
        **(raw_sale if option["is_raw_first"] else {}),
        "flight": "to fly on to the refinery" if option["is_raw_first"] else "to fly there",
        "stop": "for the stop at the refinery",
        **raw_sale,
        "loading": loading,
        "sale": "to sell it",
    }
    # Whole minutes would often seem not to add up.
    minutes = {part: round(time, 1) for part, time in option["minutes_parts"].items()}
    parts = [f"{figure(minutes[key])} min {why}" for key, why in purposes.items() if minutes[key]]
    total = f"It takes {time_words(option['minutes'])} in all"
    return f"{total}{': ' if parts else ''}{', '.join(parts)}. The refinery's wait comes on top."


def raw_heading(option: RefineryOption) -> str:
    return f"{'On the way there,' if option['is_raw_first'] else 'Then'} sell the rest raw"


def wait_words(method: MethodLine) -> str:
    return ratio_words(method["wait"], method["rating_speed"], "speed")


def fee_words(method: MethodLine) -> str:
    return ratio_words(method["fee"], method["rating_cost"], "cost")


def typed_refinery(option: RefineryOption) -> str:
    """Return an option's refinery as a place field takes it. Several terminals share a name."""
    return f"{option['name'][:200]} (terminal:{option['refinery']})"


def typed_metal(option: RefineryOption) -> str:
    """Return an option's metal as a cargo field takes it."""
    return ", ".join(f"{each['name']}={each['scu']}" for each in option["refined"])


def refining_lines(plan: RefiningPlan) -> Iterator[str]:
    yield from (refining_terms(plan), timing_terms(plan), "", verdict(plan))
    if (options := plan["options"]) and options[0]["refined"]:
        yield from option_lines(options[0])
    if sale := plan["raw"]["sale"]:
        yield from itinerary_lines("Sell all of it raw:", sale)
    if options:
        yield from ("", "Refineries:")
        yield from indented_table(
            [
                "Refinery",
                Column("Value", align="right"),
                Column("Total time", align="right"),
                "Flight there",
                "Metal",
            ],
            [
                [
                    placed(each["name"], each["system"]),
                    value_words(each),
                    time_words(each["minutes"]),
                    flight_to(each),
                    metal_words(each),
                ]
                for each in options
            ],
        )
    if options and plan["methods"]:
        yield from ("", "Methods (waits and fees are relative, and are not counted above):")
        yield from indented_table(
            [
                "Method",
                "Code",
                Column("Yield", align="right"),
                Column("Wait", align="right"),
                Column("Fee", align="right"),
                Column("Value", align="right"),
            ],
            [
                [
                    each["name"] + " (chosen)" * each["is_chosen"],
                    each["code"] or "",
                    figure(each["yield"]),
                    wait_words(each),
                    fee_words(each),
                    money_words(each["value"]),
                ]
                for each in plan["methods"]
            ],
        )
    yield ""


def option_lines(option: RefineryOption) -> Iterator[str]:
    facts = [placed(option["name"], option["system"]), flight_to(option), option["method"]]
    yield from ("", " · ".join(filter(None, [*facts, "pads unknown" * (not option["pads"])])))
    rows = [
        [each["name"], f"{figure(each['scu'])} SCU", bonus_words(each), result_words(each)]
        for each in option["ores"]
    ]
    yield from indented_table(
        ["Ore", Column("In", align="right"), Column("Bonus", align="right"), "Result"], rows
    )
    if option["value"]:
        yield f"    {total_time_words(option)}"
    if option["raw_sale"]:
        yield from itinerary_lines(f"{raw_heading(option)}:", option["raw_sale"])
    if option["sale"]:
        yield from itinerary_lines("When the metal is ready:", option["sale"])

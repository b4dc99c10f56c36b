"""The rules that keep an offer out of a plan, each with a sentence that explains it."""

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache
from typing import NamedTuple, get_args
from uuid import UUID

from catalog.queries.atlas import LocationNode, atlas
from catalog.queries.offers import LeftOut, Offer, Side
from planner.hauling import Haul
from planner.stops import ship_rules

Test = Callable[[Offer], bool]

EVERY_TRADE = "Every profitable trade here"
LEFT_OUT_NOTES: dict[LeftOut, str] = {
    "not live": f"{EVERY_TRADE} needs a terminal that is not live.",
    "unlisted": f"{EVERY_TRADE} has an offer that UEX no longer lists.",
    "repriced": f"{EVERY_TRADE} has a price from before its good was repriced.",
    "suspect": f"{EVERY_TRADE} rests on a suspect price, far from the usual one.",
    "sold out": "Every profitable good here is out of stock.",
    "full": "Every buyer who pays more here has no room.",
    "stale": f"{EVERY_TRADE} has a price that is too old.",
}


class Restriction(NamedTuple):
    """One rule that an offer must pass to be used in a plan."""

    reason: str  # Describes an offer that fails it, after a count: "3 stale".
    note: str  # The answer's note if this rule leaves no trade.
    allows: Test
    is_scope: bool = False  # It sets the place or goods asked about, which notes call "here".


def restrictions_of(
    haul: Haul,
    offers: Iterable[Offer],
    illegal: Collection[UUID],
    left_of: Callable[[Offer], Offer],
) -> Iterator[Restriction]:
    """Yield the restrictions on these offers, with those that best explain an empty plan last.

    The very last is always the one for other members' claims and marks.
    """
    aboard, age = {each.good.id for each in haul.cargo}, haul.max_age

    def buys_cargo(offer: Offer) -> bool:
        return offer.side == "sell" and offer.good.id in aboard

    if not haul.may_buy:
        yield Restriction("for other goods", "No terminal is known to buy this cargo.", buys_cargo)
    if origin := haul.buy_in:
        note = f"Nothing on sale in {origin.name} sells for more elsewhere."
        yield Restriction("elsewhere", note, only_in(origin, "buy"), is_scope=True)
    if end := haul.sell_in:
        on_sale = f"on sale in {origin.name}" if origin else "on sale"
        note = f"Nothing {on_sale} sells for more in {end.name}."
        yield Restriction("elsewhere", note, only_in(end, "sell"), is_scope=True)
    if wanted := {each.id for each in haul.only_goods}:
        names = " or ".join(each.name for each in haul.only_goods)
        yield Restriction(
            "for other goods",
            f"There is no profitable trade in {names} here, though there is in other goods.",
            lambda o: o.good.id in wanted or buys_cargo(o),
            is_scope=True,
        )
    note = f"{EVERY_TRADE} needs a terminal that is in no known star system."
    yield Restriction("in no known star system", note, at_stops(lambda stop: stop.is_reachable))
    left_out: dict[LeftOut, set[Offer]] = {reason: set() for reason in get_args(LeftOut)}
    for offer in offers:
        # A member's mark can bring back an offer that UEX's own figures leave out.
        if (reason := offer.left_out(age)) and left_of(offer).left_out(age) == reason:
            left_out[reason].add(offer)
    for reason, found in left_out.items():
        if found:
            yield Restriction(reason, LEFT_OUT_NOTES[reason], none_of(found))
    if not haul.illegal:
        note = "Every profitable good here is illegal, and you have not allowed illegal goods."
        yield Restriction("illegal", note, lambda o: o.good.id not in illegal or buys_cargo(o))
    for rule in (*ship_rules(haul.vehicle), *haul.stops.rules):
        note = f"{EVERY_TRADE} has a stop that is {rule.reason}."
        yield Restriction(rule.short_reason, note, at_stops(rule.allows))
    if avoided := {each.id for each in haul.stops.avoid if each.kind == "commodity"}:
        note = "Every profitable good here is to be avoided."
        yield Restriction("avoided", note, lambda offer: offer.good.id not in avoided)
    if haul.known_demand:
        note = "No buyer who pays more here has known demand, and you asked for known demand only."
        yield Restriction(
            "of unreported room", note, lambda o: o.side == "buy" or left_of(o).is_scu_known
        )
    note = f"{EVERY_TRADE} is used up by other members' claims, or was seen sold out or full."
    yield Restriction("used up by other members", note, lambda offer: left_of(offer).scu != 0)


def none_of(offers: Collection[Offer]) -> Test:
    return lambda offer: offer not in offers


def at_stops(allows: Callable[[LocationNode], bool]) -> Test:
    once = cache(allows)
    return lambda offer: once(offer.terminal)


def only_in(location: LocationNode, side: Side) -> Test:
    terminals = atlas().terminals_in(location)
    return lambda offer: offer.side != side or offer.terminal in terminals

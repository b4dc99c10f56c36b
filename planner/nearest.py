"""The closest places with a pad, a facility or a commodity."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.db.models import Q, QuerySet

from catalog.models import Terminal
from catalog.queries.filters import Where
from catalog.queries.kinds import LOCATIONS
from catalog.queries.locations import PLACES, LocationNode, atlas
from catalog.queries.search import Hit
from planner import wording
from planner.answers import NearbyPlace, NearestPlan
from planner.charts import current_chart
from planner.market import age_in_days, read_offers
from planner.routes import (
    Spot,
    gigametres,
    place_of,
    spot_of,
    spots_of,
    way_between,
    why_unavoidable,
)
from planner.solver.routes import Way
from planner.solver.trades import Quote
from planner.solver.units import from_parts


def nearest(
    origin: LocationNode,
    where: Where,
    *,
    commodity: Hit | None = None,
    is_selling: bool = False,
    avoid: Sequence[LocationNode] = (),
    top: int,
) -> NearestPlan:
    """Places or, for a commodity, terminals. Those at an unknown distance come last."""
    chart, known = current_chart(), atlas()
    start, avoided = spot_of(chart, origin), frozenset(system.uex_id for system in avoid)
    offers: dict[int, Quote] = {}
    if commodity:
        offers = {o.terminal: o for o in read_offers(commodity.id)[is_selling] if o.scu != 0}
        terminals = where.narrow(Terminal.objects.browsable()).filter(uex_id__in=offers)
        spots = spots_of(chart, "terminal", terminals)
    else:
        spots = [spot for kind in PLACES for spot in spots_of(chart, kind, places(kind, where))]
    spots = [spot for spot in spots if spot.id in known.nodes]  # A sync may have just added one.

    def lineage(spot: Spot) -> set[UUID]:
        return {spot.id, *(each.id for each in known.ancestors(spot.id))}

    home = lineage(start)

    def remoteness(found: tuple[Spot, Way | None]) -> tuple[Any, ...]:
        spot, way = found
        gm = way.distance if way else None
        # Where distances cannot tell, what shares the moon, orbit or system is nearer.
        apart = -len(home & lineage(spot))
        return gm is None, gm or 0, not way, apart, spot.waypoint["name"], spot.id

    def described(spot: Spot, way: Way | None) -> NearbyPlace:
        offer = offers.get(spot.waypoint["uex_id"])
        return {
            **spot.waypoint,
            "distance_gm": gigametres(way.distance) if way else None,
            "jumps": sum(leg.kind.endswith("jump") for leg in way.legs) if way else None,
            "pads": known.nodes[place_of(known, spot)].pad_types,
            "price": from_parts(offer.price) if offer else None,
            "price_age_days": age_in_days([offer]) if offer else None,
        }

    ways = [(spot, way_between(chart, known, start, spot, avoided)) for spot in spots]
    found = sorted(((spot, way) for spot, way in ways if way or not avoid), key=remoteness)
    note = None
    if not spots:
        note = why_none(where, commodity, is_selling=is_selling, has_offers=bool(offers))
    elif not found:
        note = why_unavoidable([start], avoid)
    return {"from": start.waypoint, "places": [described(*f) for f in found[:top]], "note": note}


def places(kind: str, where: Where) -> QuerySet[Any]:
    """A facility counts if the place has it, or one of its terminals."""
    rows = Where(live=where.live, pad=where.pad).narrow(LOCATIONS[kind].objects.browsable())
    for facility in where.facilities:
        has_it = Q((facility, True))
        if hasattr(Terminal, facility):
            terminals = Terminal.objects.browsable().filter(has_it, location_type=kind)
            has_it |= Q(pk__in=terminals.values(kind))
        rows = rows.filter(has_it)
    return rows


def why_none(where: Where, commodity: Hit | None, *, is_selling: bool, has_offers: bool) -> str:
    needs = [wording.facility(flag) for flag in where.facilities]
    needs += [f"a pad of size {where.pad} or larger"] if where.pad else []
    having = f"is known to have {' and '.join(needs)}" if needs else "is known"
    if not commodity:
        return f"No live place {having}."
    deals = f"has room for {commodity.name}" if is_selling else f"has {commodity.name} in stock"
    return f"No live terminal that {deals} {having}." if has_offers else f"No terminal {deals}."

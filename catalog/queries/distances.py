"""Finding the orbits that lie nearest to another."""

from dataclasses import dataclass
from decimal import Decimal
from uuid import UUID

from django.db.models import Q

from catalog.models import Orbit, OrbitDistance


@dataclass(frozen=True)
class Neighbour:
    orbit: Orbit  # With its star system loaded.
    distance_gm: Decimal


def nearest_orbits(orbit_id: UUID, *, limit: int = 10) -> list[Neighbour]:
    """Return the nearest orbits, by the distance reported from this one or else to it."""
    rows = OrbitDistance.objects.browsable().filter(
        Q(orbit_origin=orbit_id) | Q(orbit_destination=orbit_id)
    )
    reports = rows.values_list("orbit_origin", "orbit_destination", "distance_gm")
    distances = {start: gm for start, end, gm in reports if end == orbit_id}
    distances |= {end: gm for start, end, gm in reports if start == orbit_id}
    distances.pop(orbit_id, None)
    nearest = sorted(distances, key=lambda pk: (distances[pk], pk))[:limit]
    orbits = Orbit.objects.select_related("star_system").in_bulk(nearest)
    return [Neighbour(orbits[pk], distances[pk]) for pk in nearest]

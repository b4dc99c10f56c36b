"""The chart of orbits, distances and jumps, from the database."""

from django.db.models import BigIntegerField, F
from django.db.models.functions import Cast

from catalog.models import JumpPoint, Orbit, OrbitDistance, StarSystem
from catalog.queries.cache import until_changed
from planner.solver.routes import StarMap
from planner.solver.units import PARTS

NO_SYSTEM = 1 << 32  # An orbit with no star system is one to itself, numbered from here.


def build_chart() -> StarMap:
    orbits = Orbit.objects.browsable().order_by("uex_id")
    reports = OrbitDistance.objects.browsable().values_list(
        "orbit_origin__uex_id",
        "orbit_destination__uex_id",
        Cast(F("distance_gm") * PARTS, BigIntegerField()),
    )
    jumps = JumpPoint.objects.browsable().filter(is_available_live=True).order_by("id")
    return StarMap(
        {
            orbit: system or NO_SYSTEM + orbit
            for orbit, system in orbits.values_list("uex_id", "star_system__uex_id")
        },
        {(start, end): gm for start, end, gm in reports if gm >= 0},
        jumps.values_list("entry_orbit__uex_id", "exit_orbit__uex_id", "is_synthetic"),
    )


current_chart = until_changed(build_chart, StarSystem, Orbit, OrbitDistance, JumpPoint)

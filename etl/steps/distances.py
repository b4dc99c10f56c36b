"""Distances between orbits, and those from terminals, which UEX does not give in bulk."""

from contextlib import nullcontext
from itertools import product

from django.db import connection

from catalog.models import KM_PER_GM, OrbitDistance, StarSystem, Terminal, TerminalDistance
from etl.engine.results import StepResult
from etl.engine.step import Step
from etl.engine.tables import bulk_loading
from etl.steps.cache_times import DAY, HALF_DAY
from etl.uex.source import Query

MANY_PAIRS = 500  # Each gives a row for every terminal in its orbit.
DERIVE_TERMINAL_DISTANCES = f"""
WITH reported AS (
    SELECT orbit_origin_id AS origin, orbit_destination_id AS destination, distance_gm
    FROM station_orbit_distances WHERE retired_at IS NULL
), best AS (
    SELECT DISTINCT ON (origin, destination) origin, destination, distance_gm
    FROM (
        SELECT id, id, 0, 1 FROM station_orbits
        UNION ALL SELECT origin, destination, distance_gm, 2 FROM reported
        UNION ALL SELECT destination, origin, distance_gm, 3 FROM reported
    ) AS candidate (origin, destination, distance_gm, preference)
    WHERE NOT EXISTS (SELECT FROM station_orbits WHERE id = origin AND retired_at IS NOT NULL)
      AND NOT EXISTS (SELECT FROM station_orbits WHERE id = destination AND retired_at IS NOT NULL)
    ORDER BY origin, destination, preference
), wanted AS (
    SELECT terminal.id AS terminal_id, destination AS orbit_id, distance_gm * {KM_PER_GM} AS km
    FROM station_terminals terminal JOIN best ON origin = terminal.orbit_id
    WHERE terminal.retired_at IS NULL
), differing AS (
    SELECT terminal_id, orbit_id, km, distance_km AS old_km
    FROM wanted FULL JOIN station_terminal_distances USING (terminal_id, orbit_id)
    WHERE km IS DISTINCT FROM distance_km
), created AS (
    INSERT INTO station_terminal_distances (terminal_id, orbit_id, distance_km)
    SELECT terminal_id, orbit_id, km FROM differing WHERE old_km IS NULL
), updated AS (
    UPDATE station_terminal_distances stored SET distance_km = km FROM differing
    WHERE (stored.terminal_id, stored.orbit_id) = (differing.terminal_id, differing.orbit_id)
      AND km <> old_km
), deleted AS (
    DELETE FROM station_terminal_distances stored USING differing
    WHERE (stored.terminal_id, stored.orbit_id) = (differing.terminal_id, differing.orbit_id)
      AND km IS NULL
)
SELECT (SELECT count(*) FROM wanted),
       count(*) FILTER (WHERE old_km IS NULL),
       count(*) FILTER (WHERE km <> old_km),
       count(*) FILTER (WHERE km IS NULL)
FROM differing
"""


def pairs_of_live_systems() -> list[Query]:
    live = StarSystem.objects.current().filter(is_available_live=True).order_by("uex_id")
    return [
        {"id_star_system_origin": origin, "id_star_system_destination": destination}
        for origin, destination in product(live.values_list("uex_id", flat=True), repeat=2)
    ]


def derive_terminal_distances(result: StepResult) -> None:
    is_first = not TerminalDistance.objects.exists() and OrbitDistance.objects.count() >= MANY_PAIRS
    with (
        bulk_loading(TerminalDistance) if is_first else nullcontext(),
        connection.cursor() as cursor,
    ):
        cursor.execute(DERIVE_TERMINAL_DISTANCES)
        rows, created, updated, deleted = cursor.fetchone()
    result.add(rows, created=created, updated=updated, retired=deleted)


STEPS = [
    Step(
        OrbitDistance,
        "orbits_distances",
        DAY,
        identity=("orbit_origin_id", "orbit_destination_id"),
        keys={"distance_gm": "distance"},
        queries=pairs_of_live_systems,
        needs=(StarSystem,),
    ),
    Step(
        TerminalDistance,
        None,
        HALF_DAY,
        needs=(Terminal, OrbitDistance),
        derive=derive_terminal_distances,
    ),
]

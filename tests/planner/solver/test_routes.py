"""Ways over plain values. An orbit's tens digit is its system."""

import random
from itertools import combinations, product

import pytest

from planner.solver.routes import StarMap, somewhere_in
from planner.solver.units import PARTS


def star_map_of(reports, *jumps):
    orbits = {orbit for ends in [*reports, *jumps] for orbit in ends}
    both_ways = [(*ends, False) for a, b in jumps for ends in ((a, b), (b, a))]
    in_parts = {ends: gm * PARTS for ends, gm in reports.items()}
    return StarMap({orbit: orbit // 10 for orbit in sorted(orbits)}, in_parts, both_ways)


def summary(way):
    stops = [way.legs[0].start, *(leg.end for leg in way.legs)]
    return stops, None if way.distance is None else way.distance / PARTS


def test_a_way_goes_leg_by_leg_through_jumps():
    star_map = star_map_of({(11, 10): 30, (20, 21): 5}, (10, 20))
    assert summary(star_map.way(11, 21)) == ([11, 10, 20, 21], 35)


def test_an_unknown_leg_makes_the_way_unknown():
    star_map = star_map_of({(11, 10): 30, (21, 22): 5}, (10, 20))
    assert summary(star_map.way(11, 22)) == ([11, 10, 20, 22], None)
    assert summary(star_map.way(*[somewhere_in(1)] * 2))[1] is None


def test_a_report_across_a_jump_gives_the_flight_beyond_it():
    star_map = star_map_of({(11, 10): 30, (12, 10): 7, (11, 21): 90, (11, 22): 80}, (10, 20))
    assert summary(star_map.way(12, 21)) == ([12, 10, 20, 21], 67)
    assert star_map.way(12, 21).legs[-1].kind == "derived_flight"
    assert summary(star_map.way(21, 22)) == ([21, 22], None)


def test_a_report_of_the_whole_way_settles_rounding():
    star_map = star_map_of({(11, 10): 30, (10, 21): 61, (11, 21): 90}, (10, 20))
    assert [leg.distance / PARTS for leg in star_map.way(11, 21).legs] == [30, 0, 60]


def test_a_report_that_may_cross_an_avoided_system_is_not_used():
    reports = {(11, 10): 5, (11, 12): 5, (20, 21): 5, (11, 31): 40}
    star_map = star_map_of(reports, (10, 20), (21, 30), (12, 32))
    assert summary(star_map.way(11, 31))[1] == 40
    assert summary(star_map.way(11, 31, frozenset({2}))) == ([11, 12, 32, 31], None)


def test_a_report_is_no_way_around_an_avoided_system():
    star_map = star_map_of(
        {(11, 10): 5, (20, 21): 5, (30, 31): 5, (11, 31): 15}, (10, 20), (21, 30)
    )
    assert star_map.way(11, 31, frozenset({2})) is None


def test_a_report_alone_links_two_systems():
    way = star_map_of({(11, 21): 40}).way(21, 11)
    assert (summary(way), way.legs[0].kind) == (([21, 11], 40), "unlisted")


def test_no_detour_is_taken_to_save_rounding():
    star_map = star_map_of({(10, 11): 26, (10, 12): 1, (12, 11): 24, (20, 21): 5}, (11, 20))
    assert summary(star_map.way(10, 11)) == ([10, 11], 26)
    assert summary(star_map.way(10, 21)) == ([10, 11, 20, 21], 31)


def test_a_flight_with_no_report_is_estimated_at_the_median():
    way = star_map_of({(10, 11): 10, (11, 12): 30, (12, 13): 95}).way(10, 12)
    assert (way.distance, way.estimate, len(way.legs)) == (None, 30 * PARTS, 1)


@pytest.mark.parametrize("seed", range(10))
def test_ways_between_systems_agree_with_trying_every_chain_of_jumps(seed):
    chance = random.Random(seed)
    systems = [range(10 * system, 10 * system + 4) for system in range(1, 5)]
    reports = {e: chance.randint(50, 99) for orbits in systems for e in combinations(orbits, 2)}
    jumps = [tuple(map(chance.choice, chance.sample(systems, 2))) for _ in range(5)]
    star_map = star_map_of(reports, *jumps)

    def flight(a, b):
        return reports.get((min(a, b), max(a, b)), 0)

    def lengths(at, end, closed):
        if at // 10 == end // 10:
            yield flight(at, end)
        for gate, beyond in [*jumps, *((b, a) for a, b in jumps)]:
            if gate // 10 == at // 10 != end // 10 and beyond // 10 not in closed:
                onward = lengths(beyond, end, closed | {at // 10})
                yield from (flight(at, gate) + rest for rest in onward)

    for a, b in product([orbit for orbits in systems[:3] for orbit in orbits], repeat=2):
        way = star_map.way(a, b, frozenset({4}))
        assert (way and way.distance / PARTS) == min(lengths(a, b, {4}), default=None)

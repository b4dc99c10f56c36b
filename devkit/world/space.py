"""One region's systems, places and terminals."""

import math
from itertools import permutations
from typing import Any

from devkit.world.inventor import LIVE, VERSION, Inventor, Record

TERMINALS = {
    "commodity": 160,
    "item": 380,
    "fuel": 90,
    "commodity_raw": 20,
    "refinery": 20,
    "vehicle_buy": 10,
    "vehicle_rent": 20,
}
PLACES = {  # How a terminal refers to each kind, and how many there are.
    "cities": ("city", 5),
    "space_stations": ("space_station", 53),
    "outposts": ("outpost", 117),
    "poi": ("poi", 5),
}
PADS = [None, None, "XS,S", "S,M", "S,M,L", "S,M,L,XL"]
Site = dict[str, Any]  # The records that something there refers to.


def invent_space(make: Inventor) -> list[Record]:
    """Add one region's systems, places and terminals, and return the terminals."""
    factions = [make.named("factions", 2) for _ in range(40)]
    for faction in factions[:12]:
        make.named("jurisdictions", 2, faction=faction)
    invent_lore(make)

    previous = make.world["jump_points"][-1:]
    systems = [make.named("star_systems", faction=faction, **LIVE) for faction in factions[:3]]
    sites = [site for system in systems for site in invent_orbits(make, system)]
    gateways = [site["orbit"] for site in sites if site["orbit"]["is_jump_point"]]
    if previous:
        join(make, make.world["orbits"][previous[0]["id_orbit_origin"] - 1], gateways[0])
    for entry, way_out in zip(gateways[1::2], gateways[2::2] + gateways[:1], strict=True):
        join(make, entry, way_out)
    invent_distances(make, list({site["orbit"]["id"]: site["orbit"] for site in sites}.values()))

    places = []
    for endpoint, (kind, count) in PLACES.items():
        for site in make.choices(sites, k=count):
            place = make.named(endpoint, 2, **site, **LIVE, pad_types=make.choice(PADS))
            places.append((place["name"], site | {kind: place}))
    return [
        make.named(
            "terminals",
            name=f"{make.name()} - {name}",
            nickname=name,
            type=kind,
            max_container_size=make.choice([0, 8, 16, 24, 32, 32, 32]),
            **site,
            **LIVE,
        )
        for kind, count in TERMINALS.items()
        for name, site in make.choices(places, k=count)
    ]


def invent_planet(make: Inventor, system: Record, moons: int, live: dict[str, int]) -> list[Site]:
    orbit = make.named("orbits", 2, star_system=system, is_planet=1, is_jump_point=0, **live)
    planet = make.named("planets", name=orbit["name"], star_system=system, **live)
    site = {"star_system": system, "orbit": orbit, "planet": planet}
    return [site, *(site | {"moon": make.named("moons", **site, **live)} for _ in range(moons))]


def invent_lore(make: Inventor) -> None:
    systems = [make.named("star_systems") for _ in range(93)]
    for number, system in enumerate(make.choices(systems, k=312)):
        invent_planet(make, system, int(number < 48), {})


def invent_orbits(make: Inventor, system: Record) -> list[Site]:
    sites = [site for _ in range(4) for site in invent_planet(make, system, 2, LIVE)]
    for number in range(10):
        flags = {"is_planet": 0, "is_jump_point": int(number < 2), "is_lagrange": int(number >= 2)}
        orbit = make.named("orbits", 2, star_system=system, **flags, **LIVE)
        sites.append({"star_system": system, "orbit": orbit})
    return sites


def ends(origin: Record, destination: Record) -> dict[str, Record]:
    found: dict[str, Record] = {}
    for end, orbit in {"origin": origin, "destination": destination}.items():
        system = {"id": orbit["id_star_system"], "name": orbit["star_system_name"]}
        found |= {f"orbit_{end}": orbit, f"star_system_{end}": system}
    return found


def join(make: Inventor, one: Record, other: Record) -> None:
    make.add("jump_points", **ends(one, other))
    make.add("jump_points", **ends(other, one))


def invent_distances(make: Inventor, orbits: list[Record]) -> None:
    points = [(orbit, (make.uniform(-40, 40), make.uniform(-40, 40))) for orbit in orbits]
    for (origin, start), (destination, end) in permutations(points, 2):
        jump = 60 * (origin["id_star_system"] != destination["id_star_system"])
        make.add(
            "orbits_distances",
            **ends(origin, destination),
            distance=str(math.ceil(math.dist(start, end)) + jump),
            star_system_name=origin["star_system_name"],
            game_version=VERSION,
        )

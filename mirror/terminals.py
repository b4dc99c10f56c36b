"""What the derived endpoints say of a terminal, and the distance between two."""

from django.utils.text import slugify

from etl.engine.memo import once
from etl.uex.envelope import to_json
from mirror.filters import Parameters, id_in, plain
from mirror.records import Record, newest_of_each, number, text
from mirror.snapshot import Snapshot

# The endpoint of each kind of parent. A terminal is at the first of the places that it names.
PLACES = {"space_station": "space_stations", "outpost": "outposts", "city": "cities", "poi": "poi"}
PARENTS = PLACES | {
    "star_system": "star_systems",
    "planet": "planets",
    "orbit": "orbits",
    "moon": "moons",
    "faction": "factions",
}
ENDS = ("origin", "destination")


def slug_of(record: Record) -> str:
    return text(record, "slug") or slugify(plain(text(record, "name")))


def place_of(snapshot: Snapshot, terminal: Record) -> Record:
    for kind, endpoint in PLACES.items():
        if uex_id := number(terminal, f"id_{kind}"):
            return snapshot.records(endpoint).with_id(uex_id)
    return {}


def terminal_keys(snapshot: Snapshot, uex_id: int) -> Record:
    """Return the terminal's names, and its parents' ids and names, as prices spell those keys."""
    return keys_by_terminal(snapshot).get(uex_id) or describe(snapshot, {})


@once
def keys_by_terminal(snapshot: Snapshot) -> dict[int, Record]:
    terminals = snapshot.records("terminals").all
    return {number(terminal, "id"): describe(snapshot, terminal) for terminal in terminals}


def describe(snapshot: Snapshot, terminal: Record) -> Record:
    keys: Record = {f"id_{kind}": number(terminal, f"id_{kind}") for kind in PARENTS}
    keys["id_orbit"] = keys["id_orbit"] or number(place_of(snapshot, terminal), "id_orbit")
    for kind, endpoint in PARENTS.items():
        name = terminal.get(f"{kind}_name")
        parent = {} if name else snapshot.records(endpoint).with_id(keys[f"id_{kind}"])
        keys[f"{kind}_name"] = name or parent.get("name")
    return keys | {
        "terminal_name": text(terminal, "name"),
        "terminal_code": text(terminal, "code"),
        "terminal_slug": slug_of(terminal),
        "terminal_mcs": number(terminal, "mcs"),
        "terminal_is_player_owned": number(terminal, "is_player_owned"),
    }


def distance_between(snapshot: Snapshot, origin: int, destination: int) -> float | None:
    """Return the gigametres between two orbits, as reported one way or else the other."""
    if origin and origin == destination:
        return 0
    reported = reported_distances(snapshot)
    return reported.get((origin, destination), reported.get((destination, origin)))


@once
def reported_distances(snapshot: Snapshot) -> dict[tuple[int, ...], float]:
    records = snapshot.records("orbits_distances").all
    newest = newest_of_each(records, "id_orbit_origin", "id_orbit_destination")
    distances = {pair: number(each, "distance") for pair, each in newest.items()}
    return {
        pair: gm for pair, gm in distances.items() if gm or text(newest[pair], "distance") == "0"
    }


def terminals_distances(snapshot: Snapshot, parameters: Parameters) -> bytes:
    """Return the distance between two terminals' orbits or, as UEX does, false if it is unknown."""
    answer, orbits = {}, []
    for end in ENDS:
        uex_id = id_in(parameters, f"id_terminal_{end}")
        terminal = snapshot.records("terminals").with_id(uex_id)
        keys = terminal_keys(snapshot, uex_id)
        orbits.append(keys["id_orbit"])
        answer[f"orbit_name_{end}"] = keys["orbit_name"]
        for key in ("name", "nickname", "code"):
            answer[f"terminal_{key}_{end}"] = text(terminal, key)
    distance = distance_between(snapshot, *orbits)
    return to_json(False if distance is None else answer | {"distance": str(distance)})

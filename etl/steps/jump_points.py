"""Jump points, with a synthetic way back for each that UEX lists in one direction only."""

import uuid

from catalog.models import JumpPoint, Orbit, StarSystem
from etl.engine import tables
from etl.engine.memo import once
from etl.engine.parse import Draft
from etl.engine.results import Code, StepResult, quoted
from etl.engine.step import Step
from etl.engine.tables import Lookup
from etl.engine.values import Values
from etl.steps.cache_times import DAY

SYNTHETIC_NAMESPACE = uuid.UUID("6ba7b810-9dad-11d1-80b4-00c04fd430c8")
SIZES = {"small": "S", "medium": "M", "large": "L", "extra-large": "XL", "xx-large": "XXL"}
SIZES |= {size.lower(): size for size in JumpPoint.Size.values}
ENDS = {"entry_orbit_id": "star_system_origin_id", "exit_orbit_id": "star_system_destination_id"}


def translate_size(row: Draft, lookup: Lookup) -> None:
    if size := row["size"]:
        row["size"] = SIZES.get(size.lower())
        if not row["size"]:
            row.warn(Code.BAD_VALUE, f"size {quoted(size)} is not a known size", "size")


def fill_in_from_systems(row: Draft, lookup: Lookup) -> None:
    for orbit, system in ENDS.items():
        if system not in row.sent:
            row[system] = lookup.rows(Orbit)[row[orbit]]["star_system_id"]
    row["name"] = row["name"] or name_of(row.values, lookup)
    if row.record.get("is_available_live") is None:
        live = live_systems(lookup)
        row["is_available_live"] = all(row[system] in live for system in ENDS.values())


@once
def live_systems(lookup: Lookup) -> set[str]:
    return {
        pk for (pk,) in tables.select(StarSystem.objects.filter(is_available_live=True), ["id"])
    }


def name_of(jump: Values, lookup: Lookup) -> str:
    ends = [
        lookup.rows(StarSystem).get(jump[system]) or lookup.rows(Orbit)[jump[orbit]]
        for orbit, system in ENDS.items()
    ]
    return " → ".join(end["name"][:125] for end in ends)


def twin_of(jump: Values, lookup: Lookup) -> Values:
    twin = jump | {
        "id": str(uuid.uuid5(SYNTHETIC_NAMESPACE, f"synthetic-jp-{jump['uex_id']}")),
        "uex_id": None,
        "is_synthetic": True,
        "source_uex_id": jump["uex_id"],
        "entry_orbit_id": jump["exit_orbit_id"],
        "exit_orbit_id": jump["entry_orbit_id"],
        "star_system_origin_id": jump["star_system_destination_id"],
        "star_system_destination_id": jump["star_system_origin_id"],
    }
    return twin | {"name": name_of(twin, lookup)}


def write_twins(result: StepResult) -> None:
    names = ["id", *(column.name for column in JUMP_POINTS.columns)]
    selected = tables.select(JumpPoint.objects.current(), names)
    jumps = [dict(zip(names, row, strict=True)) for row in selected]
    stored = {jump["id"]: jump for jump in jumps if jump["is_synthetic"]}
    real = [jump for jump in jumps if not jump["is_synthetic"]]
    listed = {(jump["entry_orbit_id"], jump["exit_orbit_id"]) for jump in real}
    lookup = Lookup()
    twins = [
        twin_of(jump, lookup)
        for jump in real
        if (jump["exit_orbit_id"], jump["entry_orbit_id"]) not in listed
    ]

    differing = [t | {"updated_at": result.updated_at} for t in twins if t != stored.get(t["id"])]
    created = [twin for twin in differing if twin["id"] not in stored]
    updated = [twin for twin in differing if twin["id"] in stored]
    tables.insert(JumpPoint, created)
    tables.update(JumpPoint, updated)
    # A twin is deleted, not retired: its UUID is the same whenever it comes back.
    gone = stored.keys() - {twin["id"] for twin in twins}
    JumpPoint.objects.filter(id__in=gone).delete()
    result.add(len(twins), created=len(created), updated=len(updated), retired=len(gone))


JUMP_POINTS = Step(
    JumpPoint,
    "jump_points",
    DAY,
    keys={
        "entry_orbit": "id_orbit_origin id_orbit_entry",
        "exit_orbit": "id_orbit_destination id_orbit_exit",
        "is_synthetic": "",
        "source_uex_id": "",
    },
    rules=(translate_size, fill_in_from_systems),
    derive=write_twins,
)
STEPS = [JUMP_POINTS]

"""What a ship can haul, and where it can stop."""

from catalog.models import PAD_SIZES, Vehicle


def why_no_haul(ship: Vehicle, *, is_hold_given: bool) -> str | None:
    """Return a sentence that says why the ship cannot haul boxes, or None if it can."""
    if ship.is_ground_vehicle:
        return f"The {ship} is a ground vehicle, so it cannot travel between terminals."
    if has_ore_hold(ship) and not is_hold_given:
        return (
            f"The {ship}'s {int(ship.scu):,} SCU are an ore hold, which takes no boxes. "
            "If it has room for some, give that as the hold in SCU as well."
        )
    return None


def has_ore_hold(ship: Vehicle) -> bool:
    return ship.is_mining and not ship.is_cargo


def pad_needed(ship: Vehicle) -> str | None:
    size = (ship.pad_type or "").upper()
    return size if size in PAD_SIZES else None

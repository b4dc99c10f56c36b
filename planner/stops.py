"""What a ship needs to know of a terminal."""

from typing import NamedTuple
from uuid import UUID

from django.db.models.functions import Coalesce

from catalog.models import PAD_SIZES, Terminal
from catalog.queries.locations import PLACES


class Stop(NamedTuple):
    name: str
    is_live: bool
    system_name: str | None
    system: int | None
    orbit: int | None
    place: UUID | None
    pads: list[str] | None
    has_own_dock: bool
    place_has_dock: bool | None

    @property
    def has_dock(self) -> bool:
        """UEX's flags on a terminal and on its place can disagree. Either will do."""
        return self.has_own_dock or bool(self.place_has_dock)

    def may_land(self, size: str) -> bool:
        """False only if its pads are known, and all too small."""
        too_small = PAD_SIZES[: PAD_SIZES.index(size)]
        return not self.pads or any(pad not in too_small for pad in self.pads)


def read_stops(terminals: set[int]) -> dict[int, Stop]:
    def of_place(column: str) -> Coalesce:
        return Coalesce(*(f"{kind}__{column}" for kind in PLACES))

    rows = Terminal.objects.filter(uex_id__in=terminals).values_list(
        "uex_id",
        "name",
        "is_available_live",
        "star_system__name",
        "star_system__uex_id",
        "orbit__uex_id",
        of_place("id"),
        of_place("pad_types"),
        "has_loading_dock",
        of_place("has_loading_dock"),
    )
    return {row[0]: Stop(*row[1:]) for row in rows}

"""The field for ore, and which ore a miner means by a metal's name."""

from collections.abc import Iterable
from typing import Any

from django.core.exceptions import ValidationError

from catalog.queries.commodities import families
from catalog.queries.kinds import Named, named
from catalog.queries.names import AmbiguousNameError
from planner.fields.cargo import CargoField, merged
from planner.hauling import Cargo, is_ore


def ores_of(metal: Named) -> list[Named]:
    """Return the ores that refine into a good. If UEX links none, they are found by name."""
    lineages = families().lineages
    if metal.id not in lineages or lineages[metal.id].commodity.is_raw:
        return []
    everything = (lineage.commodity for lineage in lineages.values())
    namesakes = [row for row in everything if row.name.startswith(f"{metal.name} (")]
    return [named(row) for row in lineages[metal.id].sources or namesakes if row.is_raw]


class OreField(CargoField):
    """This field takes cargo, and reads a name with several matches as the one that is mined."""

    def find(self, name: str) -> Any:
        try:
            return super().find(name)
        except AmbiguousNameError as error:
            mined = [each for each in error.found if is_ore(each) or ores_of(each)]
            if len(mined) != 1:
                raise
            return mined[0]


def as_ore(cargo: Iterable[Cargo]) -> tuple[tuple[Cargo, ...], str | None]:
    """Return the cargo with each metal's ore in its place, and a sentence that says so.

    It raises a ValidationError for a metal that has several ores.
    """
    by_good: dict[int, list[Cargo]] = {}
    changes = []
    for line in cargo:
        ores = ores_of(line.good)
        if len(ores) > 1:
            choices = " or ".join(ore.name for ore in ores)
            raise ValidationError(f"{line.good.name} is refined from {choices}. Say which it is.")
        good = ores[0] if ores else line.good
        changes += [f"{line.good.name} as {good.name}"] if ores else []
        by_good.setdefault(good.uex_id, []).append(line._replace(good=good))
    note = f"A metal's name means its ore here, so this reads {', '.join(changes)}."
    return tuple(map(merged, by_good.values())), note if changes else None

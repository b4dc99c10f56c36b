"""The specifications of items and ships, in one shape for browsing, comparing and their pages."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal
from uuid import UUID

from django.db.models import F, Model, QuerySet
from django.utils.text import capfirst, slugify

from catalog.models import (
    PAD_SIZES,
    Item,
    ItemAttribute,
    ItemPrice,
    Price,
    Vehicle,
    VehiclePurchasePrice,
    VehicleRentalPrice,
)
from catalog.queries.kinds import Named
from catalog.queries.offers import Side, cached_offers
from catalog.queries.ships import has_ore_hold, pad_needed
from catalog.queries.spec_values import Value, measured, read_value


@dataclass(frozen=True)
class Spec:
    """A specification is something that goods differ in, such as the size or the price."""

    key: str  # Its name in an address.
    label: str
    better: Literal["lower", "higher"] | None = None
    is_choice: bool = False  # It is filtered by choosing a value, even if its values are numbers.
    table: type[Model] | None = None  # What a reader must be allowed to view, besides the goods.

    @property
    def is_money(self) -> bool:
        return self.table is not None and issubclass(self.table, Price)

    @property
    def is_attribute(self) -> bool:
        return self.table is ItemAttribute


@dataclass(eq=False)
class Entry:
    """An entry is one good with its known values, by the key of their specification."""

    good: Named
    values: dict[str, Value] = field(default_factory=dict)
    is_concept: bool = False

    def add(self, spec: Spec, value: Value | None) -> None:
        if value:
            self.values[spec.key] = value


@dataclass(frozen=True)
class SpecSheet:
    """A sheet lists some goods, and the specifications that at least one of them has."""

    specs: list[Spec]
    entries: list[Entry]

    def values_of(self, spec: Spec) -> list[Value]:
        return [entry.values[spec.key] for entry in self.entries if spec.key in entry.values]

    def is_numeric(self, spec: Spec) -> bool:
        """Return whether most values are numbers, so that a stray "N/A" does not decide it."""
        values = self.values_of(spec)
        return 2 * sum(value.number is not None for value in values) > len(values)

    def limited_to(self, may_view: Callable[[type[Model]], bool]) -> "SpecSheet":
        """Return the sheet without the specifications whose tables a reader may not view."""
        return replace(self, specs=[s for s in self.specs if not s.table or may_view(s.table)])


MAKER = Spec("maker", "Maker", is_choice=True)
SIZE = Spec("size", "Size", is_choice=True)
COLOR = Spec("color", "Color", is_choice=True)
FITS = Spec("fits", "For the ship", is_choice=True)
ITEM_PRICE = Spec("price", "Price", "lower", table=ItemPrice)

ROLE = Spec("role", "Role", is_choice=True)
STATUS = Spec("status", "Status", is_choice=True)
HOLD = Spec("hold", "Hold", "higher")
BOXES = Spec("boxes", "Boxes (SCU)", is_choice=True)
PAD = Spec("pad", "Pad", is_choice=True)
CREW = Spec("crew", "Crew")
SHIP_PRICE = Spec("price", "Price", "lower", table=VehiclePurchasePrice)
RENT = Spec("rent", "Rent", "lower", table=VehicleRentalPrice)
LOADING = Spec("loading", "Loading", is_choice=True)
MEASURES = {
    Spec("length", "Length"): "m",
    Spec("width", "Width"): "m",
    Spec("height", "Height"): "m",
    Spec("mass", "Mass"): "kg",
}
ROLES = """cargo mining salvage refinery refuel repair medical passenger exploration racing
    military bomber interdiction stealth carrier construction science datarunner starter
    ground_vehicle addon""".split()  # noqa: SIM905


def item_sheet(rows: QuerySet[Item]) -> SpecSheet:
    """Return the sheet of these items. Attributes of the same name are one specification."""
    entries: dict[UUID, Entry] = {}
    sizes: dict[UUID, str | None] = {}
    columns = ("id", "uex_id", "name", "company__name", "size", "color", "vehicle__name")
    for pk, uex_id, name, maker, size, color, ship in rows.values_list(*columns):
        entry = entries[pk] = Entry(Named("item", pk, uex_id, name, True))
        sizes[pk] = size
        for spec, text in ((MAKER, maker), (COLOR, color), (FITS, ship)):
            entry.add(spec, Value(text) if text else None)
    attributes = add_attributes(entries, rows)
    for pk, size in sizes.items():
        if size:  # An item's own size is often wrong, so its attribute of that name comes first.
            entries[pk].values.setdefault(SIZE.key, read_value(size))
    add_prices(entries, "item", {"buy": ITEM_PRICE})
    return sheet_of([MAKER, SIZE, *attributes, COLOR, FITS, ITEM_PRICE], entries.values())


def add_attributes(entries: dict[UUID, Entry], items: QuerySet[Item]) -> list[Spec]:
    """Give the entries their attributes, and return the specifications of those.

    Where an attribute repeats, the latest value that is not empty counts.
    """
    rows = ItemAttribute.objects.current().filter(item__in=items).exclude(value=None)
    rows = rows.order_by(F("date_modified").desc(nulls_last=True), "-uex_id")
    columns = ("item", "name", "value", "unit", "is_lower_better", "uex_id")
    described = rows.annotate(is_lower_better=F("category_attribute__is_lower_better"))
    found = list(described.values_list(*columns, named=True))
    keys = {name: attribute_key(name) for name in {row.name for row in found}}
    # UEX often leaves out a unit that it gives for other items.
    units = {keys[row.name]: row.unit for row in found if row.unit}
    lower_is_better = {keys[row.name] for row in found if row.is_lower_better}
    for row in found:
        key = keys[row.name]
        if row.item in entries:  # Or a sync has only just added it.
            value = read_value(row.value, row.unit or units.get(key, ""))
            entries[row.item].values.setdefault(key, value)
    labels = {keys[row.name]: row.name for row in sorted(found, key=lambda row: row.uex_id)}
    return [
        Spec(key, label, "lower" if key in lower_is_better else None, table=ItemAttribute)
        for key, label in labels.items()
        if key != SIZE.key
    ]


def attribute_key(name: str) -> str:
    """Return an attribute's name in an address, which no other parameter can have."""
    slug = slugify(name, allow_unicode=True)
    return slug if slug == SIZE.key else f"its-{slug}"


def ship_sheet(rows: QuerySet[Vehicle]) -> SpecSheet:
    entries = {}
    for ship in rows.select_related("company"):
        good = Named("vehicle", ship.id, ship.uex_id, ship.name, True)
        entry = entries[ship.id] = Entry(good, is_concept=ship.is_concept)
        for spec, value in ship_values(ship):
            entry.add(spec, value)
    add_prices(entries, "vehicle", {"buy": SHIP_PRICE, "rent": RENT})
    specs = [MAKER, ROLE, STATUS, HOLD, BOXES, PAD, CREW, LOADING, *MEASURES, SHIP_PRICE, RENT]
    return sheet_of(specs, entries.values())


def ship_values(ship: Vehicle) -> Iterator[tuple[Spec, Value | None]]:
    roles = [capfirst(role.replace("_", " ")) for role in ROLES if getattr(ship, f"is_{role}")]
    sizes, hold = sorted(ship.container_sizes), measured(ship.scu, "SCU")
    yield MAKER, Value(ship.company.name) if ship.company else None
    yield ROLE, list_of(roles) if roles else None
    yield STATUS, Value("Concept" if ship.is_concept else "In the game")
    yield HOLD, hold._replace(caution="ore") if hold and ship.scu and has_ore_hold(ship) else hold
    yield BOXES, list_of(list(map(str, sizes)))._replace(number=sizes[-1]) if sizes else None
    yield PAD, Value(pad, PAD_SIZES.index(pad)) if (pad := pad_needed(ship)) else None
    yield CREW, crew_of(ship)
    yield LOADING, Value("Needs a loading dock") if ship.is_loading_dock else None
    for spec, unit in MEASURES.items():
        yield spec, measured(getattr(ship, spec.key), unit)


def list_of(parts: Sequence[str]) -> Value:
    return Value(", ".join(parts), parts=tuple(parts))


def crew_of(ship: Vehicle) -> Value | None:
    """Return the crew, such as "1 to 3". Its number is the fewest who can fly the ship."""
    counts = sorted({int(count) for count in re.findall(r"\d+", ship.crew or "")})
    return Value(" to ".join(map(str, counts)), counts[0]) if counts else None


def add_prices(entries: dict[UUID, Entry], kind: str, specs: dict[Side, Spec]) -> None:
    """Give each entry its lowest price that plans use or, failing that, its lowest stale one."""
    offers = cached_offers(kind).of(list(entries))
    usable = (o for o in offers if o.side in specs and o.left_out() in (None, "stale"))
    for offer in sorted(usable, key=lambda offer: (bool(offer.left_out()), offer.price)):
        values, key = entries[offer.good.id].values, specs[offer.side].key
        if key not in values and (price := measured(offer.price)):
            values[key] = price._replace(unit="aUEC", caution=offer.left_out() or "")


def sheet_of(specs: list[Spec], entries: Iterable[Entry]) -> SpecSheet:
    by_name = sorted(entries, key=lambda entry: (entry.good.name.casefold(), entry.good.uex_id))
    known = {key for entry in by_name for key in entry.values}
    return SpecSheet([spec for spec in specs if spec.key in known], by_name)

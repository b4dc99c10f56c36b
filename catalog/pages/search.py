"""The table of what a search finds, in the admin and on the members' site."""

from uuid import UUID

from catalog.models import Item, Vehicle
from catalog.pages.links import Links
from catalog.queries.kinds import KINDS, Named
from catalog.queries.names import whereabouts
from toolkit.pages.display import badge, joined
from toolkit.pages.widgets import Table


def matches_table(typed: str, found: list[Named], links: Links) -> Table:
    """Return the rows that a search found, each with what it is and, for a place, where."""
    badges = badges_of(found)
    rows = [[joined([links.to(row), badges[row.id]]), whereabouts(row)] for row in found]
    columns = ["Name", "Where"] if any(where for _, where in rows) else ["Name"]
    nothing = typed and f"Nothing is called anything like “{typed}”."
    return Table("Best matches", columns, [row[: len(columns)] for row in rows], empty=nothing)


def badges_of(found: list[Named]) -> dict[UUID, str]:
    """Return what each row is: its kind, an item's category, or that a ship is a concept."""
    badges: dict[UUID, str] = {row.id: badge(KINDS[row.kind]._meta.verbose_name) for row in found}
    item_ids, ship_ids = ([r.id for r in found if r.kind == kind] for kind in ("item", "vehicle"))
    items = Item.objects.filter(pk__in=item_ids).exclude(category=None)
    badges |= {pk: badge(name) for pk, name in items.values_list("pk", "category__name")}
    concepts = Vehicle.objects.filter(pk__in=ship_ids, is_concept=True).values_list("pk", flat=True)
    return badges | dict.fromkeys(concepts, badge("concept vehicle", "warn"))

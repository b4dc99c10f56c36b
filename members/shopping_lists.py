"""The shopping list that each member keeps."""

from collections.abc import Iterable, Sequence

from django.contrib.auth.models import User
from django.db import transaction

from catalog.models import Entity
from catalog.queries.kinds import GOODS, named
from members.models import Preferences
from planner.fields.shopping_list import ListLine, merged


def list_of(user: User) -> list[ListLine]:
    """Return the member's list, without the goods that have left the catalog."""
    kept = Preferences.objects.filter(owner=user).values_list("shopping_list", flat=True).first()
    kept, rows = kept or [], dict[str, Entity]()
    for kind in {kind for kind, _, _ in kept}:
        found = GOODS[kind].objects.browsable().filter(pk__in=[pk for _, pk, _ in kept])
        rows |= {str(row.pk): row for row in found}
    return [ListLine(named(rows[pk]), quantity) for _, pk, quantity in kept if pk in rows]


def keep(user: User, lines: Iterable[ListLine]) -> None:
    stored = [[good.kind, str(good.id), quantity] for good, quantity in lines]
    Preferences.objects.update_or_create(owner=user, defaults={"shopping_list": stored})


def keep_if_edited(user: User, lines: Sequence[ListLine]) -> None:
    """Keep these lines if they have at least half of the member's goods.

    Any other list may be one that was shared, and planning it must not cost them their own.
    """
    own = {line.good.id for line in list_of(user)}
    if 2 * len(own.intersection(line.good.id for line in lines)) >= len(own):
        keep(user, lines)


@transaction.atomic
def add(user: User, lines: Iterable[ListLine]) -> tuple[ListLine, ...]:
    """Add to the member's list and return it. Past the limits, raise a ValidationError."""
    Preferences.objects.select_for_update().get_or_create(owner=user)  # Two tabs take turns.
    longer = merged([*list_of(user), *lines])
    keep(user, longer)
    return longer

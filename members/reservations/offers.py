"""The offers that claims, trades and marks are about, and the columns that refer to one."""

from collections.abc import Collection, Iterable
from datetime import datetime
from typing import TypeVar

from django.db.models import Model, QuerySet

from catalog.models import Commodity
from catalog.queries.atlas import LocationNode, atlas
from catalog.queries.offers import Offer, cached_offers
from planner.reservations import OfferKey, key_of

Row = TypeVar("Row", bound=Model)
KEY_COLUMNS = ("terminal__uex_id", "commodity__uex_id", "side")


class NoSuchOfferError(Exception):
    """A request names an offer that the catalog lacks."""


def offers_of(keys: Iterable[OfferKey]) -> dict[OfferKey, Offer]:
    """Return the offers with these keys, leaving out those that the catalog lacks."""
    wanted = set(keys)
    commodities = {key.commodity for key in wanted}
    ids = list(Commodity.objects.filter(uex_id__in=commodities).values_list("id", flat=True))
    offers = cached_offers("commodity").of(ids) if ids else []
    found = (o for o in offers if (o.terminal.uex_id, o.good.uex_id, o.side) in wanted)
    return {key: offer for offer in found if (key := key_of(offer))}


def offers_for(keys: Collection[OfferKey]) -> dict[OfferKey, Offer]:
    offers = offers_of(keys)
    for key in keys:
        if key not in offers:
            raise NoSuchOfferError(
                f"There is no offer to {key.side} commodity {key.commodity} "
                f"at terminal {key.terminal}."
            )
    return offers


def terminals_for(uex_ids: Collection[int]) -> list[LocationNode]:
    known = atlas().by_kind["terminal"]
    if missing := [each for each in uex_ids if each not in known]:
        raise NoSuchOfferError(f"There is no terminal {missing[0]}.")
    return [known[each] for each in uex_ids]


def columns_for(offer: Offer) -> dict[str, object]:
    """Return the columns by which a row refers to an offer."""
    return {"terminal_id": offer.terminal.id, "commodity_id": offer.good.id, "side": offer.side}


def with_names(rows: QuerySet[Row], *references: str) -> QuerySet[Row]:
    """Return the rows joined to these catalog rows, reading only the columns that name them."""
    own = [field.name for field in rows.model._meta.fields]
    names = [
        f"{to}__{name}" for to in references for name in ("uex_id", "name", "is_available_live")
    ]
    return rows.select_related(*references).only(*own, *names)


def known_at(offer: Offer, now: datetime) -> datetime:
    """Return the time after which a report outdates what a member learns now.

    A report that was made before the member looked says less, even if it is synced later.
    """
    return max(now, offer.reported_at or now)


def is_later_than_report(offer: Offer | None, known_at: datetime) -> bool:
    """Return whether what a member knew at this time is later than UEX's report of the offer."""
    return offer is not None and (offer.reported_at or known_at) <= known_at

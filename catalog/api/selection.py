"""Picking the offers that a list's filters ask for."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import islice
from typing import Any

from catalog.api.filters import WHERE_FILTERS, Filter, where_in
from catalog.api.lookup import find_among
from catalog.models import Item, ItemPrice
from catalog.queries.atlas import atlas
from catalog.queries.kinds import GOODS, LOCATIONS
from catalog.queries.offers import SIDES, Offer, OfferCache, cached_offers
from toolkit.api.parameters import Key, one_of, repeated, several

# The filters of any list whose rows are offers, as a `Selection` applies them.
OFFER_FILTERS = {
    "good": Filter(repeated(Key), "Of this good: a UUID or a name. Repeat it for several."),
    "place": Filter(Key, "Within this system, planet, moon, place or terminal: a UUID or a name."),
    "side": Filter(several(one_of(SIDES)), "What the player does."),
    **WHERE_FILTERS,
}
OFFER_KEY: dict[str, type] = {"kind": str, "good": int, "terminal": int, "side": str}
FIRST_BATCH, LATER_BATCH = 100, 2500  # Items that are read at once. The first fills a page.


def offer_key(offer: Offer) -> list[Any]:
    return [offer.good.kind, offer.good.uex_id, offer.terminal.uex_id, offer.side]


class Selection:
    """A selection holds what the OFFER_FILTERS ask for, among some kinds of good."""

    def __init__(self, parameters: Any, kinds: list[str]) -> None:
        tables, keys = [GOODS[kind] for kind in kinds], dict.fromkeys(parameters.good or ())
        found = (find_among(tables, " or ".join(kinds), key, "good") for key in keys)
        self.goods = {good.id: good for good in sorted(found, key=lambda good: good.uex_id)}
        self.kinds, self.sides = kinds, parameters.side or SIDES
        known, where = atlas(), where_in(parameters)
        terminals = set(known.by_kind["terminal"].values())
        if parameters.place:
            place = find_among(list(LOCATIONS.values()), "place", parameters.place, "place")
            node = known.nodes.get(place.id)
            terminals = known.terminals_in(node) if node else set()
        self.terminals = {each.uex_id for each in terminals if where.admits(each)}
        self.is_everywhere = len(self.terminals) == len(known.by_kind["terminal"])

    def admits(self, offer: Offer) -> bool:
        return (
            offer.terminal.uex_id in self.terminals
            and offer.side in self.sides
            and (not self.goods or offer.good.id in self.goods)
        )

    def offers_after(self, key: list[Any]) -> Iterator[Offer]:
        """Yield the selected offers that follow this key, in the order of `offer_key`."""
        for kind in (kind for kind in self.kinds if [kind] >= key[:1]):
            for offers in self._batches(kind, first_good=key[1] if [kind] == key[:1] else 0):
                rest = islice(offers, bisect_right(offers, key, key=offer_key), None)
                yield from filter(self.admits, rest)

    def _batches(self, kind: str, first_good: int) -> Iterator[list[Offer]]:
        if self.goods:
            yield cached_offers(kind).of(
                [pk for pk, good in self.goods.items() if good.kind == kind]
            )
        elif kind != "item":
            yield cached_offers(kind).everything
        else:
            # Items have nine in ten of all offers, which the shared cache would keep in memory.
            items = Item.objects.filter(uex_id__gte=first_good).order_by("uex_id")
            if not self.is_everywhere:
                here = ItemPrice.objects.filter(terminal__uex_id__in=self.terminals)
                items = items.filter(pk__in=here.values("item"))
            rest, size = items, FIRST_BATCH
            while batch := dict(rest.values_list("uex_id", "pk")[:size]):
                yield OfferCache(kind, atlas()).of(list(batch.values()))
                rest, size = items.filter(uex_id__gt=max(batch)), LATER_BATCH

"""Finding an item by more than its name: with its kind, as in "atlas quantum drive", or plural."""

import re
from collections.abc import Callable, Iterator

from catalog.models import Item
from catalog.queries.categories import Categories, ItemCategory, item_categories
from catalog.queries.kinds import Named
from toolkit.matching import CODE, GUESS, LONGEST_QUERY, WORDS, Match, singular, squeezed

Finder = Callable[[str], list[Match[Named]]]

MOST_WORDS_OF_A_KIND = 4  # As in "size 1 quantum drive".
KIND_SLANG = {
    "jumpdrive": "jump module",
    "pp": "power plant",
    "qd": "quantum drive",
    "qtdrive": "quantum drive",
    "shipgun": "gun",
    "shipweapon": "vehicle weapon",
}
# "1 quantum drive" does not name the XL-1, and "atlas, quantum" is a list of two goods.
NOT_A_NAME = re.compile(r"x?[\d.]+ ?[xk]?|an?|.*[,&+].*|.* (?:and|plus)", re.IGNORECASE)


def reworded_matches(typed: str, find: Finder) -> list[Match[Named]]:
    """Return the items that the text names in the plural, or with their kind beside the name."""
    if len(typed) > LONGEST_QUERY or NOT_A_NAME.fullmatch(typed):
        return []
    known = item_categories()
    if categories_meant(typed, known):  # "size 1 cooler" names no item.
        return []
    in_singular = find(singular(typed)) if singular(typed) != typed.lower() else []
    if matches := [match for match in in_singular if match.score >= WORDS]:
        return matches
    guesses = []
    for name, kind in names_and_kinds(typed.split()):
        if not NOT_A_NAME.fullmatch(name) and (categories := categories_meant(kind, known)):
            found = find(name)
            if matches := within(categories, found):
                return matches
            guesses += [Match(each.thing, GUESS) for each in found if each.score >= CODE]
    return guesses


def names_and_kinds(words: list[str]) -> Iterator[tuple[str, str]]:
    """Yield each way to take the last or the first words as a kind, the longest kind first."""
    for count in range(min(len(words) - 1, MOST_WORDS_OF_A_KIND), 0, -1):
        yield " ".join(words[:-count]), " ".join(words[-count:])
        yield " ".join(words[count:]), " ".join(words[:count])


def categories_meant(kind: str, known: Categories) -> list[ItemCategory]:
    kind = singular(kind)
    return known.matching(KIND_SLANG.get(squeezed(kind), kind))[0]


def within(categories: list[ItemCategory], matches: list[Match[Named]]) -> list[Match[Named]]:
    """Return the matches whose items are in one of the categories."""
    items = Item.objects.filter(
        id__in=[match.thing.id for match in matches],
        category__uex_id__in=[each.uex_id for each in categories],
    )
    ids = set(items.values_list("id", flat=True))
    return [match for match in matches if match.thing.id in ids]

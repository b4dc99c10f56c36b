"""The field for a shopping list: goods, and how many of each."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple
from uuid import UUID

from django import forms
from django.core.exceptions import ValidationError

from catalog.queries.kinds import Named
from catalog.queries.names import spellings_of
from planner.fields.amounts import AmountField
from planner.fields.list_reader import BULLET, NOUN, TABLES, TIMES, Reader, tidied
from planner.fields.names import NamesField, Suggestion, name_error

MOST_GOODS, MOST_OF_ONE = 30, 100_000
BEFORE_LAST_NAME = re.compile(rf"(?:.*[\n;,] ?)?(?:\d+ ?{TIMES}? )?", re.DOTALL)


class ListLine(NamedTuple):
    good: Named
    quantity: int  # In SCU for a commodity.

    @property
    def name(self) -> str:
        """Return the line as it is shown, such as "20 SCU Gold"."""
        return quantity_of(self.good.kind, self.quantity, self.good.name)


def quantity_of(kind: str, quantity: int, name: str) -> str:
    return f"{quantity:,} SCU {name}" if kind == "commodity" else f"{quantity:,}\u00d7 {name}"


def merged(lines: Sequence[ListLine]) -> tuple[ListLine, ...]:
    """Return one line for each good, or raise a ValidationError if the list is past its limits."""
    goods, quantities = {line.good.id: line.good for line in lines}, Counter[UUID]()
    for good, quantity in lines:
        quantities[good.id] += quantity
    if not 1 <= len(goods) <= MOST_GOODS:
        raise ValidationError(f"A list takes from 1 to {MOST_GOODS} goods, not {len(goods)}.")
    if max(quantities.values()) > MOST_OF_ONE:
        raise ValidationError(f"A list takes at most {MOST_OF_ONE:,} of one good.")
    return tuple(ListLine(good, quantities[key]) for key, good in goods.items())


def as_typed(lines: Iterable[ListLine]) -> str:
    """Return text that reads as exactly these lines."""
    quantities = dict(lines)
    rows = []
    for good, spelling in spellings_of(list(quantities), TABLES).items():
        is_plain = not re.search("[=;]", spelling) and not BULLET.match(spelling)
        rows.append(f"{spelling if is_plain else good.reference}={quantities[good]}")
    return "\n".join(rows)


class ShoppingListField(NamesField):
    """This field takes goods such as "Gold=20, 2x Kelp Noodles", and gives a ListLine for each."""

    longest = 3_000

    def __init__(self, **options: Any) -> None:
        super().__init__(TABLES, NOUN, widget=forms.Textarea({"rows": 6}), **options)
        self.count = AmountField(least=1, most=MOST_OF_ONE)

    def clean(self, value: Any) -> tuple[ListLine, ...]:
        return self.read(self.tidy(forms.CharField.clean(self, value)))  # Even if it is blank.

    def tidy(self, text: str) -> str:
        return tidied(text)

    def read(self, typed: str) -> tuple[ListLine, ...]:
        lines, faults = [], []
        for match, (good, _), _ in Reader(typed).lines():
            try:
                if isinstance(good, ValueError):
                    raise name_error(good, match.span("name"))
                lines.append(ListLine(good, self.quantity_in(match)))
            except ValidationError as error:
                faults.append(error)
        if faults:
            raise ValidationError(faults)
        return merged(lines)

    def quantity_in(self, match: re.Match[str]) -> int:
        try:
            quantity = self.count.read(match.groupdict().get("count", "1"))
        except ValidationError as error:
            raise ValidationError(f"In “{match[0]}”: {error.messages[0]}") from None
        if quantity % 1:
            raise ValidationError(f"In “{match[0]}”: Shops sell only whole numbers.")
        return int(quantity)

    def suggestions(self, typed: str) -> list[Suggestion]:
        """Complete the name that is being typed, and keep all that is before it."""
        before = BEFORE_LAST_NAME.match(typed[: self.longest])
        start = before.end() if before else 0
        found = [] if "=" in typed[start:] else super().suggestions(typed[start:])
        return [each._replace(value=typed[:start] + each.value) for each in found]

"""The field for cargo: goods, how much of each, and what was paid for them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import cache
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError

from catalog.models import Commodity
from catalog.queries.kinds import Named
from planner.fields.amounts import MULTIPLES, AmountField
from planner.fields.names import NamesField, Span, Suggestion, name_error
from planner.hauling import Cargo
from toolkit.matching import squeezed

MOST_GOODS = 20
# These bound the work of trying every way to divide the text into lines.
MOST_NUMBERS, MOST_NUMBERS_IN_A_LINE, MOST_WORDS_IN_A_LINE = 100, 8, 20
HIGHEST_PRICE = 10**9
CSCU = Decimal("0.01")  # Ore is counted in hundredths of an SCU.
CURRENCIES = ("auec", "uec", "credits", "cr")

MULTIPLE = rf"(?: ?(?:{'|'.join(MULTIPLES)}))?"
NUMBER = rf"-?\.?\d+(?:[,.'\u2019_]\d+)*\.?{MULTIPLE}"
SPACED_NUMBER = rf"(?:\d{{1,3}}(?: \d{{3}})+(?:[,.]\d+)?|{NUMBER})"  # Only after "=" or "@".
UNIT = r"(?: ?(?P<unit>c?scus?))?"
JOINER = r"(?:and|plus|&|\+) "
BULLET = r"(?:[-*\u2022\u2013]|\d{1,2}[.)]) "  # A pasted list has lost its line breaks by now.
NOT_A_KEYWORD = r"(?!(?:and|at|each|for|of|per|plus|total|x|c?scus?)\b)"
# A name starts with a word, and a number may be part of it, as in "Ship Ammunition - Size 3".
GOOD = rf"(?P<good>{NOT_A_KEYWORD}(?=\S*[^\W\d_])[^=@,]+?)(?<![-*\u2022\u2013&+])"
PRICE = (
    rf"(?:(?P<marker> ?@ ?| (?:bought |paid )?(?:at|for) )(?P<price>{SPACED_NUMBER})"
    rf"(?: ?(?:{'|'.join(CURRENCIES)}))?"
    r"(?:(?P<each> each| ea|(?: per | an? | ?/ ?)(?:scu|unit))|(?P<total> (?:in )?total))?)?"
)
LINE_FORMS = [
    re.compile(rf"(?:{JOINER}|{BULLET})?{form}{PRICE}", re.IGNORECASE)
    for form in (
        rf"{GOOD} ?= ?(?P<scu>{SPACED_NUMBER}){UNIT}",  # Gold=20
        rf"{GOOD}(?:: ?| - | [x\u00d7] ?| )(?P<scu>{NUMBER}){UNIT}",  # gold 20, gold x20
        rf"(?P<scu>{NUMBER}){UNIT}(?: ?[x\u00d7]| of)? {GOOD}",  # 20 gold, 20 SCU of gold
    )
]

# A comma between digits may be part of a number, so only the other commas surely end a line.
CLAUSE = re.compile(r"(?:[^,;]|(?<=\d),(?=\d))+")
WORD = re.compile(r"[^ ,]+")
DIGITS = re.compile(r"\d+")
BEFORE_LAST_NAME = re.compile(rf".*(?:[,;] ?|\d\w* )(?:c?scu )?(?:of |{JOINER})?", re.IGNORECASE)


class Reading(NamedTuple):
    """One way to divide text into lines of cargo."""

    lines: tuple[re.Match[str], ...] = ()
    unknown_words: int = 0  # In the names that are no commodity's.


class CargoField(NamesField):
    """This field takes cargo such as "Gold=20@5,800, Iron=8" or "120 RMC and 300 CMAT".

    It gives a Cargo for each good.
    """

    longest = 1_000

    def __init__(self, *, most: int, **options: Any) -> None:
        super().__init__([Commodity], "commodity", hint="Such as Gold=20, Iron=8", **options)
        self.scu = AmountField(least=CSCU, most=most)
        self.cscu = AmountField(least=1, most=most * 100)
        self.price = AmountField(most=HIGHEST_PRICE)

    def read(self, typed: str) -> tuple[Cargo, ...]:
        if len(DIGITS.findall(typed)) > MOST_NUMBERS:
            raise ValidationError(f"This has over {MOST_NUMBERS} numbers, which is too many.")
        good_named = cache(self.good_or_error)
        by_good, faults = defaultdict(list), []
        for span in clauses_in(typed):
            try:
                parts = divide_into_lines(typed, span, good_named)
            except ValidationError as error:
                faults.append(error)
                continue
            for part in parts:
                try:
                    line = self.line_from(part, good_named(part["good"]))
                    by_good[line.good.id].append(line)
                except ValidationError as error:
                    faults.append(error)
        if faults:
            raise ValidationError(faults)
        if not 1 <= len(by_good) <= MOST_GOODS:
            raise ValidationError(f"Give from 1 to {MOST_GOODS} goods.")
        return tuple(map(merged, by_good.values()))

    def good_or_error(self, name: str) -> Named | ValueError:
        try:
            good: Named = self.find(name)
        except ValueError as error:
            return error
        return good

    def line_from(self, part: re.Match[str], good: Named | ValueError) -> Cargo:
        if isinstance(good, ValueError):
            _, *joined = re.split(f" {JOINER}", part["good"], flags=re.IGNORECASE)
            if joined:  # As in "120 RMC and CMAT".
                raise no_quantity(joined[-1])
            raise name_error(good, part.span("good"))
        if "=" not in part[0] and squeezed(part[0]) == squeezed(good.name):
            raise no_quantity(part[0])
        try:
            scu = self.scu_in(part)
            return Cargo(good, scu, paid=self.paid_in(part, scu))
        except ValidationError as error:
            raise ValidationError(f"In “{part[0]}”: {error.messages[0]}") from None

    def scu_in(self, part: re.Match[str]) -> Decimal:
        is_cscu = (part["unit"] or "").lower().startswith("c")
        scu = self.cscu.read(part["scu"]) * CSCU if is_cscu else self.scu.read(part["scu"])
        if scu % CSCU:
            raise ValidationError("The smallest step is 0.01 SCU, which is 1 cSCU.")
        return scu

    def paid_in(self, part: re.Match[str], scu: Decimal) -> Decimal | None:
        """Return what was paid for each SCU, if the line says."""
        if not (price := part["price"]):
            return None
        if part["total"]:
            return self.price.read(price) / scu
        if "for" in part["marker"].lower() and not part["each"]:
            raise ValidationError(
                f"The price could be for each SCU or for all. Write “{price} each” or "
                f"“{price} total”."
            )
        return self.price.read(price)

    def suggestions(self, typed: str) -> list[Suggestion]:
        """Complete the name that is being typed, and keep the lines before it."""
        before = BEFORE_LAST_NAME.match(typed[: self.longest])
        for start in dict.fromkeys([0, before.end() if before else 0]):
            name = typed[start:]
            if re.fullmatch(GOOD, name, re.IGNORECASE) and (found := super().suggestions(name)):
                is_quantity_first = re.split("[,;] ", typed[:start])[-1].lstrip()[:1].isdigit()
                ending = "" if is_quantity_first else "="
                return [each._replace(value=typed[:start] + each.value + ending) for each in found]
        return []


def clauses_in(typed: str) -> Iterator[Span]:
    """Yield where each stretch of text between commas or semicolons starts and ends."""
    for clause in CLAUSE.finditer(typed):
        if words := list(WORD.finditer(typed, *clause.span())):
            yield words[0].start(), words[-1].end()


def divide_into_lines(
    typed: str, clause: Span, good_named: Callable[[str], Named | ValueError]
) -> tuple[re.Match[str], ...]:
    """Return the lines of a clause, divided so that as many names as possible are known.

    Only the names can tell "gold 20 iron 30", which is two lines, from "ammo size 3 20".
    """
    words = list(WORD.finditer(typed, *clause))
    # The two best readings from each word to the end. The second shows whether there is a tie.
    best: dict[int, list[Reading]] = {len(words): [Reading()]}
    for first in reversed(range(len(words))):
        readings = []
        for after in filter(best.get, range(first + 1, first + MOST_WORDS_IN_A_LINE + 1)):
            for line in lines_at(typed, words[first].start(), words[after - 1].end()):
                is_unknown = isinstance(good_named(line["good"]), ValueError)
                unknown = len(line["good"].split()) if is_unknown else 0
                readings += [
                    Reading((line, *rest.lines), unknown + rest.unknown_words)
                    for rest in best[after]
                ]
        best[first] = sorted(readings, key=lambda r: (r.unknown_words, -len(r.lines)))[:2]

    text = typed[slice(*clause)]
    if not best[0]:
        raise no_quantity(text)
    if len(best[0]) > 1 and not best[0][1].unknown_words:
        one, other = ("; ".join(f"{m['good']}={m['scu']}" for m in r.lines) for r in best[0])
        raise ValidationError(f"“{text}” could be “{one}” or “{other}”. Write the one you mean.")
    return best[0][0].lines


def lines_at(typed: str, start: int, end: int) -> list[re.Match[str]]:
    """Return each way in which exactly this stretch of the text is one line of cargo."""
    if len(DIGITS.findall(typed, start, end)) > MOST_NUMBERS_IN_A_LINE:
        return []
    return [line for form in LINE_FORMS if (line := form.fullmatch(typed, start, end))]


def no_quantity(text: str) -> ValidationError:
    return ValidationError(
        f"“{text}” is not a good and its SCU, such as Gold=20, or Gold=20@5,800 with its price."
    )


def merged(lines: list[Cargo]) -> Cargo:
    """Return one line for several of the same good, at the average price that was paid."""
    good, scu = lines[0].good, sum((line.scu for line in lines), Decimal())
    costs = [line.scu * line.paid for line in lines if line.paid is not None]
    if 0 < len(costs) < len(lines):
        raise ValidationError(
            f"{good.name} is given both with and without a price. Price all of it, or none. "
            "What was free is @0."
        )
    return Cargo(good, scu, paid=sum(costs, Decimal()) / scu if costs else None)

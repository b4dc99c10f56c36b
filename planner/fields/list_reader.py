"""Dividing a shopping list into lines, as people type it or paste it.

Names have digits, commas and "and" in them, so only the catalog can tell where a line ends.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from django.core.exceptions import ValidationError

from catalog.queries.kinds import GOODS, Named
from catalog.queries.names import NoMatchError, referred_to, resolve, search
from planner.fields.names import Span
from toolkit.matching import CODE, EXACT, PHRASE, TYPO, squeezed

# These bound the work of trying every way to divide the text into lines.
MOST_LOOKUPS, MOST_PARTS_IN_A_LINE = 600, 6
# The doubt that a line adds to a reading, by what its name is.
WHOLE, OVER_A_COMMA, PARTIAL, LOOSE_NUMBER = 0, 0.5, 1, 2.5
AMBIGUOUS, UNKNOWN, UNREADABLE, IMPOSSIBLE = 5.0, 10.0, 100.0, 1_000.0
TABLES, NOUN = tuple(GOODS.values()), "item, ship or commodity"

NUMBER = r"-?\d+(?:[,.']\d+)*k?"
UNIT = r"(?:scus?|units?|pcs|pieces?|ea)"
TIMES = r"[x\u00d7*]"
COUNT = rf"(?P<count>{NUMBER})(?: ?{UNIT})?"
NAME = r"(?P<name>[^=]*?[^\W_][^=]*?)"
COLON = r"(?<!item)(?<!ship)(?<!vehicle)(?<!commodity):"  # As in "item:12" it gives an id.
PLAIN_FORM, ANYTHING = re.compile(NAME), re.compile("(?P<name>.*)")
EQUALS_FORM = re.compile(rf"{NAME} ?= ?(?P<count>[^=]*?)(?: ?{UNIT})?", re.IGNORECASE)
COUNTED_FORMS = [
    re.compile(form, re.IGNORECASE)
    for form in (
        rf"{NAME}(?:{COLON} ?| - | {TIMES} ?|\*| ){COUNT}(?:{TIMES})?",  # gold 20, gold x20
        rf"{NAME} ?\({TIMES}?{COUNT}{TIMES}?\)",  # gold (20)
        rf"{TIMES}?{COUNT}(?: ?{TIMES}| of| -)? {NAME}",  # 20 gold, 20x gold, 20 SCU of gold
        rf"{NAME}(?P<comma>, ?){COUNT}",  # As a CSV file has them.
        rf"{COUNT}(?P<comma>, ?){NAME}",
    )
]
JOINER = r"(?:and|plus|&|\+)"
QUANTITY = re.compile(rf"{TIMES}?{NUMBER}{TIMES}?(?: ?{UNIT})?|{UNIT}", re.IGNORECASE)
# A line may end at a comma, at "and", and at a space before or after a quantity.
BREAK = re.compile(
    rf" ?, ?(?:{JOINER} )?| {JOINER} | (?={TIMES}?\d)|(?:(?<=\d)|(?<=\d[xk)])|(?<=scu)) ",
    re.IGNORECASE,
)
ENDS_A_LINE = re.compile(rf"(?:^|[\n;,]| {JOINER}|= ?{NUMBER}(?: ?{UNIT})?) ?\Z", re.IGNORECASE)
STARTS_A_LINE = re.compile(rf" ?(?:$|[\n;,]|{JOINER} )", re.IGNORECASE)
THOUSANDS = re.compile(r"(?<=\d),\d{3}\b")
ROW = re.compile(r"[^\n; ,](?:[^\n;]*[^\n; ,])?")
BULLET = re.compile(r"^(?:(?:[-*+\u2022\u2013]|\d{1,2}[.)]|\[[ xX]?\]) )+|.*:$")  # Or a heading.

HEADER = re.compile(
    r"\A\s*(?:item|item name|name|good|commodity|product)s? *[\t,;] *"
    r"(?:qty|quantity|amount|count|scu)\.?\s*$",
    re.IGNORECASE | re.MULTILINE,
)


class Meaning(NamedTuple):
    """What a name stands for, and the grade of the match."""

    good: Named | ValueError
    grade: int = 0


class Line(NamedTuple):
    """One way to read a stretch of text as one line."""

    match: re.Match[str]
    meaning: Meaning
    doubt: float


class Reader:
    """A reader divides one text into lines, so that as many names as possible are known."""

    def __init__(self, text: str) -> None:
        self.text, self.meaning_of = text, cache(self._look_up)

    def lines(self) -> Iterator[Line]:
        for row in ROW.finditer(self.text):
            yield from self._divide(*row.span())

    def _divide(self, start: int, end: int) -> tuple[Line, ...]:
        breaks = [each.span() for each in BREAK.finditer(self.text, start, end)]
        starts, ends = [start, *(b for _, b in breaks)], [*(a for a, _ in breaks), end]

        @cache
        def best_from(first: int) -> tuple[float, tuple[Line, ...]]:
            """Return the least doubtful reading from one part on. In a tie, lines are longer."""
            readings = [(0.0, tuple[Line, ...]())] if first == len(starts) else []
            for last in reversed(range(first, len(ends))[:MOST_PARTS_IN_A_LINE]):
                if line := self._line_at((starts[first], ends[last]), is_part=last == first):
                    doubt, rest = best_from(last + 1)
                    readings.append((line.doubt + doubt, (line, *rest)))
                    if not readings[-1][0]:
                        break
            return min(readings, key=lambda reading: reading[0])

        return best_from(0)[1]

    def _line_at(self, span: Span, *, is_part: bool) -> Line | None:
        """Return the likeliest reading of a stretch. A single part always has one."""
        if not is_part and self._joins_lines(span):
            return None
        forms = [EQUALS_FORM] if "=" in self.text[slice(*span)] else [PLAIN_FORM, *COUNTED_FORMS]
        lines = []
        for match in filter(None, (form.fullmatch(self.text, *span) for form in forms)):
            line = self._line_from(match)
            lines.append(line._replace(doubt=line.doubt + IMPOSSIBLE * self._runs_on(match)))
            if not lines[-1].doubt:
                break
        if not lines:
            whole = ANYTHING.fullmatch(self.text, *span)
            return unreadable(whole) if whole and is_part else None
        best = min(lines, key=lambda line: line.doubt)
        tied = [each for each in lines if each.doubt == best.doubt == PARTIAL]
        return name_or_quantity(*tied[:2]) if len(tied) > 1 else best

    def _runs_on(self, match: re.Match[str]) -> bool:
        """Return whether a line that must stand apart has only a space before the next or last.

        In "gold 20 iron", the 20 could belong to either. In "2 brake 3, iron", 3 is not iron's.
        """
        before, after = self.text[: match.start()], self.text[match.end() :]
        is_apart = ENDS_A_LINE.search(before) and STARTS_A_LINE.match(after)
        parts = match.groupdict()
        is_over_a_comma = "comma" in parts or parts["name"].endswith(",")
        return ("count" not in parts or is_over_a_comma) and not is_apart

    def _joins_lines(self, span: Span) -> bool:
        """Return whether a stretch has more commas than any name, or goes on after its "=N"."""
        text = self.text[slice(*span)]
        name, equals, count = text.partition("=")
        if equals and not QUANTITY.fullmatch(count.strip()):
            return True
        pieces = [each.strip() for each in THOUSANDS.sub("", name).split(",")]
        names = [each for each in pieces if not QUANTITY.fullmatch(each)]
        return len(names) > MOST_PARTS_IN_A_LINE // 2

    def _line_from(self, match: re.Match[str]) -> Line:
        name = match["name"]
        if QUANTITY.fullmatch(name) and self.meaning_of(name).grade < EXACT:
            return unreadable(match)
        good, grade = meaning = self.meaning_of(name)
        is_whole = grade >= CODE and isinstance(good, Named)
        if "," in name and not (isinstance(good, Named) and "," in good.name):
            # A shell hands over a name that is not quoted as several words.
            return Line(match, meaning, OVER_A_COMMA if is_whole else IMPOSSIBLE)
        if isinstance(good, ValueError):
            # An unknown name is blamed without its quantity, and without the names around it.
            doubt = AMBIGUOUS if grade >= TYPO else UNKNOWN * (1 + len(BREAK.findall(name)))
            return Line(match, meaning, doubt + len(name) / 100)
        # A number that is not taken as the quantity must stand in the name just as it was typed.
        is_loose = grade < PHRASE and any(map(QUANTITY.fullmatch, name.split()))
        doubt = WHOLE if is_whole else LOOSE_NUMBER if is_loose else PARTIAL
        # In "gold, 20 iron" the comma ends a line.
        return Line(match, meaning, doubt + OVER_A_COMMA * ("comma" in match.groupdict()))

    def _look_up(self, name: str) -> Meaning:
        if self.meaning_of.cache_info().misses > MOST_LOOKUPS:
            raise ValidationError("This is too hard to divide. Put each good on a line of its own.")
        if referred := referred_to(name, TABLES):
            label, good = squeezed(name.rpartition("(")[0]), referred[0]
            is_its_name = not label or label in (squeezed(good.name), squeezed(good.name[:100]))
            if is_its_name or not BREAK.search(name.rpartition(" (")[0]):
                return Meaning(good, EXACT if is_its_name else PHRASE)
            return Meaning(ValueError(f"“{name}” does not name {good.name}."))
        # Text with a comma is nearly always two names, so the slow search for typos is skipped.
        if not (hits := search(name, TABLES, enough=0 if "," in name else 1)):
            return Meaning(NoMatchError(name, NOUN))
        grade = hits[0].standing[0]
        try:
            return Meaning(resolve(name, TABLES, NOUN), grade)
        except ValueError as error:
            return Meaning(error, grade)


def unreadable(match: re.Match[str]) -> Line:
    error = ValueError(f"“{match[0]}” is not a good, or a good and a number such as Gold=20.")
    return Line(match, Meaning(error), UNREADABLE)


def name_or_quantity(plain: Line, counted: Line) -> Line:
    """Return the reading of a number that may be a quantity or a part of the name."""
    one, other = plain.meaning.good, counted.meaning.good
    if isinstance(one, ValueError) or isinstance(other, ValueError) or one.id == other.id:
        return plain
    error = ValueError(
        f"“{plain.match[0]}” could be {one.name}, or {counted.match['count']} of {other.name}. "
        "Write the whole name, and any quantity after “=”."
    )
    return plain._replace(meaning=Meaning(error))


def tidied(typed: str) -> str:
    """Return the text with single spaces, and without bullets, headings or blank rows."""
    typed = HEADER.sub("", typed)
    typed = re.sub(r"\t+(?=[\d,]+\s*$)", "=", typed, flags=re.MULTILINE)  # From a spreadsheet.
    rows = (BULLET.sub("", " ".join(row.split())) for row in typed.splitlines())
    return "\n".join(filter(None, rows))


def joined(values: list[str]) -> str:
    """Return a command's arguments as one text. Those of "2 gold and 3 iron" are only words."""
    are_words = any(re.fullmatch(f"{JOINER}|{QUANTITY.pattern}", v, re.IGNORECASE) for v in values)
    return (" " if are_words else ", ").join(values)

"""The types of parameters, which take values as people type them."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime
from types import GenericAlias
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    StringConstraints,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
)

from toolkit.matching import LONGEST_QUERY

DEFAULT_PAGE, LARGEST_PAGE = 100, 1000
MOST_VALUES = 200  # Of one parameter.


def with_plus_sign(typed: str) -> str:
    """Return a time with the "+" of its zone, which arrives as a space unless it was escaped."""
    return re.sub(r"(:\d\d(?:\.\d+)?) (\d\d:?\d\d)$", r"\1+\2", typed.strip())


def in_utc(time: datetime) -> datetime:
    try:
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except OverflowError:
        raise ValueError("the time is out of range") from None


def percent_as_share(typed: str) -> str:
    """Return a percentage such as "5%" as "5e-2", and any other text as it is."""
    return re.sub(r"\s*%$", "e-2", typed.strip())


def as_one_fault(typed: list[str], read: ValidatorFunctionWrapHandler) -> Any:
    """Read a list, and report its first faulty item as a fault of the whole parameter."""
    try:
        return read(typed)
    except ValidationError as error:
        # For a fault in one item of a list, ninja would not name the parameter as it was sent.
        raise ValueError(error.errors()[0]["msg"].removeprefix("Value error, ")) from None


def one_of(choices: Iterable[str]) -> Any:
    """Return the type of a parameter that is one of the choices, with or without capitals."""
    by_spelling = {choice.casefold(): choice for choice in choices}
    spelt = BeforeValidator(lambda typed: by_spelling.get(typed.strip().casefold(), typed))
    return Annotated[Literal[tuple(by_spelling.values())], spelt]


def several(kind: Any) -> Any:
    """Return the type of a list that is given by repeating the parameter, or between commas."""
    return Annotated[repeated(kind), BeforeValidator(lambda typed: ",".join(typed).split(","))]


def repeated(kind: Any) -> Any:
    """Return the type of a list that is given only by repetition, so its items may hold commas."""
    limit = Field(max_length=MOST_VALUES)
    return Annotated[GenericAlias(list, kind), limit, WrapValidator(as_one_fault)]


Text = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=LONGEST_QUERY)
]
Key = Annotated[Text, Field(description="A UUID, a UEX id or a name.")]
Time = Annotated[datetime, BeforeValidator(with_plus_sign), AfterValidator(in_utc)]
Share = Annotated[float, Field(ge=0, allow_inf_nan=False), BeforeValidator(percent_as_share)]
Limit = Annotated[int, Field(ge=1, le=LARGEST_PAGE)]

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


def with_plus_sign(typed: str) -> str:
    """A "+" that was not escaped in the address arrives as a space."""
    return re.sub(r"(:\d\d(?:\.\d+)?) (\d\d:?\d\d)$", r"\1+\2", typed.strip())


def in_utc(time: datetime) -> datetime:
    try:
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except OverflowError:
        raise ValueError("the time is out of range") from None


def between_commas(typed: list[str], read: ValidatorFunctionWrapHandler) -> Any:
    try:
        return read(",".join(typed).split(","))
    except ValidationError as error:
        # For a fault in one item of a list, ninja would not name the parameter as it was sent.
        raise ValueError(error.errors()[0]["msg"].removeprefix("Value error, ")) from None


def one_of(choices: Iterable[str]) -> Any:
    by_spelling = {choice.casefold(): choice for choice in choices}
    spelt = BeforeValidator(lambda typed: by_spelling.get(typed.strip().casefold(), typed))
    return Annotated[Literal[tuple(by_spelling.values())], spelt]


def several(kind: Any) -> Any:
    """Given by repeating the parameter, or between commas."""
    return Annotated[GenericAlias(list, kind), WrapValidator(between_commas)]


Text = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=LONGEST_QUERY)
]
Key = Annotated[Text, Field(description="A UUID, a UEX id or a name.")]
Time = Annotated[datetime, BeforeValidator(with_plus_sign), AfterValidator(in_utc)]
Limit = Annotated[int, Field(ge=1, le=LARGEST_PAGE)]

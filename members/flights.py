"""Reading what to claim or mark. A run is a planner's own answer, whose other keys are ignored."""

from typing import Annotated, Any, Literal, Self

from django.core import signing
from pydantic import BaseModel, Field, TypeAdapter, ValidationError, model_validator

from catalog.queries.offers import Side
from planner.hauling import LARGEST_HOLD
from planner.reservations import OfferKey

UNKNOWN_MINUTES, LONGEST_MINUTES = 60, 8 * 60
MOST_STOPS, MOST_LINES = 60, 100
RUN = TypeAdapter(dict[str, Any])

UexId = Annotated[int, Field(ge=0, lt=2**31, description="A UEX id.")]
Minutes = Annotated[
    Annotated[float, Field(ge=0, allow_inf_nan=False)] | None,
    Field(description="How long it is claimed: 8 hours at most, and one hour if it is null."),
]


class OfferToMark(BaseModel):
    terminal: UexId
    commodity: UexId
    side: Literal["buy", "sell"] = Field(description="`buy` is sold out, and `sell` is full.")

    def key(self) -> OfferKey:
        return OfferKey(self.terminal, self.commodity, self.side)


class FlownCargo(BaseModel):
    commodity: UexId
    scu: int = Field(ge=1, le=LARGEST_HOLD)


Lines = Annotated[list[FlownCargo], Field(max_length=MOST_LINES)]


class FlownStop(BaseModel):
    terminal: UexId
    sell: Lines = []
    buy: Lines = []


class FlownSession(BaseModel):
    minutes: Minutes
    stops: list[FlownStop] = Field(max_length=MOST_STOPS)


class FlownTrade(BaseModel):
    minutes: Minutes
    seller: UexId = Field(alias="from")
    buyer: UexId = Field(alias="to")
    cargo: Lines

    @property
    def stops(self) -> list[FlownStop]:
        return [
            FlownStop(terminal=self.seller, buy=self.cargo),
            FlownStop(terminal=self.buyer, sell=self.cargo),
        ]


class Flight(BaseModel):
    """One of a plan's `trades` or `sessions`, as it was given."""

    trade: FlownTrade | None = None
    session: FlownSession | None = None

    @model_validator(mode="after")
    def is_one_run(self) -> Self:
        if bool(self.trade) == bool(self.session):
            raise ValueError("give either a trade or a session")
        if not self.cargo():
            raise ValueError("the run has no cargo")
        return self

    @property
    def run(self) -> FlownTrade | FlownSession:
        run = self.trade or self.session
        assert run
        return run

    @property
    def minutes(self) -> float:
        minutes = UNKNOWN_MINUTES if self.run.minutes is None else self.run.minutes
        return min(max(minutes, 1), LONGEST_MINUTES)

    def cargo(self) -> list[tuple[OfferKey, int]]:
        sides: tuple[Side, ...] = ("sell", "buy")
        return [
            (OfferKey(stop.terminal, line.commodity, side), line.scu)
            for stop in self.run.stops
            for side in sides
            for line in getattr(stop, side)
        ]


def flight_in(run: dict[str, Any]) -> Flight:
    return Flight.model_validate({"session" if "stops" in run else "trade": run})


def sealed(run: dict[str, Any]) -> str:
    """What a page's button sends for a planned trade or session. Nothing if it has no cargo.

    It is signed because it will be shown again as it was planned, whatever the market does.
    """
    try:
        flight_in(run)
    except ValidationError:
        return ""
    return signing.dumps(RUN.dump_python(run, mode="json"), salt=__name__, compress=True)


def unsealed(text: str) -> dict[str, Any]:
    return dict(signing.loads(text, salt=__name__))

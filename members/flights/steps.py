"""What each of a pilot's taps does to a flight's progress, before any replanning."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from decimal import Decimal
from math import ceil
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from catalog.queries.offers import Offer
from members.flights.progress import Deal, Line, Progress, Stop, tidy
from members.flights.written import LONGEST_MINUTES, largest_hold
from members.kiosk import DoubtError, Reading
from members.reservations.offers import offers_for
from planner.hauling import LARGEST_BUDGET, LARGEST_HOLD, Haul
from planner.reservations import PAST_TENSE, OfferKey, Reservations, kiosk_words
from planner.solver.boxes import STANDARD_SIZES, accepted_by, boxes_of
from planner.solver.clock import pile_of
from planner.solver.units import from_parts
from planner.wording import figure


class StepError(Exception):
    """A step makes no sense for this flight. The message says why."""


class Report(Reading):
    """A report says what the kiosk showed of a good before trading, and how much was traded."""

    traded: Decimal | None = Field(
        None, ge=0, le=LARGEST_HOLD, decimal_places=2, description="The SCU bought or sold."
    )

    @model_validator(mode="after")
    def is_consistent(self) -> Self:
        if self.price is None and self.scu is None and self.traded is None:
            raise ValueError("Give a price, a quantity or how much you traded.")
        if self.traded and self.scu is not None and self.traded > self.scu:
            limit = "stock" if self.side == "buy" else "room"
            raise ValueError(f"You traded more than the {limit}. Give the {limit} before trading.")
        if self.side == "buy" and self.traded and self.traded % 1:
            raise ValueError("Kiosks sell only whole SCU.")
        return self


class Resources(BaseModel):
    """Resources are the time and the cash that the pilot says are left. Either may be omitted."""

    model_config = ConfigDict(extra="forbid")

    minutes: float | None = Field(
        default=None, ge=1, le=LONGEST_MINUTES, description="The time left."
    )
    cash: float | None = Field(default=None, ge=0, le=LARGEST_BUDGET)


@dataclass
class Step:
    """A step is the outcome of one tap: the new progress, and what it tells other members."""

    progress: Progress
    summary: str
    needs_replan: bool = False
    traded: list[tuple[OfferKey, int]] = field(default_factory=list)
    seen: tuple[OfferKey, Decimal | None, int | None] | None = None  # With its price and SCU.


def current_stop(progress: Progress) -> Stop:
    if not progress.stops:
        raise StepError("This flight has no stop left.")
    return progress.stops[0]


def done(progress: Progress, now: datetime) -> Step:
    """Trade what is left of the current stop as it was planned, and leave."""
    stop = current_stop(progress)
    for side, lines in (("sell", stop.sell), ("buy", stop.buy)):
        for line in lines:
            progress.record(Deal.model_validate(line.model_dump() | {"side": side}))
    progress.pay(stop.unloading.fee + stop.loading.fee)
    progress.leave(now)
    traded = [(key, ceil(line.scu)) for key, line in stop.keyed_lines()]
    return Step(progress, f"You finished at {stop.name}.", traded=traded)


def skip(progress: Progress, now: datetime) -> Step:
    stop = current_stop(progress)
    # A stop at which something was traded has been made, and may be made again.
    declined = [key for key, _ in stop.keyed_lines()] if progress.deals else []
    progress.leave(now, skipped=not progress.deals)
    progress.declined = declined
    return Step(progress, f"You skipped {'the rest of ' * bool(declined)}{stop.name}.", True)


def replan(progress: Progress, now: datetime, left: Resources) -> Step:
    if left.minutes is not None:
        progress.deadline = now + timedelta(minutes=left.minutes)
    if left.cash is not None:
        progress.cash = tidy(left.cash)
    return Step(progress, "You asked for a new plan.", needs_replan=True)


def report(progress: Progress, given: Report, haul: Haul, reserved: Reservations) -> Step:
    """Take in one good's figures at the current stop, whether or not the plan has that good."""
    stop = current_stop(progress)
    key = OfferKey(stop.terminal, given.commodity, given.side)
    offer, line = offers_for([key])[key], stop.line_for(key)
    known_price = line.price if line else tidy(float(reserved.left_of(offer).price))
    price = known_price if given.price is None else tidy(float(given.price))
    if price != known_price:
        given.check_price(offer)
    progress.dock()
    step, said = Step(progress, "", needs_replan=True), []
    if given.price is not None or given.scu is not None:
        step.seen = (key, given.price, given.scu)
        said.append(f"You found {offer.good.name} {kiosk_words(key.side, given.price, given.scu)}.")
    if given.traded is not None:
        scu = tidy(float(given.traded))
        is_as_planned = bool(line and line.scu == scu)
        step.needs_replan = not is_as_planned or price != known_price or given.scu is not None
        deal = Deal(
            side=given.side,
            commodity=key.commodity,
            name=offer.good.name,
            scu=scu,
            price=price,
            boxes=line.boxes if line and is_as_planned else {},
        )
        if scu:
            check_quantity(progress, deal, haul, is_confirmed=given.confirm or is_as_planned)
            deal.boxes = deal.boxes or likely_boxes(progress, deal, offer, line, haul)
            progress.record(deal)
            step.traded = [(key, ceil(scu))]
        strike_off(progress, deal, line)
        if line and scu < line.scu:
            progress.declined.append(key)
        amount = f"{figure(scu)} SCU of" if scu else "no"
        said.append(f"You {PAST_TENSE[key.side]} {amount} {offer.good.name}.")
    step.summary = " ".join(said)
    return step


def check_quantity(progress: Progress, deal: Deal, haul: Haul, *, is_confirmed: bool) -> None:
    if deal.side == "sell":
        held = progress.held(deal.commodity)
        if deal.scu > (aboard := held.scu if held else 0):
            raise StepError(f"You have only {figure(aboard)} SCU of {deal.name} aboard.")
    elif (aboard := progress.scu_aboard + deal.scu) > haul.hold and not is_confirmed:
        raise DoubtError(
            f"That makes {figure(aboard)} SCU aboard, in a hold of {haul.hold:,}. If you sold "
            f"something here, tick that off first. Is {figure(deal.scu)} right?"
        )
    elif deal.scu > largest_hold():
        raise StepError(f"No ship holds {figure(deal.scu)} SCU.")


def likely_boxes(
    progress: Progress, deal: Deal, offer: Offer, line: Line | None, haul: Haul
) -> dict[int, int]:
    """Return the boxes that a quantity other than the plan's most likely came in, or went in."""
    scu, ship_sizes = ceil(deal.scu), haul.ship().sizes
    if deal.side == "sell":
        held, boxes = progress.held(deal.commodity), {}
        for size, count in sorted((held.boxes or {} if held else {}).items(), reverse=True):
            if (not offer.sizes or size in offer.sizes) and (taken := min(count, scu // size)):
                boxes[size], scu = taken, scu - size * taken
        return {} if scu else boxes
    # The plan's largest box is the largest that its buyer takes.
    largest = max(line.boxes if line and line.boxes else STANDARD_SIZES)
    no_larger = tuple(size for size in STANDARD_SIZES if size <= largest)
    choices = (accepted_by(offer.sizes, ship_sizes, no_larger), accepted_by(offer.sizes))
    fitting = next((each for each in choices if each and each.add_up_to(scu)), boxes_of(no_larger))
    return dict(fitting.pack(scu))


def strike_off(progress: Progress, deal: Deal, line: Line | None) -> None:
    """Take a line that is dealt with off the current stop, and pay any fee for auto-loading it."""
    stop = progress.stops[0]
    handling = stop.handling_for(deal.side)
    others = [each for each in getattr(stop, deal.side) if each is not line]
    setattr(stop, deal.side, others)
    if handling.by == "auto" and deal.boxes:
        fee = from_parts(int(pile_of(boxes_of(tuple(sorted(deal.boxes))), ceil(deal.scu)).fee))
        progress.pay(fee)
        handling.fee = max(tidy(handling.fee - fee), 0)
    handling.boxes = sum(sum(each.boxes.values()) for each in others)
    if not others:
        handling.by, handling.fee = None, 0

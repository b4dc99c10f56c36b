"""What a flight's page shows, worked out as its template asks for it."""

from contextlib import suppress
from datetime import timedelta
from functools import cached_property
from typing import NamedTuple
from zlib import crc32

from django.contrib.auth.models import User
from django.core.cache import cache
from django.utils import timezone

from catalog.queries.atlas import LocationNode, atlas
from members.flights import service, setbacks
from members.flights.claims import LAPSES_AFTER
from members.flights.progress import Line, Progress, Stop
from members.flights.replan import GRACE_MINUTES
from members.models import Flight, FlightStep
from members.pages.kiosk_forms import FiguresForm, ReportForm, ResourcesForm, offer_text
from planner.market import cargo_offers
from planner.reservations import Reservation
from toolkit import costly
from toolkit.permissions import TAKE_PART

PROPOSAL_SECONDS = 120  # An open page asks for news every minute, and need not replan each time.


class Row(NamedTuple):
    """A row is one line of the current stop, with the form that corrects it."""

    side: str
    line: Line
    planned: Line  # It differs from `line` after a setback.
    offer: str
    form: FiguresForm


class FlightView:
    """A FlightView is one flight as one reader sees it. `sent` is a form that was refused."""

    def __init__(self, flight: Flight, reader: User, sent: FiguresForm | None = None) -> None:
        self.flight, self.progress, self.sent = flight, service.progress_of(flight), sent
        self.is_own = flight.owner_id == reader.pk
        self.is_flying = self.is_own and not flight.ended_at and reader.has_perm(TAKE_PART)
        self.stop: Stop | None = None if flight.ended_at else next(iter(self.progress.stops), None)
        self.title = self.stop.name if self.stop else flight.route
        self.now = timezone.now()

    @property
    def number(self) -> int:
        return len(self.progress.visited) + 1

    @property
    def count(self) -> int:
        return len(self.progress.visited) + len(self.progress.stops)

    @cached_property
    def shown(self) -> Progress:
        """Return the progress to show, which has today's figures after a setback."""
        return setbacks.as_shown(self.progress, self.setback, self.reservations)

    @property
    def ahead(self) -> list[tuple[int, Stop]]:
        return list(enumerate(self.shown.stops[1:], self.number + 1))

    @property
    def figures_stamp(self) -> int:
        """Return a number that changes with the figures shown, so that an open page can tell."""
        lines = (line for stop in self.shown.stops for line in stop.lines_by_offer().values())
        figures = [(line.price, line.available) for line in lines]
        return crc32(repr([self.shown.expected, figures]).encode())

    @property
    def whereabouts(self) -> list[LocationNode]:
        """Return the place, the moon, the planet or orbit, and the system of the current stop."""
        terminal = atlas().by_kind["terminal"].get(self.stop.terminal) if self.stop else None
        around = terminal.ancestors()[::-1] if terminal else []
        # An orbit has the name of its planet, and a terminal may have that of its place.
        return list({each.name: each for each in around if each.name != self.title}.values())

    @property
    def minutes_left(self) -> float | None:
        deadline = self.progress.deadline
        return max((deadline - self.now) / timedelta(minutes=1), 0) if deadline else None

    @property
    def minutes_late(self) -> float:
        """Return how late the plan will finish, or 0 if a replanning has only just said so."""
        progress, grace = self.progress, timedelta(minutes=GRACE_MINUTES)
        late, is_told = progress.minutes_late(self.now), self.now < progress.due_at + grace
        return 0 if late <= GRACE_MINUTES or (progress.change and is_told) else late

    @property
    def has_lapsed(self) -> bool:
        return bool(self.stop) and self.now > self.progress.due_at + LAPSES_AFTER

    @cached_property
    def rows(self) -> list[Row]:
        if not self.stop:
            return []
        rows, planned = [], self.stop.lines_by_offer()
        for key, line in self.shown.stops[0].lines_by_offer().items():
            offer = offer_text(key)
            is_sent = isinstance(self.sent, ReportForm) and self.sent.data["offer"] == offer
            form = self.sent if self.sent and is_sent else ReportForm(None, key.side)
            form.show_current(price=line.price, scu=line.available, traded=line.scu)
            rows.append(Row(key.side, line, planned[key], offer, form))
        return rows

    @cached_property
    def other_goods(self) -> list[tuple[str, str]]:
        """Return the value and the label of each of this terminal's offers that the plan lacks."""
        if not (stop := self.stop):
            return []
        offers = cargo_offers().by_key
        here = [key for key in offers if key.terminal == stop.terminal and not stop.line_for(key)]
        here.sort(key=lambda key: offers[key].good.name.casefold())
        here.sort(key=lambda key: (key.side, not self.progress.held(key.commodity)))
        return [(offer_text(k), f"{k.side.capitalize()} {offers[k].good.name}") for k in here]

    @cached_property
    def adding_form(self) -> FiguresForm:
        is_on_a_row = any(row.form is self.sent for row in self.rows)
        is_sent = isinstance(self.sent, ReportForm) and not is_on_a_row
        return self.sent if self.sent and is_sent else ReportForm(None, None)

    @cached_property
    def resources_form(self) -> FiguresForm:
        if isinstance(self.sent, ResourcesForm):
            return self.sent
        minutes = self.minutes_left and round(self.minutes_left)
        return ResourcesForm(None, minutes=minutes, cash=round(self.progress.cash))

    @cached_property
    def last_step(self) -> FlightStep | None:
        return service.last_step(self.flight)

    @cached_property
    def reservations(self) -> list[Reservation]:
        return service.reservations_limiting(self.flight)

    @cached_property
    def setback(self) -> setbacks.Setback | None:
        """Return how the market has hurt the plan. Only its pilot is told."""
        if not self.is_flying:
            return None
        return setbacks.setback(self.flight, self.progress, self.reservations)

    @cached_property
    def proposal(self) -> Progress | None:
        """Return the plan that would follow a setback, or None if the server is too busy."""

        def find() -> Progress:
            return setbacks.proposal(self.flight, self.progress, self.reservations)

        parts = (self.flight.pk, self.flight.version, *(self.setback or ())[:3])
        with suppress(costly.TooBusy):
            key = ":".join(map(str, ("proposal", self.flight.started_at.timestamp(), *parts)))
            found: Progress | None = cache.get_or_set(key, find, PROPOSAL_SECONDS)
            return found
        return None

"""Make sessions on one day's prices and fly them on a later day's, with and without replanning.

The pilot looks only at the goods that the current stop lists, and corrects those that differ.
A room that the later day only estimates was not observed, so it is taken to be as first planned.
"""

import argparse
import io
import time
from collections import Counter
from collections.abc import Iterator
from datetime import timedelta
from decimal import Decimal
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import time_machine

from benchmarks.database import database

SHIPS = [("Cutlass Black", "100k"), ("Constellation Taurus", "1m"), ("C2 Hercules", "2m")]
SHIPS += [("Freelancer MAX", "300k"), ("Caterpillar", "10m")]
STARTS = ["Area 18", "Port Tressler", "Everus Harbor", "Ruin Station"]
MINUTES = [60, 120, 90]

Kiosks = dict[Any, tuple[Decimal, int | None]]  # Each offer's price, and its SCU if known.


class Flown(NamedTuple):
    earned: float  # Cargo that is left unsold counts for nothing.
    minutes_over: float
    replan_seconds: list[float]


def questions(count: int) -> Iterator[dict[str, str]]:
    cases = zip(cycle(SHIPS), cycle(STARTS), cycle(MINUTES))
    for (ship, budget), at, minutes in islice(cases, count):
        yield {"ship": ship, "budget": budget, "at": at, "minutes": str(minutes), "top": "1"}


def load(day: Path) -> None:
    from django.core.management import call_command

    arguments = ["commodity-prices", "--from", str(day), "--allow-retire"]
    call_command("sync_uex", *arguments, stdout=io.StringIO())


def kiosks() -> Kiosks:
    """Return what the loaded day's kiosks show."""
    from planner.market import cargo_offers

    offers = cargo_offers().by_key
    return {key: (offer.price, scu_shown(offer)) for key, offer in offers.items()}


def scu_shown(offer: Any) -> int | None:
    if offer.left_out() not in (None, "stale"):
        return 0
    return offer.scu if offer.is_scu_known else None


def as_written(parameters: dict[str, str], plan: dict[str, Any], truth: Kiosks) -> float:
    """Return what a plan earns at these kiosks, if the pilot buys only as much as will sell."""
    from django.utils import timezone

    from members.flights.replan import valued
    from members.flights.situation import asked
    from members.flights.written import WrittenPlan, quantities
    from members.reservations.marks import sighting
    from planner.market import Market
    from planner.reservations import Reservations

    stops, now = WrittenPlan.model_validate(plan).stops, timezone.now()
    seen = (sighting(key, *truth.get(key, (None, 0)), "pilot", now) for key in quantities(stops))
    market = Market(asked("session", parameters).haul(), Reservations(seen))
    return valued(stops, market, frozenset()).described()[1]


def correction(stop: Any, truth: Kiosks, traded: Counter[Any]) -> Any:
    """Return a report of the stop's first line that the kiosk contradicts, or None."""
    from members.flights.steps import Report

    for key, line in stop.keyed_lines():
        price, scu = truth.get(key, (None, 0))
        scu = scu and max(scu - traded[key], 0)
        is_short = scu is not None and scu < line.scu
        is_limit = line.available is not None and line.scu == line.available
        if is_short or float(price or 0) != line.price or (is_limit and (scu or 0) > line.scu):
            seen = {"price": price if scu != 0 else None, "scu": scu, "confirm": True}
            return Report.model_validate({"commodity": key.commodity, "side": key.side} | seen)
    return None


def fly(pilot: Any, parameters: dict[str, str], plan: dict[str, Any], truth: Kiosks) -> Flown:
    from django.utils import timezone

    from members.flights import service
    from members.flights.written import WrittenPlan, quantities

    traded, seconds = Counter[Any](), []
    with time_machine.travel(timezone.now(), tick=False) as clock:
        flight = service.start(pilot, "session", parameters, WrittenPlan.model_validate(plan))
        first = progress = service.progress_of(flight)
        while progress.stops:
            stop = progress.stops[0]
            handling = timedelta(minutes=stop.unloading.minutes + stop.loading.minutes)
            clock.move_to(max(progress.due_at - handling, timezone.now()))
            while report := correction(progress.stops[0], truth, traded):
                started = time.process_time()
                flight = service.report(flight, None, report)
                seconds.append(time.process_time() - started)
                progress = service.progress_of(flight)
            traded.update(quantities(progress.stops[:1]))
            clock.move_to(max(progress.due_at, timezone.now()))
            progress = service.progress_of(flight := service.finish_stop(flight, None))
        over = (timezone.now() - (first.deadline or timezone.now())) / timedelta(minutes=1)
    pilot.flights.all().delete()
    pilot.marks.all().delete()
    return Flown(progress.cash - first.cash, max(over, 0), seconds)


def compare(recording: Path, days: list[Path], count: int) -> None:
    from django.contrib.auth.models import User
    from django.core.management import call_command

    from members.flights.situation import asked

    load(days[0])
    load(days[-1])
    truth = kiosks()
    call_command("flush", interactive=False)
    call_command("sync_uex", "--from", str(recording), stdout=io.StringIO())
    load(days[0])
    pilot = User.objects.create_superuser("pilot")

    print("| Question | Promised | Lean | As written | Replanned | Replans | Minutes over |")
    print("|---|---|---|---|---|---|---|")
    rows, seconds = [], []
    for parameters in questions(count):
        plan = asked("session", parameters).answer()["sessions"][0]
        unchanged, flown = as_written(parameters, plan, truth), fly(pilot, parameters, plan, truth)
        rows.append([plan["net_profit"], plan["lean_profit"], unchanged, flown.earned])
        seconds += flown.replan_seconds
        name = "{ship}, {budget}, {minutes} min from {at}".format(**parameters)
        cells = [f"{n:,.0f}" for n in (*rows[-1], len(flown.replan_seconds), flown.minutes_over)]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)
    totals = [sum(column) for column in zip(*rows, strict=True)]
    medians = [median(row[column] / row[0] for row in rows) for column in range(4)]
    print(f"| Share of the total | {' | '.join(f'{n / totals[0]:.0%}' for n in totals)} |")
    print(f"| Median share | {' | '.join(f'{n:.0%}' for n in medians)} |")
    print(f"\nA replan took {median(seconds):.2f} s of CPU, and {max(seconds):.2f} s at most.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recording", type=Path, help="a folder with a reply of every endpoint")
    parser.add_argument("days", type=Path, help="a folder with a folder of prices for each day")
    parser.add_argument("--questions", type=int, default=20)
    given = parser.parse_args()
    with database(given.recording):
        days = sorted(each for each in given.days.iterdir() if each.is_dir())
        compare(given.recording, days, given.questions)


if __name__ == "__main__":
    main()

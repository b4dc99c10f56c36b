"""How a new plan differs from the old, in words."""

from collections.abc import Iterator, Sequence

from members.flights.progress import Change, Number, Progress, Stop, tidy
from planner.wording import figure

Totals = dict[tuple[str, str, str], Number]  # SCU, by side and the names of good and terminal.


def change_between(
    old: Progress, new: Progress, reason: str, gain: Number, note: str | None, *, is_new_plan: bool
) -> Change:
    return Change(
        reason=reason,
        is_new_plan=is_new_plan,
        gain=gain,
        expected_before=old.expected,
        differences=list(differences(totals(old.stops), totals(new.stops))),
        note=note,
    )


def totals(stops: Sequence[Stop]) -> Totals:
    found: Totals = {}
    for stop in stops:
        for side, lines in (("sell", stop.sell), ("buy", stop.buy)):
            for line in lines:
                key = (side, line.name, stop.name)
                found[key] = tidy(found.get(key, 0) + line.scu)
    return found


def differences(old: Totals, new: Totals) -> Iterator[str]:
    for key, scu in new.items():
        side, good, terminal = key
        if scu != old.get(key):
            instead = f", not {figure(old[key])}" if key in old else ""
            yield f"{side.capitalize()} {figure(scu)} SCU of {good} at {terminal}{instead}."
    for side, good, terminal in (key for key in old if key not in new):
        yield f"No longer {side} {good} at {terminal}."

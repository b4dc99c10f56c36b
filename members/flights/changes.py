"""How a new plan differs from the old, in words."""

from collections.abc import Iterator, Sequence

from django.utils.text import get_text_list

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
    """Yield the terminals that are added and dropped, and then what changes at the others."""
    before, after = ({terminal: None for _, _, terminal in each} for each in (old, new))
    if added := [each for each in after if each not in before]:
        yield f"Now trade at {get_text_list([*added], 'and')}."
    if dropped := [each for each in before if each not in after]:
        yield f"No longer trade at {get_text_list([*dropped], 'and')}."
    for key in old | new:
        side, good, terminal = key
        if terminal in (*added, *dropped) or old.get(key) == new.get(key):
            continue
        if key in new:
            instead = f", not {figure(old[key])}" if key in old else ""
            yield f"{side.capitalize()} {figure(new[key])} SCU of {good} at {terminal}{instead}."
        else:
            yield f"No longer {side} {good} at {terminal}."

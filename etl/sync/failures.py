"""Grouping failed steps by their cause, so that one outage makes one message."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from etl.models import RunState

# How the client words a call that failed.
FAILED_CALL = re.compile(
    r"(?:(?P<unreachable>UEX cannot be reached at \S+)|The reply to \S+ cannot be used): "
    r"(?P<reason>.*)\.",
    re.DOTALL,
)
# A server in trouble gives a mixture of these.
OUTAGE_REASON = re.compile(r"HTTP 5\d\d|the connection broke off|it took longer|.*quota")
OUTAGE = "outage"
MOST_REASONS = 3


@dataclass(frozen=True)
class SharedFailure:
    states: list[RunState]

    @property
    def message(self) -> str:
        details = list(dict.fromkeys(state.detail for state in self.states))
        if len(details) == 1:
            return details[0]
        calls = filter(None, map(FAILED_CALL.fullmatch, details))
        reasons = list(dict.fromkeys(call["reason"] for call in calls))[:MOST_REASONS]
        return f"UEX gave no usable reply to {len(self.states)} steps: {'; '.join(reasons)}."


def group_failures(states: Iterable[RunState]) -> list[SharedFailure]:
    groups = defaultdict(list)
    for state in states:
        groups[cause_of(state.detail)].append(state)
    return [SharedFailure(group) for group in groups.values()]


def cause_of(detail: str) -> str:
    """Return what a failure has in common with others of its cause, whichever call met it."""
    if not (call := FAILED_CALL.fullmatch(detail)):
        return detail
    return OUTAGE if call["unreachable"] or OUTAGE_REASON.match(call["reason"]) else call["reason"]

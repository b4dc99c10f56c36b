"""What the sending program reports about one message."""

from typing import NamedTuple


class Outcome(NamedTuple):
    error: str = ""  # Empty if the channel accepted the message.
    may_have_arrived: bool = False  # Despite the error.
    is_rate_limited: bool = False
    pause_seconds: float = 0  # How long the channel must be left alone.


def unanswered(seconds: float) -> Outcome:
    error = f"The channel did not answer within {seconds} seconds. The message may have arrived."
    return Outcome(error, may_have_arrived=True)

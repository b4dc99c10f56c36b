"""Every number that tunes the search for a session. None of them decides what is allowed."""

from typing import NamedTuple


class Parameters(NamedTuple):
    """Work is counted, not timed, so a question always gets the same answer.

    A unit of work is about a microsecond. Shares are of 1.
    """

    seed: int = 0
    effort: float = 1  # Multiplies the beam's width and each amount of work.
    most_length_effort: float = 1.3  # The most that a session's length multiplies the effort by.
    usual_seconds: int = 7200  # The length of a session that gets the plain effort.
    sale_effort: float = 0.4  # For a session that only sells.
    most_terminals: int = 200  # The nearest, in a market that has more.
    few_tours: int = 600  # Up to this many are all tried.
    least_gain: float = 0.0002  # The share of the profit that a lot or a stop must add.
    time_value: float = 1.5  # A second saved by auto-load is worth this many average seconds.

    # Construction: a beam search that moves through the session in rounds of time.
    rounds: int = 30
    trial_width: int = 2  # Of a first beam, which shows what a second earns.
    width_per_stop: int = 26  # Many short stops need a wide beam, and a few long ones do not.
    short_tour: int = 5  # The stops that add nothing to the width.
    narrowest: int = 60
    widest: int = 145
    work_per_width: int = 3_300
    width_per_ending: int = 55  # One terminal may end another tour for each this much width.
    lookback: int = 4  # How many earlier stops a purchase may be added to.
    overtime: float = 1.03  # A tour may run this late, since boxes can be left out afterwards.
    rate_cap: float = 1.2  # Time is worth the best trade's rate, up to this times the first beam's.
    rate_memory: float = 0.9  # The least share of its value that time keeps from round to round.
    cargo_value: float = 0.7  # At the start, cargo aboard counts for this share of its best price.
    usual_hop: int = 360  # Seconds to a seller that is not yet chosen.
    promising: int = 2500  # Spreads that are looked at with one level of cash,
    shortlisted: int = 800  # of which this many in one round,
    goods_per_pair: int = 4  # and this many for one seller and buyer.
    seeds: int = 25  # Tours that the beam hands on,
    most_alike: int = 3  # of which at most this many buy from the same stocks.

    # Improvement: an iterated local search over tours.
    work: int = 490_000  # For construction and improvement together.
    elite: int = 20  # Tours that a run of perturbations may start from,
    bias: float = 3  # the better the likelier, to this power.
    steps: int = 15  # In one run.
    # How often stops are moved, reversed, taken from another tour, removed, replaced and added.
    move_weights: tuple[int, ...] = (2, 1, 3, 1, 4, 3)
    spread_bias: float = 7  # As `bias`, for the spread that suggests a new stop.
    worsening: float = 0.02  # The most that an accepted tour may be worse than the current one.
    longest_carry: int = 10  # Stops that a lot may stay aboard.

    # The best few get their cargo adjusted box by box, and alternatives are chosen.
    adjusted: int = 4
    adjusting_work: int = 80_000
    alternatives_effort: float = 0.08
    most_shared: float = 2 / 3  # Of an alternative's profit, with any better one that is listed.

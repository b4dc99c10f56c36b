"""Every number that tunes the search for a session. None of them decides what is allowed."""

from typing import NamedTuple


class Parameters(NamedTuple):
    """Work is counted, not timed, so a question always gets the same answer.

    A unit of work is about a microsecond. Shares are of 1.
    """

    seed: int = 0
    effort: float = 1  # Multiplies the beam's width and each amount of work.
    long_session_effort: float = 1.6  # The most that a session's length multiplies the effort by.
    usual_seconds: int = 7200  # The length of a session that gets the plain effort.
    sale_effort: float = 0.4  # For a session that only sells.
    most_terminals: int = 200  # The nearest, in a market that has more.
    few_tours: int = 600  # Up to this many are all tried.
    clutter: float = 0.0002  # The share of the profit that a lot or a stop must add.
    time_value: float = 1.5  # A second saved by auto-load is worth this many average seconds.

    # Construction: a beam search that moves through the session in rounds of time.
    rounds: int = 30
    trial_width: int = 2  # Of a first beam, which shows what a second earns.
    width_per_stop: int = 16  # Many short stops need a wide beam, and a few long ones do not.
    widths: tuple[int, int] = (12, 80)
    work_per_width: int = 4_200
    tried_per_kept: float = 1.6
    crowding: int = 15  # One terminal may end one in this many of a round's tours.
    lookback: int = 6  # Stops at which a tour may buy in hindsight.
    overtime: float = 1.03  # A tour may run this late, since boxes can be left out afterwards.
    rate_share: float = 0.7  # Time is worth this share of the best trade's rate,
    rate_cap: float = 0.8  # and at most this share of the first beam's.
    stock_value: float = 0.15  # Unbought stock counts for this share of what it could earn,
    cargo_value: float = 0.7  # and unsold cargo for this share of its best price.
    usual_hop: int = 360  # Seconds to a seller that is not yet chosen.
    promising: int = 2500  # Spreads that are looked at with one level of cash,
    shortlisted: int = 500  # of which this many in one round,
    goods_per_pair: int = 4  # and this many for one seller and buyer.
    constructed: int = 40  # Tours that the beam hands on.

    # Improvement: an iterated local search over tours.
    work: int = 500_000  # For construction and improvement together.
    incumbents: int = 6  # Tours that are perturbed in turn at first. Two are left at the end.
    patience: int = 200  # Perturbations in a row that may lead to no new tour.
    worsening: float = 0.04  # The most that an accepted tour may be worse than its incumbent.
    repair_gap: float = 0.1  # A reordered tour that is this much worse is not repaired.
    loading_gap: float = 0.015  # A tour whose bound is this much worse is not put in boxes.
    insertions: int = 3  # Rounds of adding stops, each the best of this many tried.
    skip_chance: float = 0.3  # That a promising stop is passed over.
    candidate_stops: int = 16
    candidate_pairs: int = 300  # Spreads that are tried with both ends as new stops.
    flight_value: float = 0.6  # The least share of the rate that a new stop's time is charged.
    longest_carry: int = 10  # Stops that a lot may stay aboard.

    # The best few get their cargo adjusted box by box, and alternatives are chosen.
    adjusted: int = 6
    adjusting_work: int = 80_000
    alternatives_effort: float = 0.08
    most_shared: float = 2 / 3  # Of an alternative's profit, with any better one that is listed.

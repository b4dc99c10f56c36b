"""Amounts and times as people type them."""

from decimal import Decimal

import pytest
from django.core.exceptions import ValidationError

from planner.questions.sell import SellQuestion
from planner.questions.trade import TradeQuestion

budget = TradeQuestion.base_fields["budget"].clean


@pytest.mark.parametrize(
    "typed",
    ["250000", "250,000", " 250K ", "0.25m", ".25M", "0,25m", "250 000", "250\u202f000", "250'000",
     "250_000", "250,000.00", "250.000,00", "250k aUEC", "250000uec", "0.250m",
     "250 thousand", "0.25 million", "0.25 mil", "0.00025bn", "0.25 Million credits"],
)  # fmt: skip
def test_a_budget_may_be_typed_in_many_ways(typed):
    assert budget(typed) == 250_000


def test_dots_that_can_only_mean_one_thing_are_read():
    assert [budget("1.000.000"), budget("1234.56")] == [10**6, Decimal("1234.56")]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("250.000", "for thousands or for a fraction. Write 250,000 or 250\\."),
        ("1.500m", "Write 1,500m or 1.5m"),
        ("1.125m", "Write 1,125m or 1.1250m"),
        *((typed, "for thousands or") for typed in ("1.500m", "2000,000", "2000.000", "20,0000")),
        ("25,00,0", "not a number"),
        ("lots", "not a number"),
        ("nan", "not a number"),
        ("5kk", "not a number"),
        (".", "not a number"),
        ("-5", "must be from 0 to"),
        ("1001b", "must be from 0 to 1,000,000,000,000"),
        ("9" * 5000, "at most 255 characters"),
        (" ", "required"),
    ],
)
def test_any_other_budget_is_refused_with_the_cause(typed, cause):
    with pytest.raises(ValidationError, match=cause):
        budget(typed)


@pytest.mark.parametrize(
    "typed",
    ["90", "90m", "90 min", "1.5h", "1.5 hours", "1h30", "1 h 30 min", "1:30", "1H30M", "1,5 h",
     "1 hour and 30 minutes", "1h, 30m", ".5h 60"],
)  # fmt: skip
def test_a_time_may_be_in_minutes_or_hours(typed):
    assert SellQuestion.base_fields["minutes"].clean(typed) == 90


@pytest.mark.parametrize(
    ("name", "amount", "spellings"),
    [
        ("stop_minutes", 1.5, ["1.5", "1:30", "1:30 min", "0:01:30", "90s", "1m30", "1 min. 30 s"]),
        ("jump_minutes", 5, ["5", "5:00", "5m", "300 seconds", "0:05h"]),
        ("box_seconds", 60, ["60", "1m", "1:00", "60 sec.", "1 Minute"]),
        ("max_age", 0.5, ["0,5", "12h", ".5d", "720 min"]),
        ("max_age", 30, ["1 month", "1mo", "4 weeks, 2 days", "4w2", "0.03k"]),
    ],
)
def test_every_time_is_read_in_its_fields_own_unit(name, amount, spellings):
    read = {typed: SellQuestion.base_fields[name].clean(typed) for typed in spellings}
    assert read == dict.fromkeys(spellings, amount)


@pytest.mark.parametrize(
    ("name", "typed", "cause"),
    [
        ("minutes", "9h", "from 1 to 480 minutes"),
        ("minutes", "45:00", "“45:00” is read as hours and minutes"),
        ("minutes", "h", "not a time such as 90, 1.5h"),
        ("minutes", "1.500h", "for thousands or for a fraction"),
        ("box_seconds", "-1m", "from 0 to 3,600 seconds"),
        ("box_seconds", "soon", "not a time such as 30, 45s"),
        *(
            ("stop_minutes", typed, "not a time such as 4, 90s")
            for typed in ("1:5", "1:75", ":", "30s 4m", "4m 4m", "30s5", "4m x", "1:30 x", "m:")
        ),
        ("max_age", "1m", "minutes or months. Write 1 min or 1 mo"),
        ("max_age", "1:30", "Write 1h30 or 1m30s"),
        ("max_age", "m", "not a time such as 3, 12h"),
    ],
)
def test_any_other_time_is_refused_with_the_cause(name, typed, cause):
    with pytest.raises(ValidationError, match=cause):
        SellQuestion.base_fields[name].clean(typed)


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("stop_minutes", "1m"),
        ("jump_minutes", "1 minute"),
        ("box_seconds", "1 s"),
        ("speed", "1 Gm/s"),
    ],
)
def test_a_figure_of_the_timing_may_come_with_its_unit(name, typed):
    assert SellQuestion.base_fields[name].clean(typed) == 1

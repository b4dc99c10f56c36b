"""How long UEX caches each kind of data, and so how long a step stays fresh."""

from datetime import timedelta

DAY = timedelta(days=1)
HALF_DAY = timedelta(hours=12)
EACH_TICK = timedelta(minutes=30)  # Short enough that every hourly run finds the step due.

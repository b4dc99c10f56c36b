from catalog.models import RefineryMethod, RefineryYield
from etl.engine.step import Step
from etl.steps.cache_times import DAY
from etl.steps.markets import reports

STEPS = [
    Step(RefineryMethod, "refineries_methods", DAY),
    reports(RefineryYield, "refineries_yields", DAY, cut_at=500),
]

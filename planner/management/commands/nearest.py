from planner.console import nearest_lines
from planner.forms import NearestForm
from planner.management.planning import PlanningCommand


class Command(PlanningCommand):
    help = "Find the closest places with a pad size, a facility or a commodity."
    form = NearestForm
    lines_of = nearest_lines
    positional = ("from",)

from catalog.management.planning import PlanningCommand
from catalog.planner.console import nearest_lines
from catalog.planner.forms import NearestForm


class Command(PlanningCommand):
    help = "Find the closest places with a pad size, a facility or a commodity."
    form = NearestForm
    lines_of = nearest_lines
    positional = ("from",)

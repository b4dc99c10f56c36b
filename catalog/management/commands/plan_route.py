from catalog.management.planning import PlanningCommand
from catalog.planner.console import route_lines
from catalog.planner.forms import RouteForm


class Command(PlanningCommand):
    help = "Find the shortest way between two places or terminals."
    form = RouteForm
    lines_of = route_lines
    positional = ("from", "to")

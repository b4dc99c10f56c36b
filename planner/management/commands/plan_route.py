from planner.console import route_lines
from planner.forms import RouteForm
from planner.management.planning import PlanningCommand


class Command(PlanningCommand):
    help = "Find the shortest way between two places or terminals."
    form = RouteForm
    lines_of = route_lines
    positional = ("from", "to")

from planner.console import trade_lines
from planner.forms import TradeForm
from planner.management.planning import PlanningCommand


class Command(PlanningCommand):
    help = "Find the most profitable loads for a ship or a hold, and a budget."
    form = TradeForm
    lines_of = trade_lines

from catalog.management.planning import PlanningCommand
from catalog.planner.console import trade_lines
from catalog.planner.forms import TradeForm


class Command(PlanningCommand):
    help = "Find the most profitable loads for a ship or a hold, and a budget."
    form = TradeForm
    lines_of = trade_lines

from planner.management.asking import QuestionCommand
from planner.trade import TradeQuestion


class Command(QuestionCommand):
    question = TradeQuestion

from planner.management.asking import QuestionCommand
from planner.questions.trade import TradeQuestion


class Command(QuestionCommand):
    question = TradeQuestion

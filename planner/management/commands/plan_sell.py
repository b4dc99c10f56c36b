from planner.management.asking import QuestionCommand
from planner.sell import SellQuestion


class Command(QuestionCommand):
    question = SellQuestion

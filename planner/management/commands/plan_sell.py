from planner.management.asking import QuestionCommand
from planner.questions.sell import SellQuestion


class Command(QuestionCommand):
    question = SellQuestion

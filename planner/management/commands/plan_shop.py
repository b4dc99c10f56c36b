from planner.management.asking import QuestionCommand
from planner.questions.shop import ShopQuestion


class Command(QuestionCommand):
    question = ShopQuestion

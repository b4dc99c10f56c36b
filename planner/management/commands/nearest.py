from planner.management.asking import QuestionCommand
from planner.questions.nearest import NearestQuestion


class Command(QuestionCommand):
    question = NearestQuestion

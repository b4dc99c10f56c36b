from planner.management.asking import QuestionCommand
from planner.nearest import NearestQuestion


class Command(QuestionCommand):
    question = NearestQuestion

from planner.management.asking import QuestionCommand
from planner.route import RouteQuestion


class Command(QuestionCommand):
    question = RouteQuestion

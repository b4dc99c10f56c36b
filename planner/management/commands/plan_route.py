from planner.management.asking import QuestionCommand
from planner.questions.route import RouteQuestion


class Command(QuestionCommand):
    question = RouteQuestion

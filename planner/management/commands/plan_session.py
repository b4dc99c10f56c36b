from planner.management.asking import QuestionCommand
from planner.session import SessionQuestion


class Command(QuestionCommand):
    question = SessionQuestion

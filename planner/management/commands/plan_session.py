from planner.management.asking import QuestionCommand
from planner.questions.session import SessionQuestion


class Command(QuestionCommand):
    question = SessionQuestion

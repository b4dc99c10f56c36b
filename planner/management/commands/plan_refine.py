from planner.management.asking import QuestionCommand
from planner.questions.refine import RefineQuestion


class Command(QuestionCommand):
    question = RefineQuestion

"""Every question, in the order that menus list them."""

from planner.question import Question
from planner.questions.nearest import NearestQuestion
from planner.questions.refine import RefineQuestion
from planner.questions.route import RouteQuestion
from planner.questions.sell import SellQuestion
from planner.questions.session import SessionQuestion
from planner.questions.shop import ShopQuestion
from planner.questions.trade import TradeQuestion

QUESTIONS: list[type[Question]] = [
    TradeQuestion,
    SessionQuestion,
    SellQuestion,
    RefineQuestion,
    ShopQuestion,
    RouteQuestion,
    NearestQuestion,
]

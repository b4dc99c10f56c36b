"""Every question, in the order that menus list them."""

from planner.nearest import NearestQuestion
from planner.question import Question
from planner.route import RouteQuestion
from planner.sell import SellQuestion
from planner.session import SessionQuestion
from planner.trade import TradeQuestion

QUESTIONS: list[type[Question]] = [
    TradeQuestion,
    SessionQuestion,
    SellQuestion,
    RouteQuestion,
    NearestQuestion,
]

"""The planners. Each takes its parameters from its form."""

from typing import Any

from django import forms
from django.http import HttpRequest
from ninja import Router
from pydantic import BaseModel, Field, create_model

from catalog.api.filters import querying
from planner.answers import NearestPlan, RoutePlan, TradePlan
from planner.fields import NamesField
from planner.forms import NearestForm, Question, RouteForm, TradeForm
from toolkit.api.errors import refuse
from toolkit.permissions import require_view

router = Router(tags=["planners"])


def parameters_of(question: type[Question]) -> type[BaseModel]:
    """Amounts stay text, so that the form reads `250k` here as it does everywhere."""
    fields: dict[str, Any] = {}
    for bound in question():
        field = bound.field
        kind: Any = str
        default: Any = ... if field.required else str(field.initial or "")
        if isinstance(field, forms.BooleanField):
            kind, default = bool, False
        elif isinstance(field, NamesField):
            kind, default = list[str], []
        fields[bound.html_name] = kind, Field(default, description=str(field.help_text))
    return create_model(question.__name__, **fields)


def add_planner(name: str, question: type[Question], plan: type, summary: str) -> None:
    operation = f"plan_{name}"

    @router.get(
        f"/{name}", response=plan, operation_id=operation, url_name=operation, summary=summary
    )
    @querying(parameters_of(question))
    def answer(request: HttpRequest, parameters: BaseModel) -> Any:
        form = question.asked(parameters.model_dump())
        require_view(request, *form.tables())
        if not form.is_valid():
            raise refuse(*form.faults()[0])
        return form.answer()


add_planner("route", RouteForm, RoutePlan, "The shortest way between two places or terminals")
add_planner("nearest", NearestForm, NearestPlan, "The closest pad, facility or commodity")
add_planner("trade", TradeForm, TradePlan, "The most profitable mixed loads")

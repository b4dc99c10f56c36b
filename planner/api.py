"""An API endpoint for each question."""

from typing import Any

from django import forms
from django.http import HttpRequest
from ninja import Router
from ninja.errors import ValidationError

from planner.question import Question
from planner.questions import QUESTIONS
from toolkit.api.errors import fault
from toolkit.api.replies import unchecked
from toolkit.permissions import require_view

router = Router(tags=["planners"])


def parameter_for(bound: forms.BoundField) -> dict[str, Any]:
    """Return a field as an OpenAPI parameter. Amounts are text, so that `250k` is allowed."""
    field = bound.field
    schema: dict[str, Any] = {"type": "string"}
    if isinstance(field, forms.BooleanField):
        schema = {"type": "boolean", "default": False}
    elif getattr(field, "takes_several", False):
        schema = {"type": "array", "items": schema}
    elif field.initial:
        schema["default"] = str(field.initial)
    about = {"required": field.required, "description": str(field.help_text), "schema": schema}
    return {"in": "query", "name": bound.html_name} | about


def add_endpoint(question: type[Question]) -> None:
    parameters = [parameter_for(bound) for bound in question()]
    names = [parameter["name"] for parameter in parameters]

    @router.get(
        f"/{question.name}",
        response=question.answer_type,
        operation_id=f"plan_{question.name}",
        url_name=f"plan_{question.name}",
        summary=question.title,
        description=question.purpose,
        openapi_extra={"parameters": parameters},
    )
    def answer(request: HttpRequest) -> Any:
        given = {name: sent for name, sent in request.GET.lists() if name in names}
        form = question.asked(given, request.user)
        form.spelling = str
        require_view(request, *form.tables())
        if faults := form.faults():
            raise ValidationError([fault(name, message) for name, message in faults])
        return unchecked(form.answer())


for each in QUESTIONS:
    add_endpoint(each)

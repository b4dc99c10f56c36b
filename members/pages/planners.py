"""A page for each question. A question is all in the address, so that it can be shared."""

from collections.abc import Iterator
from typing import NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from members import preferences
from members.pages.site import member_page, show, suggestions, user_of
from planner.fields import NameField, Suggestion, UnclearName
from planner.question import Question
from planner.questions import QUESTIONS
from planner.reservations import claim_lines
from toolkit.permissions import may_view, require_view


class Fault(NamedTuple):
    name: str
    label: str
    message: str
    choices: list[tuple[str, Suggestion]]  # What an unclear name may mean, each with its address.


def faults_in(request: HttpRequest, form: Question) -> Iterator[Fault]:
    fields = {field.html_name: field for field in form}
    for name, error in form.errors_by_name():
        bound, choices = fields.get(name), []
        message = error.messages[0]
        if bound and isinstance(error, UnclearName) and isinstance(bound.field, NameField):
            message = f"“{error.typed}” has {len(error.found):,} matches. Which one?"
            for choice in bound.field.choices_for(error, bound.data):
                query = request.GET.copy()
                query[name] = choice.value
                choices.append((f"?{query.urlencode()}#answer", choice))
        yield Fault(name, str(bound.label) if bound else name, message, choices)


def questions_for(request: HttpRequest) -> list[type[Question]]:
    return [question for question in QUESTIONS if may_view(request, *question.needs)]


@member_page
def first(request: HttpRequest) -> HttpResponse:
    """The first that the reader may ask."""
    question = next(iter(questions_for(request)), QUESTIONS[0])
    return redirect(f"members:plan-{question.name}")


@member_page
def plan(request: HttpRequest, question: type[Question]) -> HttpResponse:
    """With no parameters, or with `fill` among them, the form is only filled in."""
    user = user_of(request)
    if request.GET and "fill" not in request.GET:
        form = question.asked(dict(request.GET.lists()), user)
    else:
        form = question(initial=preferences.recall(user, question))
        for field in form:
            if field.html_name in request.GET:
                form.initial[field.name] = request.GET[field.html_name]
    require_view(request, *form.tables())
    faults = list(faults_in(request, form))
    answer = form.answer() if form.is_bound and not faults else None
    # A link that someone shared has their ship and money in it, not the reader's.
    if answer and request.headers.get("Sec-Fetch-Site") not in ("none", "cross-site"):
        preferences.remember(user, form)
    return show(
        request,
        "plan",
        question.title,
        questions=questions_for(request),
        form=form,
        faults=faults,
        plan=answer,
        claimed=list(claim_lines(answer.get("claimed", []))) if answer else [],
    )


@member_page
def suggest(request: HttpRequest, question: type[Question]) -> HttpResponse:
    require_view(request, *question.needs)
    return suggestions(request, question())

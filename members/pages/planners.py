"""The planners' pages. The address holds the whole question, so that it can be shared."""

import re

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from members import preferences
from members.pages.faults import faults_in
from members.pages.site import member_page, show, suggestions, user_of
from planner.question import Question
from planner.questions import QUESTIONS
from planner.reservations import claim_line
from toolkit.permissions import may_view, require_view

# The page's own parameters. FILL fills the form in and plans nothing. REMEMBER comes only from
# the form itself and holds the id of its user, so a shared link cannot change what is remembered.
FILL, REMEMBER = "fill", "remember"
# What other sites add to a link that they pass on.
TRACKING = re.compile(r"utm_\w+|mc_\w+|_g[al]|\w*clid|igsh(id)?|ref|si")


def questions_for(request: HttpRequest) -> list[type[Question]]:
    return [question for question in QUESTIONS if may_view(request, *question.needs)]


@member_page
def first(request: HttpRequest) -> HttpResponse:
    """Redirect to the first planner that the reader may use."""
    question = next(iter(questions_for(request)), QUESTIONS[0])
    return redirect(f"members:plan-{question.name}")


@member_page
def plan(request: HttpRequest, question: type[Question]) -> HttpResponse:
    """Answer the question in the address. If it holds none, only show the form."""
    user = user_of(request)
    fields = {field.html_name: field.name for field in question()}
    given = {name: values for name, values in request.GET.lists() if name in fields}
    if given and FILL not in request.GET:
        form = question.asked(given, user)
    else:
        typed = {fields[name]: values[-1] for name, values in given.items()}
        usual = preferences.recall(user, question)
        if "ship" in typed:  # A remembered hold would be used in place of this ship's.
            usual.pop("scu", None)
        form = question(initial=usual | typed)
    require_view(request, *form.tables())
    if form.is_valid() and request.GET.get(REMEMBER) == str(user.pk):
        preferences.remember(user, form)
        shareable = request.GET.copy()
        del shareable[REMEMBER]
        return redirect(f"{request.path}?{shareable.urlencode()}#answer")
    answer = form.answer() if form.is_valid() else None
    claimed = answer.get("claimed", []) if answer else []
    unknown = request.GET.keys() - {*fields, FILL, REMEMBER}
    return show(
        request,
        "plan",
        question.title,
        questions=questions_for(request),
        form=form,
        faults=list(faults_in(form, request.GET, "#answer")),
        ignored=sorted(name for name in unknown if not TRACKING.fullmatch(name)),
        plan=answer,
        is_answered=bool(answer and (not question.results or answer[question.results])),
        claimed=list(map(claim_line, claimed)),
        claimants=sorted({each["by"] for each in claimed if each["by"]}, key=str.casefold),
    )


@member_page
def suggest(request: HttpRequest, question: type[Question]) -> HttpResponse:
    require_view(request, *question.needs)
    return suggestions(request, question())

"""A page for each question. A question is all in the address, so that it can be shared."""

from django.contrib import admin
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

from planner.fields import SuggestingField
from planner.question import Question
from planner.questions import QUESTIONS
from toolkit.admin.site import admin_page
from toolkit.permissions import require_view


def add_pages(question: type[Question]) -> None:
    @admin_page(f"plan/{question.name}/", f"plan-{question.name}")
    def page(request: HttpRequest) -> HttpResponse:
        form = question.asked(dict(request.GET.lists())) if request.GET else question()
        require_view(request, *form.tables())
        faults, labels = form.faults(), {field.html_name: field.label for field in form}
        context = {
            "title": question.title,
            "form": form,
            "faults": [(name, labels.get(name, name), message) for name, message in faults],
            "plan": form.answer() if form.is_bound and not faults else None,
        }
        return render(request, "planner/page.html", admin.site.each_context(request) | context)

    @admin_page(f"plan/{question.name}/suggest/", f"plan-{question.name}-suggest")
    def suggest(request: HttpRequest) -> HttpResponse:
        require_view(request, *question.needs)
        fields = {bound.html_name: bound.field for bound in question()}
        field = fields.get(request.GET.get("field", ""))
        if not isinstance(field, SuggestingField):
            raise Http404
        found = field.suggestions(request.GET.get("q", ""))
        return JsonResponse({"suggestions": [each._asdict() for each in found]})


for each in QUESTIONS:
    add_pages(each)

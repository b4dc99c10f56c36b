"""The base of the lists' filters."""

from collections.abc import Iterator
from typing import Any

from django.contrib.admin import SimpleListFilter
from django.contrib.admin.options import IncorrectLookupParameters
from django.db.models import QuerySet
from django.http import HttpRequest

Choices = list[tuple[str, str]]


class Choice(SimpleListFilter):
    """This filter offers a list of options. `narrow` is given the chosen one, or None."""

    options: Choices = []
    unchosen = "All"
    help_text = ""  # Shown below the options.

    def lookups(self, request: HttpRequest, model_admin: Any) -> Choices:
        return self.options

    def choices(self, changelist: Any) -> Iterator[Any]:
        first, *others = super().choices(changelist)
        yield from [{**first, "display": self.unchosen}, *others]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if self.value() not in (None, *dict(self.lookup_choices)):
            raise IncorrectLookupParameters(f"There is no such {self.parameter_name}.")
        return self.narrow(queryset, self.value())

    def narrow(self, rows: Any, value: Any) -> QuerySet[Any]:
        raise NotImplementedError

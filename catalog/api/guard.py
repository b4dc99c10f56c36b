"""Refusing the parameters that an operation would otherwise misread or ignore."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponseBase
from ninja.errors import ValidationError
from ninja.operation import Operation

from catalog.api.errors import refuse

View = Callable[..., HttpResponseBase]


def strict_parameters(run: Any) -> View:
    """A view decorator for ninja. Add it first, so that it is given the operation's own `run`."""

    @wraps(run)
    def checked(request: HttpRequest, **path: str) -> HttpResponseBase:
        operation: Operation = run.__self__
        try:
            check(operation, request, path)
        except ValidationError as error:
            return operation.api.on_exception(request, error)
        response: HttpResponseBase = run(request, **path)
        return response

    return checked


def check(operation: Operation, request: HttpRequest, path: dict[str, str]) -> None:
    queries = [model for model in operation.models if model.__ninja_param_source__ == "query"]
    known = [name for model in queries for name in model.__ninja_flatten_map__]
    lists = [name for model in queries for name in model.__ninja_collection_fields__]
    for name, values in request.GET.lists():
        if name not in known:
            raise refuse(name, f"Unknown parameter. This takes: {', '.join(known) or 'none'}.")
        if len(set(values)) > 1 and name not in lists:
            raise refuse(name, "This takes one value, and was given several.")
    for source, sent in {"query": request.GET.lists(), "path": path.items()}.items():
        for name, value in sent:
            if "\0" in "".join(value):
                raise refuse(name, "This cannot hold a NUL character.", source=source)

"""Refusing the parameters that an operation would otherwise misread or ignore."""

import json
from collections.abc import Callable, Iterator
from functools import cache, wraps
from typing import Any, get_origin, get_type_hints

from django.http import HttpRequest, HttpResponseBase
from ninja.errors import ValidationError
from ninja.operation import Operation
from pydantic import BaseModel

from toolkit.api.errors import fault

UNKNOWN = "Unknown parameter."
NUL = "This cannot hold a NUL character."


def strict_parameters(run: Any) -> Callable[..., HttpResponseBase]:
    """Wrap an operation's `run` to refuse stray parameters. Add this decorator to ninja first."""

    @wraps(run)
    def checked(request: HttpRequest, **path: str) -> Any:
        operation: Operation = run.__self__
        if faults := list(nul_faults(request, path)):
            return operation.api.on_exception(request, ValidationError(faults))
        faults = list(unknown_or_repeated(request, parameters_of(operation)))
        if not faults:
            return run(request, **path)
        # A request that only reads is tried too, so that one reply lists all of its faults.
        if request.method == "GET" and (tried := run(request, **path)).status_code == 422:
            faults += json.loads(tried.content)["detail"]
        return operation.api.on_exception(request, ValidationError(faults))

    return checked


@cache
def parameters_of(operation: Operation) -> dict[str, bool]:
    """Return the operation's query parameters, each with whether it takes several values."""
    described = (operation.openapi_extra or {}).get("parameters", [])
    return {each["name"]: each["schema"]["type"] == "array" for each in described} | {
        name: get_origin(field.annotation) is list
        for argument, hint in get_type_hints(operation.view_func).items()
        if argument != "return" and isinstance(hint, type) and issubclass(hint, BaseModel)
        for name, field in hint.model_fields.items()
    }


def unknown_or_repeated(request: HttpRequest, known: dict[str, bool]) -> Iterator[dict[str, Any]]:
    for name, values in request.GET.lists():
        if name not in known:
            yield fault(name, f"{UNKNOWN} This takes: {', '.join(known) or 'none'}.")
        elif len(set(values)) > 1 and not known[name]:
            yield fault(name, "This takes one value, and was given several.")


def nul_faults(request: HttpRequest, path: dict[str, str]) -> Iterator[dict[str, Any]]:
    yield from (fault(name, NUL) for name, sent in request.GET.lists() if "\0" in "".join(sent))
    yield from (fault(name, NUL, source="path") for name, sent in path.items() if "\0" in str(sent))

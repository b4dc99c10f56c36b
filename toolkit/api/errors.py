"""The API's error replies, and their description in OpenAPI."""

from typing import Any

from ninja.errors import ValidationError

TEXT = {"type": "string"}
FAULT = {"type": "object", "properties": {"type": TEXT, "loc": {"type": "array"}, "msg": TEXT}}
REFUSALS = {
    401: ("There is no valid token or sign-in.", TEXT),
    403: ("The caller lacks a permission.", TEXT),
    404: ("There is no such row.", TEXT),
    422: ("A parameter is at fault, and `loc` names it.", {"type": "array", "items": FAULT}),
}


def fault(parameter: str, message: str, *, source: str = "query") -> dict[str, Any]:
    """Return one entry of a 422, in the form that pydantic gives its own."""
    return {"type": "value_error", "loc": [source, parameter], "msg": message}


def refuse(parameter: str, message: str, *, source: str = "query") -> ValidationError:
    return ValidationError([fault(parameter, message, source=source)])


def describe_refusals(openapi: dict[str, Any]) -> dict[str, Any]:
    """Add the responses that every operation shares to an OpenAPI document."""
    shared = openapi["components"]["responses"] = {}
    for status, (meaning, detail) in REFUSALS.items():
        schema = {"type": "object", "properties": {"detail": detail}, "required": ["detail"]}
        content = {"application/json": {"schema": schema}}
        shared[str(status)] = {"description": meaning, "content": content}
    references = {status: {"$ref": f"#/components/responses/{status}"} for status in REFUSALS}
    for methods in openapi["paths"].values():
        for operation in methods.values():
            operation["responses"] = references | operation["responses"]
    return openapi

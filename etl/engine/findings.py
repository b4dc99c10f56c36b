"""Something wrong with a record or a reply, on its way to becoming a warning."""

import json
from dataclasses import dataclass
from typing import Any

from etl.engine.values import UNSTORABLE
from etl.models import DataWarning
from etl.uex.privacy import public

Code = DataWarning.Code
Severity = DataWarning.Severity


@dataclass(slots=True)
class Finding:
    code: Code
    severity: Severity
    message: str
    key: str = ""
    value: str = ""
    skipped: bool = False
    uex_id: int | None = None
    record: Any = None


def shown(value: Any) -> str:
    """A sent value, short and safe enough to quote in a message."""
    text = storable(json.dumps(public(value), ensure_ascii=False))
    return text if len(text) <= 80 else f"{text[:77]}..."


def storable(text: str) -> str:
    return UNSTORABLE.sub("\ufffd", text)


def payload(record: Any) -> str:
    """The record as JSON that PostgreSQL accepts, less what is private."""
    return json.dumps(as_jsonb(public(record)))


def as_jsonb(value: Any) -> Any:
    match value:
        case str():
            return storable(value)
        case float() if value - value != 0:  # NaN or infinite.
            return str(value)
        case list():
            return [as_jsonb(each) for each in value]
        case dict():
            return {storable(key): as_jsonb(each) for key, each in value.items()}
    return value

"""Getting the records out of a reply's body, and putting them into one."""

import json
from typing import Any

import msgspec

from etl.uex.source import Request, SourceError

MAX_BYTES = 100_000_000
TOO_LARGE = f"it is larger than the limit of {MAX_BYTES // 1_000_000} MB"
OVER_QUOTA = "requests_limit_reached"


class OverQuotaError(SourceError):
    pass


def records_in(body: bytes, request: Request) -> list[Any]:
    try:
        document = json.loads(body)
    except RecursionError:
        raise SourceError("its JSON is nested too deeply") from None
    except UnicodeDecodeError as error:
        raise SourceError(f"it is not UTF-8 text (see byte {error.start})") from None
    except json.JSONDecodeError as error:
        found = error.doc[error.pos : error.pos + 3]
        place = (
            f"{found!r} at line {error.lineno}, column {error.colno}" if found else "it ends early"
        )
        raise SourceError(f"it is not complete, valid JSON ({error.msg}: {place})") from None
    except ValueError:
        raise SourceError("it holds a number with thousands of digits") from None

    data = document
    if isinstance(document, dict) and ("status" in document or "data" in document):
        # An error can carry `data: []`, so the status comes first.
        check_status(document)
        data = document.get("data")
    elif not isinstance(document, dict if request.is_object else list):
        raise SourceError("it holds neither UEX's envelope nor a list of records")

    if not data:
        return []
    if request.is_object and isinstance(data, dict):
        return [data]
    if not isinstance(data, list):
        raise SourceError("its data is not a list of records")
    return data


def check_status(envelope: dict[str, Any]) -> None:
    status, message = envelope.get("status", "ok"), envelope.get("message")
    if status == "ok":
        return
    if OVER_QUOTA in f"{status} {message}":
        raise OverQuotaError(f"UEX says that the quota is used up ({OVER_QUOTA})")
    raise SourceError(f"its status is {status!r:.100}" + (f": {message!r:.300}" if message else ""))


def to_json(value: Any) -> bytes:
    """Return compact JSON. msgspec writes it eight times as fast as `json`."""
    return msgspec.json.encode(value)


def envelope(data_json: bytes, *, status: str = "ok", code: int = 200, message: str = "") -> bytes:
    """Return the body that UEX would send around some data."""
    parts = (to_json(status), code, data_json, to_json(message))
    return b'{"status":%b,"http_code":%d,"data":%b,"message":%b}' % parts


def enveloped(records: list[Any], request: Request) -> bytes:
    """Return a body that reads back as these records, even those that are not valid Unicode."""
    data = records[0] if request.is_object and len(records) == 1 else records
    return envelope(json.dumps(data).encode())

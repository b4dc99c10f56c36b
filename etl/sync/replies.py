"""Storing each step's latest sound reply, and reading it back for the mirror."""

import json
import zlib
from concurrent.futures import Future, ThreadPoolExecutor
from hashlib import sha256
from typing import Any

import psycopg
from django.db import connection

from etl.engine.results import as_jsonb
from etl.engine.step import Step
from etl.engine.values import Values, read_id, reading
from etl.models import StoredReply
from etl.uex.envelope import to_json
from toolkit.bulk import tuples_of

DIGEST = "SELECT digest FROM station_etl_replies WHERE endpoint = %s"
STORE = """
INSERT INTO station_etl_replies (endpoint, compressed, digest) VALUES (%s, %s, %s)
ON CONFLICT (endpoint) DO UPDATE SET compressed = excluded.compressed, digest = excluded.digest
"""


def stored_json(endpoint: str) -> bytes:
    """Return the endpoint's stored records as a JSON list, which is empty if there are none."""
    reply = StoredReply.objects.filter(endpoint=endpoint).first()
    return zlib.decompress(reply.compressed) if reply else b"[]"


class PendingReply:
    """A pending reply holds a step's records until it is known whether to store them."""

    def __init__(self, step: Step) -> None:
        self.step, self.endpoint = step, step.endpoint or ""
        self._compressed: Future[bytes] | None = None  # None while they are the stored records.

    def prepare(self, records: list[Values]) -> None:
        """Start to compress the records on another core, while the step reads them."""
        records_json = valid_json(records)
        self._digest, self._compressed = sha256(records_json).hexdigest(), None
        self._stored_digest = next((d for (d,) in tuples_of(DIGEST, [self.endpoint])), None)
        if self._digest != self._stored_digest:
            pool = ThreadPoolExecutor(1)
            self._compressed = pool.submit(zlib.compress, records_json, level=1)
            pool.shutdown(wait=False)

    def store(self) -> None:
        """Store the records in the step's transaction, unless they are stored already."""
        if self._compressed:
            # Django's cursor would write the bytes into the statement, at six times their size.
            with psycopg.Cursor(connection.connection) as cursor:
                cursor.execute(STORE, [self.endpoint, self._compressed.result(), self._digest])

    def store_with_held_rows(self, row_ids: list[str]) -> None:
        """Store the records, followed by the earlier ones of the rows that a hold keeps.

        With no earlier reply, nothing is stored, since a client would take the rows for deleted.
        """
        if not (self._compressed and self._stored_digest):
            return
        columns = [column for column in self.step.columns if column.name in self.step.identity]
        names = [f"{c.field.name}__uex_id" if c.is_reference else c.name for c in columns]
        held = set(self.step.model.objects.filter(pk__in=row_ids).values_list(*names))

        def identity(record: Values) -> tuple[Any, ...]:
            return tuple(reading(read_id, record.get(c.key_in(record))) for c in columns)

        earlier = [
            each for each in json.loads(stored_json(self.endpoint)) if identity(each) in held
        ]
        self.prepare(json.loads(zlib.decompress(self._compressed.result())) + earlier)
        self.store()


def valid_json(records: list[Values]) -> bytes:
    """Return the records' JSON. UEX's can hold half of a surrogate pair, which UTF-8 cannot."""
    try:
        return to_json(records)
    except UnicodeEncodeError:
        return to_json(as_jsonb(records))

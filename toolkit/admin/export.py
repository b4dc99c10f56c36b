"""An admin list as CSV."""

from typing import Any

from django.db.models import QuerySet
from django.http import StreamingHttpResponse

from toolkit.spreadsheets import columns_for, download, query_chunks


def csv_response(rows: QuerySet[Any], more: dict[str, Any]) -> StreamingHttpResponse:
    """Return the rows with every field, names first, and then `more` expressions by heading."""
    meta, naming = rows.model._meta, ("uex_id", "name")
    fields = sorted(meta.fields, key=lambda each: (each.name not in naming, not each.is_relation))
    return download(meta.db_table, query_chunks(rows, columns_for(fields) | more))

"""A large first load sets its foreign keys and indexes aside, and must bring them all back."""

import pytest
from django.db import IntegrityError, connection, transaction

from catalog.models import Item
from etl.engine import tables
from etl.notices import own_connection
from tests.etl.records import many, named

DEFINITIONS = """
SELECT conname || pg_get_constraintdef(oid), oid FROM pg_constraint WHERE conrelid = %(t)s::regclass
UNION SELECT pg_get_indexdef(indexrelid), indexrelid FROM pg_index WHERE indrelid = %(t)s::regclass
"""


def definitions():
    with connection.cursor() as cursor:
        cursor.execute(DEFINITIONS, {"t": "station_items"})
        return dict(cursor.fetchall())


def load(sync):
    items = many(tables.MANY_ROWS, id_category=1, id_parent=1)
    assert sync(categories=[named(1)], items=items)["items"].created == len(items)


def test_every_key_and_index_is_made_again(sync):
    before = definitions()
    load(sync)
    assert definitions().keys() == before.keys()
    assert definitions() != before


def test_a_row_that_breaks_a_key_still_fails(db):
    with pytest.raises(IntegrityError), transaction.atomic(), tables.bulk_loading(Item):
        Item.objects.create(uex_id=1, name="Stray", category_id="0" * 32)


def test_it_does_not_wait_for_a_reader(sync):
    before = definitions()
    with own_connection() as reader:
        reader.execute("BEGIN; SELECT FROM station_companies")
        load(sync)
    assert definitions() == before

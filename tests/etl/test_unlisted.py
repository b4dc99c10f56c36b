"""The catalog's list of the rows that UEX has dropped and a hold keeps."""

from datetime import timedelta

import pytest
from django.db import connection

from catalog.models import Terminal
from catalog.models.base import UnlistedRow
from etl.sync.runner import Options
from tests.etl.records import many

TERMINALS = many(20, date_modified=200)
DERIVED = "station_terminal_distances"


def unlisted():
    entries = UnlistedRow.objects.values("row_id")
    found = sorted(Terminal.objects.filter(id__in=entries).values_list("uex_id", flat=True))
    assert len(found) == UnlistedRow.objects.count()
    return found


def table_versions():
    with connection.cursor() as cursor:
        cursor.execute("SELECT * FROM station_table_versions WHERE table_name <> %s", [DERIVED])
        return set(cursor.fetchall())


@pytest.fixture(autouse=True)
def half_dropped(sync, time_machine):
    time_machine.move_to(1_800_000_000)
    sync(terminals=TERMINALS)
    sync(terminals=TERMINALS[:10])


def test_a_kept_row_is_unlisted_until_uex_lists_it_again(sync):
    assert unlisted() == list(range(11, 21))
    sync(terminals=TERMINALS[1:12])
    assert unlisted() == [1, *range(13, 21)]
    sync(terminals=TERMINALS)
    assert unlisted() == []


def test_the_same_reply_again_writes_nothing(sync):
    before = table_versions()
    sync(terminals=TERMINALS[:10])
    assert table_versions() == before


@pytest.mark.parametrize("reply", [[], ["junk"]])
def test_a_reply_without_records_leaves_the_list_as_it_was(sync, reply):
    sync(terminals=reply)
    assert unlisted() == list(range(11, 21))
    sync(Options(allow_retire=True), terminals=reply)
    assert unlisted() == []


def test_a_rejected_reply_still_says_what_it_lacks(sync):
    assert sync(terminals=many(19, date_modified=100))["terminals"].status == "held"
    assert unlisted() == [20]


def test_a_retired_row_leaves_the_list(sync, time_machine):
    time_machine.shift(timedelta(hours=23))
    sync(terminals=TERMINALS[:3])
    time_machine.shift(timedelta(hours=1))
    sync(terminals=TERMINALS[:3])
    assert unlisted() == list(range(4, 11))

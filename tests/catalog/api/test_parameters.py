"""Parameters as people type them, and those that must be refused."""

from datetime import UTC, datetime

import pytest

from catalog.models import StarSystem

HUGE = "9" * 200


@pytest.mark.parametrize(
    ("address", "parameter"),
    [
        ("terminals?sytem=1", "sytem"),
        ("terminals/1?limit=1", "limit"),
        ("vehicles?pad=L", "pad"),
        ("terminals?live=true&live=false", "live"),
        ("terminals?live=perhaps", "live"),
        ("terminals?limit=0", "limit"),
        ("terminals?limit=1001", "limit"),
        ("terminals?pad=XXL", "pad"),
        ("terminals?facility=has_pool", "facility"),
        ("terminals?system=", "system"),
        (f"terminals?system={HUGE}", "system"),
        (f"terminals?orbit={HUGE * 30}", "orbit"),
        ("terminals?name=a%00b", "name"),
        ("terminals/a%00b", "key"),
        ("terminals?after=x", "after"),
        ("terminals?after=1,2", "after"),
        ("terminals?after=1&changed_since=2020-01-01", "after"),
        ("terminals?changed_since=yesterday", "changed_since"),
        (f"terminals?changed_since={HUGE}", "changed_since"),
        ("terminals?changed_since=0001-01-01T00:00%2B10:00", "changed_since"),
        ("search", "q"),
        ("search?q=a&kind=person", "kind"),
    ],
    ids=lambda value: value[:50],
)
def test_a_bad_parameter_is_named(get, address, parameter):
    [fault] = get(address, 422)["detail"]
    assert fault["loc"][1] == parameter


def test_huge_numbers_name_no_row(sample, get):
    for table in ("terminals", "commodity-price-history", "etl/runs", "game-versions"):
        get(f"{table}/{HUGE}", 404)
    assert get("terminals", after=HUGE)["results"] == []
    assert get("terminals", after=HUGE[:32], limit=1)["results"] == []
    assert get("terminals", after=f"2000-01-01,{HUGE}", changed_since=0)["results"]


@pytest.mark.parametrize(
    "midnight",
    [
        "2027-03-01",
        "2027-03-01 00:00",
        "2027-03-01T00:00:00Z",
        "2027-03-01T02:00:00%2B02:00",
        "2027-03-01T02:00:00+02:00",
        "2027-03-01T20:00+20:00",
        "1803859200",
    ],
)
def test_a_time_means_the_same_however_it_is_written(sync, get, midnight):
    sync(star_systems=[{"id": 1, "name": "On time"}, {"id": 2, "name": "Just after"}])
    for uex_id in (1, 2):
        time = datetime(2027, 3, 1, microsecond=uex_id - 1, tzinfo=UTC)
        StarSystem.objects.filter(uex_id=uex_id).update(updated_at=time)
    [row] = get(f"star-systems?changed_since={midnight}")["results"]
    assert row["name"] == "Just after"


def test_addresses_forgive_a_closing_slash_and_fail_as_json(api_client, get):
    assert api_client.get("/api/terminals/?pad=L")["Location"] == "/api/terminals?pad=L"
    assert api_client.get("/api/")["Location"] == "/api/docs"
    assert "/api/docs" in get("starships", 404)["detail"]

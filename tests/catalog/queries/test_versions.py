from datetime import UTC, datetime, timedelta

from django.utils import timezone

from catalog.queries.versions import live_version, release_dates

MARCH, APRIL = datetime(2026, 3, 5, tzinfo=UTC), datetime(2026, 4, 9, tzinfo=UTC)


def releases(dates):
    return [
        {"id": number, "game_version": name, "date_added": at and int(at.timestamp())}
        for number, (name, at) in enumerate(dates.items(), 1)
    ]


def test_no_version_is_known_before_a_sync(db):
    assert (live_version(), release_dates()) == (None, {})


def test_the_first_version_seen_has_no_date(sync):
    sync(game_versions={"live": "9.1"})
    assert (live_version(), release_dates()) == (("9.1", None), {})


def test_an_unlisted_version_dates_from_when_it_was_first_seen(sync):
    sync(game_versions={"live": "9.1"}, game_versions_all=releases({"9.1": MARCH}))
    before = timezone.now()
    sync(game_versions={"live": "9.2"})
    seen = live_version().released_at
    assert before <= seen <= timezone.now()

    assert sync(game_versions={"live": "9.2"})["game-versions"].updated == 0
    sync(game_versions={"live": "9.2", "ptu": "9.3"})
    assert live_version() == ("9.2", seen)
    assert list(release_dates().items()) == [("9.1", MARCH), ("9.2", seen)]


def test_the_date_that_uex_lists_wins(sync):
    sync(game_versions={"live": "9.1"})
    listed = releases({"9.2": APRIL, "Hangar Preview": 0, "9.1": MARCH})
    sync(game_versions={"live": "9.2"}, game_versions_all=listed)
    assert live_version() == ("9.2", APRIL)
    assert list(release_dates().items()) == [("9.1", MARCH), ("9.2", APRIL)]


def test_a_release_date_in_the_future_is_ignored(sync):
    listed = releases({"9.1": timezone.now() + timedelta(days=9)})
    sync(game_versions={"live": "9.1"}, game_versions_all=listed)
    assert (live_version(), release_dates()) == (("9.1", None), {})

"""An acknowledgement covers the problem that its page showed, and no other."""

import re

import pytest
from django.utils import timezone

from etl.models import DataWarning
from tests.etl.records import named
from tests.support.admin import text_of, url_of
from toolkit.pages.display import list_url


def seen_on(client, url):
    """Return the mark that all of the page's forms would post."""
    [seen] = set(re.findall(r'name="seen" value="(\d+)"', client.get(url).text))
    return seen


def waiting():
    return set(DataWarning.objects.needing_attention().values_list("uex_id", flat=True))


@pytest.mark.parametrize("select_across", [0, 1])
def test_a_stale_list_leaves_what_arrived_changed_or_came_back(sync, admin_client, select_across):
    def sync_factions(*factions):
        sync(star_systems=[named(n, id_faction=id_) for n, id_ in enumerate(factions, start=1)])

    sync_factions(9, 9, 9)
    sync_factions(9, 9, 0)
    url = list_url(DataWarning)
    assert admin_client.get(url).text.count('name="seen"') == 2  # The cause's form and the list's.
    seen = seen_on(admin_client, url)
    sync_factions(9, 8, 9, 9)

    ticked = list(DataWarning.objects.values_list("pk", flat=True))
    posted = {"action": "acknowledge", "select_across": select_across, "_selected_action": ticked}
    text = text_of(admin_client.post(url, posted | {"seen": seen}, follow=True))
    assert waiting() == {2, 3, 4}
    assert "Acknowledged 1 warning." in text
    assert "3 warnings arrived or changed after the page was loaded" in text

    admin_client.post(url, posted | {"seen": seen_on(admin_client, url)})
    assert not waiting()


def test_a_warnings_stale_page_shows_it_again(sync, admin_client):
    sync(star_systems=[named(1, id_faction=9)])
    url = url_of(DataWarning.objects.get())
    seen = seen_on(admin_client, url)
    sync(star_systems=[named(1, id_faction=8)])
    assert admin_client.post(url, {"action": "acknowledge", "seen": seen}).url == url
    for unusable in ({"seen": "x"}, {"seen": ""}, {}):
        assert admin_client.post(url, {"action": "acknowledge"} | unusable).status_code == 400
    assert waiting() == {1}


def test_other_system_wakes_when_either_system_changes(sync):
    def sync_systems(of_station, of_orbit):
        sync(
            star_systems=[named(number) for number in (1, 2, 3)],
            orbits=[named(10, id_star_system=of_orbit)],
            space_stations=[named(5, id_orbit=10, id_star_system=of_station)],
        )
        is_awake = bool(waiting())
        DataWarning.objects.filter(code="other_system").update(acknowledged_at=timezone.now())
        return is_awake

    pairs = [(1, 2), (1, 2), (3, 2), (3, 1)]
    assert [sync_systems(*pair) for pair in pairs] == [True, False, True, True]


def test_a_duplicate_wakes_when_what_differs_changes_but_not_when_the_order_does(sync):
    def sync_codes(*codes):
        sync(star_systems=[named(1, code=code) for code in codes])
        is_awake = bool(waiting())
        DataWarning.objects.update(acknowledged_at=timezone.now())
        return is_awake

    assert [sync_codes(*codes) for codes in ("AB", "BA", "CA")] == [True, False, True]

"""The list of warnings, a warning's page, and the way from there to a mapping."""

import re

import pytest
from django.utils.html import escape

from catalog.models import Orbit, SpaceStation
from etl import tasks
from etl.models import DataWarning, Mapping, Run
from tests.etl.admin.mapping import SUBJECT, add_mapping
from tests.support.admin import listed, staff, text_of, url_of
from toolkit.pages.display import list_url

pytestmark = pytest.mark.usefixtures("sample")


def acknowledgement():
    return {"action": "acknowledge", "seen": DataWarning.objects.last_raised_in()}


def acknowledge(client, **filters):
    choice = acknowledgement() | {"select_across": 1, "_selected_action": 1}
    return client.post(list_url(DataWarning, **filters), choice)


def test_open_warnings_come_first_and_the_gravest_of_them(admin_client):
    add_mapping(admin_client, "4")
    tasks.sync()
    acknowledge(admin_client, step_name="moons-sync")
    *new, acknowledged, resolved = listed(admin_client.get(list_url(DataWarning, state="all")))
    assert (acknowledged.step_name, resolved.uex_id) == ("moons-sync", 7)
    assert [warning.severity for warning in new] == ["error"] * 2 + ["warn"] * 7
    assert listed(admin_client.get(list_url(DataWarning))) == [*new, acknowledged]


def test_causes_are_counted_within_the_filters(admin_client):
    DataWarning.objects.filter(uex_id=38).update(key="id_orbit")
    url = list_url(DataWarning, step_name="terminals-sync", severity__exact="warn")
    causes = admin_client.get(url).context["causes"]
    assert [(c.key, c.count) for c, _ in causes] == [("id_orbit", 2), ("id_space_station", 1)]
    assert {warning.uex_id for warning in listed(admin_client.get(causes[0][1]))} == {19, 38}


def test_an_earlier_run_still_lists_the_warnings_that_it_raised(admin_client):
    add_mapping(admin_client, "4")
    tasks.sync()
    counts = [
        len(listed(admin_client.get(list_url(DataWarning, run=run.pk, state="all"))))
        for run in Run.objects.order_by("started_at")
    ]
    assert counts == [11, 10]


def test_acknowledging_on_a_warnings_page_leads_back_to_the_list_as_it_was(admin_client):
    filtered = list_url(DataWarning, state="new", step_name="terminals-sync")
    url = re.search(r'<th class="field-message.*?href="(.*?)"', admin_client.get(filtered).text)[1]
    assert f'href="{escape(filtered)}"' in admin_client.get(url).text  # In the header.
    assert staff("view_datawarning").post(url, acknowledgement()).status_code == 403
    assert admin_client.post(url, acknowledgement()).url == filtered
    assert len(listed(admin_client.get(filtered))) == 3
    admin_client.post(url, {"action": "unacknowledge"})
    assert len(listed(admin_client.get(filtered))) == 4


def test_acknowledged_warnings_stay_quiet_through_a_sync(admin_client):
    acknowledge(admin_client, step_name="terminals-sync")
    tasks.sync()
    quiet = listed(admin_client.get(list_url(DataWarning, state="acknowledged")))
    assert [warning.step_name for warning in quiet] == ["terminals-sync"] * 4

    undo = {"action": "unacknowledge", "_selected_action": quiet[0].pk}
    admin_client.post(list_url(DataWarning), undo)
    assert DataWarning.objects.exclude(acknowledged_at=None).count() == 3


def test_acknowledging_takes_a_post_and_the_permission(admin_client):
    acknowledge(staff("view_datawarning"))
    admin_client.get(list_url(DataWarning, action="acknowledge", select_across=1))
    assert DataWarning.objects.needing_attention().count() == 11
    acknowledge(staff("change_datawarning"))
    assert DataWarning.objects.needing_attention().count() == 0


def test_a_warning_links_to_its_row_its_run_and_a_prefilled_fix(admin_client):
    warning = DataWarning.objects.get(**SUBJECT)
    response = admin_client.get(url_of(warning))
    assert url_of(SpaceStation.objects.get(uex_id=7)) in response.text
    assert url_of(warning.run) in response.text
    assert 'name "Wayfarer\'s Rest"' in text_of(response)

    form = admin_client.get(response.context["fix_url"])
    assert 'name="uex_id" value="Wayfarer&#x27;s Rest' in form.text
    assert '<option value="Kiln, Cinderfall (' in form.text
    assert "Fix with a mapping" not in text_of(staff("view_datawarning").get(url_of(warning)))


def test_a_warning_shows_the_faulty_key_first(admin_client):
    warning = DataWarning.objects.filter(key="id_space_station", code="unknown_reference").first()
    assert "mappings applied id_space_station " in text_of(admin_client.get(url_of(warning)))


def test_the_filters_offer_the_records_that_were_skipped(admin_client):
    url = re.search(r'href="(\?[^"]*)">Skipped<', admin_client.get(list_url(DataWarning)).text)[1]
    found = listed(admin_client.get(list_url(DataWarning) + url))
    assert {warning.outcome for warning in found} == {"skipped"}


def test_a_warning_with_a_mapping_already_leads_to_that_mapping(admin_client):
    add_mapping(admin_client, "Kiln")
    url = admin_client.get(url_of(DataWarning.objects.get(**SUBJECT))).context["fix_url"]
    assert 'name="value" value="Kiln, Cinderfall (' in admin_client.get(url).text
    admin_client.post(url, {"value": "Evensong"})
    assert Mapping.objects.get().value == str(Orbit.objects.get(name="Evensong").uex_id)

import re

import pytest
from django.urls import reverse
from django.utils.html import escape

from catalog.models import Orbit, Outpost, SpaceStation, Terminal
from etl import tasks
from etl.admin.changes import summary
from etl.models import Change, DataWarning, Mapping, Run
from tests.support.admin import listed, plain, staff, text_of, url_of
from toolkit.pages.display import list_url

pytestmark = pytest.mark.usefixtures("sample")
SUBJECT = {"step_name": "space-stations-sync", "uex_id": 7, "key": "id_orbit"}


def add_mapping(client, value, **subject):
    return client.post(reverse("admin:etl_mapping_add"), SUBJECT | subject | {"value": value})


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
    [url] = re.findall(r'<th class="field-message.*?href="(.*?)"', admin_client.get(filtered).text)[
        :1
    ]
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
    text = text_of(admin_client.get(url_of(DataWarning.objects.get(**SUBJECT))))
    assert "with any mappings applied id_orbit " in text


def test_the_filters_offer_the_records_that_were_skipped(admin_client):
    url = re.search(r'href="(\?[^"]*)">Skipped<', admin_client.get(list_url(DataWarning)).text)[1]
    found = listed(admin_client.get(list_url(DataWarning) + url))
    assert {warning.outcome for warning in found} == {"skipped"}


def test_the_list_of_mappings_has_a_button_that_says_add(admin_client):
    assert "Add mapping" in text_of(admin_client.get(list_url(Mapping)))
    assert "Add mapping" not in text_of(staff("view_mapping").get(list_url(Mapping)))


def test_a_warning_with_a_mapping_already_leads_to_that_mapping(admin_client):
    add_mapping(admin_client, "Kiln")
    url = admin_client.get(url_of(DataWarning.objects.get(**SUBJECT))).context["fix_url"]
    assert 'name="value" value="Kiln, Cinderfall (' in admin_client.get(url).text
    admin_client.post(url, {"value": "Evensong"})
    assert Mapping.objects.get().value == str(Orbit.objects.get(name="Evensong").uex_id)


@pytest.mark.parametrize("typed", ["Kiln, Cinderfall ({})", "{}", " {} ", "kiln", " KILN "])
def test_a_target_is_taken_as_people_type_it(admin_client, typed):
    kiln = Orbit.objects.get(name="Kiln")
    add_mapping(admin_client, typed.format(kiln.uex_id))
    tasks.sync()
    assert SpaceStation.objects.get(uex_id=7).orbit == kiln


@pytest.mark.parametrize(
    ("typed", "subject", "message"),
    [
        ("Klin", {}, "No orbit goes by that. Did you mean Kiln, Cinderfall"),
        ("99", {}, "No orbit goes by that."),
        ("Twin", {}, "More than one orbit goes by that."),
        ("1", {"key": "id_nothing"}, "Select a valid choice."),
        ("perhaps", {"key": "has_clinic"}, "This value"),
        ("", {"key": "name"}, "This value cannot be blank"),
        ("Wayfarer's Rest", {"key": "name"}, "nothing would change"),
        ("Halcyon", {"key": "id_star_system", "uex_id": 1}, "nothing would change"),
        ("1", {"key": "is_available_live", "uex_id": 1}, "nothing would change"),
        ("M, large", {"key": "pad_types"}, "is not among XS, S, M, L, XL"),
        ("Q", {"step_name": "vehicles-sync", "uex_id": 1, "key": "pad_type"}, "is not among XS"),
        ("Kiln", {"uex_id": 999}, "No space station goes by that"),
        ("5", {"step_name": "fuel-prices-sync", "uex_id": 999, "key": "price_buy"}, "UEX lists no"),
    ],
)
def test_a_mapping_that_could_not_work_is_refused(admin_client, typed, subject, message):
    Orbit.objects.filter(uex_id__in=[1, 2]).update(name="Twin")
    assert message in text_of(add_mapping(admin_client, typed, **subject))
    assert not Mapping.objects.exists()


def test_a_mapping_names_its_record_and_its_value(admin_client):
    add_mapping(admin_client, "Kiln", uex_id="wayfarer's rest")
    kiln = f"Kiln ({Orbit.objects.get(name='Kiln').uex_id})"
    title = f"Wayfarer's Rest (7): id_orbit = {kiln}"
    text = text_of(admin_client.get(list_url(Mapping)))
    assert f"{title} ” was added" in text
    assert f"Wayfarer's Rest (7) space-stations-sync id_orbit {kiln}" in text
    url = url_of(Mapping.objects.get())
    assert 'value="Wayfarer&#x27;s Rest (7)"' in admin_client.get(url).text
    viewed = text_of(staff("view_mapping").get(url))
    assert "Record Wayfarer's Rest (7)" in viewed
    assert f"Value {kiln}" in viewed
    assert title in viewed
    ticked = {"action": "delete_selected", "_selected_action": Mapping.objects.get().pk}
    assert title in text_of(admin_client.post(list_url(Mapping), ticked))
    assert title in text_of(admin_client.get(url.replace("/change/", "/delete/")))


@pytest.mark.parametrize("syncs", [0, 1, 2])
def test_an_edit_back_to_what_uex_sends_is_refused(admin_client, syncs):
    add_mapping(admin_client, "Wayside", key="name")
    for _ in range(syncs):
        tasks.sync()
    url = url_of(Mapping.objects.get())
    assert "nothing would change" in text_of(admin_client.post(url, {"value": "Wayfarer's Rest"}))
    for value in ("Wayside", "Layby"):
        admin_client.post(url, {"value": value, "note": value})
        assert Mapping.objects.values_list("value", "note").get() == (value, value)


def test_a_second_mapping_of_a_key_leads_to_the_first(admin_client):
    add_mapping(admin_client, "m,XL", key="pad_types")
    refusal = add_mapping(admin_client, "S", key="pad_types")
    assert f'<a href="{url_of(Mapping.objects.get())}" class="st-link">Change that' in refusal.text


def test_the_warning_about_a_needless_mapping_names_its_record():
    system = SpaceStation.objects.get(uex_id=7).star_system
    Mapping.objects.create(**SUBJECT | {"key": "id_star_system"}, value=system.uex_id)
    tasks.sync()
    assert "Wayfarer's Rest" in DataWarning.objects.get(code="mapping_unused").message


def test_a_deleted_mapping_can_be_made_again_before_the_next_sync(admin_client):
    add_mapping(admin_client, "Kiln")
    tasks.sync()
    Mapping.objects.all().delete()
    add_mapping(admin_client, "Kiln")
    assert Mapping.objects.exists()


def test_a_run_shows_old_beside_new(admin_client):
    add_mapping(admin_client, "Kiln")
    tasks.sync()
    text = text_of(admin_client.get(url_of(Run.objects.latest("started_at"))))
    assert "Wayfarer's Rest updated orbit \N{EN DASH} → Kiln (" in text
    assert "space-stations-sync Completed \N{EN DASH} 1 " in text


def test_a_run_lists_the_steps_that_ran_before_those_still_fresh(admin_client):
    run = Run.objects.get()
    run.steps.exclude(step_name="items-sync").update(status="skipped")
    text = text_of(admin_client.get(url_of(run)))
    assert text.index("items-sync Completed") < text.index("Still fresh")


def test_a_name_with_an_id_from_another_table_is_refused(admin_client):
    outpost = Outpost.objects.get(uex_id=1)
    assert Terminal.objects.get(uex_id=1).name != outpost.name
    subject = {"step_name": "terminals-sync", "uex_id": f"{outpost.name} (1)", "key": "name"}
    assert "No terminal goes by that" in text_of(add_mapping(admin_client, "Other", **subject))
    orbit = Orbit.objects.get(uex_id=1)
    refusal = add_mapping(admin_client, f"{orbit.name} (1)", key="id_faction")
    assert "No faction goes by that" in text_of(refusal)
    assert "is required" in text_of(add_mapping(admin_client, "", step_name="", uex_id="Kiln (1)"))
    assert not Mapping.objects.exists()


@pytest.mark.parametrize("model", [Mapping, Change])
def test_a_list_is_searched_by_the_names_that_it_shows(admin_client, model):
    def found(typed):
        return len(listed(admin_client.get(list_url(model, q=typed))))

    add_mapping(admin_client, "Kiln")
    add_mapping(admin_client, 'The "Élan"', step_name="vehicles-sync", uex_id="Puffin", key="name")
    tasks.sync()
    Change.objects.exclude(step_name__in=["vehicles-sync", "space-stations-sync"]).delete()
    typed = ["kiln", "Wayfarer\u2019s Rest", "wayfarer kiln", 'The "Élan"', "vehicles-sync"]
    assert [found(each) for each in [*typed, "kiln Élan"]] == [1, 1, 1, 1, 1, 0]
    assert found("puffin") == (model is Change)  # Only a change shows the old name.


def test_a_rename_comes_first_and_the_fields_left_out_are_named():
    fields = ("code", "date_added", "faction", "is_visible", "name", "wiki")
    old, new = dict.fromkeys(fields, "Old"), dict.fromkeys(fields, "New")
    change = Change(action="updated", old_values=old, new_values=new)
    text = plain(summary(change))
    assert text.startswith("name Old → New")
    assert text.endswith("and 2 more: is_visible, wiki")

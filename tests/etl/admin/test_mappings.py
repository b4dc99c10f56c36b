"""Adding, changing and finding mappings."""

import pytest

from catalog.models import Orbit, Outpost, SpaceStation, Terminal
from etl import tasks
from etl.models import Change, DataWarning, Mapping
from tests.etl.admin.mapping import SUBJECT, add_mapping
from tests.support.admin import listed, staff, text_of, url_of
from toolkit.pages.display import list_url

pytestmark = pytest.mark.usefixtures("sample")


def test_the_list_of_mappings_has_a_button_that_says_add(admin_client):
    assert "Add mapping" in text_of(admin_client.get(list_url(Mapping)))
    assert "Add mapping" not in text_of(staff("view_mapping").get(list_url(Mapping)))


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

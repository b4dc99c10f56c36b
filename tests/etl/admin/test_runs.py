"""A run's page, and the changes on it."""

import pytest

from etl import tasks
from etl.admin.changes import summary
from etl.models import Change, Run
from tests.etl.admin.mapping import add_mapping
from tests.support.admin import plain, text_of, url_of

pytestmark = pytest.mark.usefixtures("sample")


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


def test_a_rename_comes_first_and_the_fields_left_out_are_named():
    fields = ("code", "date_added", "faction", "is_visible", "name", "wiki")
    old, new = dict.fromkeys(fields, "Old"), dict.fromkeys(fields, "New")
    change = Change(action="updated", old_values=old, new_values=new)
    text = plain(summary(change))
    assert text.startswith("name Old → New")
    assert text.endswith("and 2 more: is_visible, wiki")

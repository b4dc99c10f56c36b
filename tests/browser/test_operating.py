import re
from datetime import timedelta

from django.utils import timezone
from playwright.sync_api import expect

from catalog.models import Category, Outpost
from etl.models import CommodityCategoryMap, DataWarning, Mapping, RunState
from etl.sync.lock import SyncLock
from tests.browser.checks import forgive_being_offline


def follow(page, name):
    page.get_by_role("link", name=re.compile(f"{re.escape(name)}$")).first.click()


def test_ticks_outlast_a_search_and_an_error_and_removing_asks_first(page):
    page.goto("/admin/")
    follow(page, "Commodity tree")
    page.get_by_role("checkbox", name="Field Medicine").check()
    page.get_by_placeholder("Name or code").fill("sunstel")
    names = page.locator("#results tbody td:nth-child(2)")
    expect(names).to_have_text(["Sunsteel (Ore)", "Sunsteel", "Hull Plating"])
    page.get_by_label("Tick all").check()
    count = page.locator("output")
    expect(count).to_have_text("4 ticked, 1 of them not shown")

    category = page.get_by_label("Category for the ticked")
    category.select_option(index=1)
    Category.objects.filter(pk=category.input_value()).update(retired_at=timezone.now())
    page.get_by_role("button", name="Assign").click()
    expect(page.get_by_text("Select a valid choice")).to_be_visible()
    expect(count).to_have_text("4 ticked, 1 of them not shown")
    category.select_option(label="Shields")
    page.get_by_role("button", name="Assign").click()
    expect(page.locator("#results tbody td:nth-child(4)")).to_have_text(["Shields"] * 3)
    expect(count).to_have_text("0 ticked")

    page.get_by_label("Tick all").check()
    page.get_by_role("button", name="Untick all").click()
    page.get_by_role("checkbox", name="Hull Plating").check()
    page.get_by_role("button", name="Remove their category").click()
    expect(page.get_by_role("heading", name="category of 1 commodity?").last).to_be_visible()
    assert CommodityCategoryMap.objects.count() == 4
    page.get_by_role("button", name="Remove it").click()
    expect(count).to_have_text("0 ticked")
    assert CommodityCategoryMap.objects.count() == 3


def test_the_dashboard_outlasts_a_lost_poll(page, faults):
    button = page.get_by_role("button", name="Sync now")
    with SyncLock("someone"):
        page.goto("/admin/")
        expect(button).to_be_disabled()
        page.context.set_offline(True)
        expect(page.get_by_role("alert")).to_contain_text("not answering")
    page.context.set_offline(False)
    expect(button).to_be_enabled()
    forgive_being_offline(faults)


def test_a_stale_form_says_what_to_do(page, faults):
    page.goto("/admin/")
    page.context.clear_cookies(name="csrftoken")
    page.get_by_role("button", name="Sync now").click()
    expect(page.get_by_role("link").first).to_be_visible()
    expect(page.locator("body")).not_to_contain_text("CSRF verification failed")
    assert "403" in faults.pop()


def test_fixing_a_warning_with_a_mapping(page, worker):
    page.goto("/admin/")
    follow(page, "Warnings")
    page.get_by_role("link", name="Pedlar's Barge").click()
    warning = page.url
    follow(page, "Fix with a mapping")
    expect(page.get_by_label("Space station")).to_be_visible()
    page.get_by_label("Key").select_option("id_city")
    page.get_by_label("City").fill("hollowdeep")
    page.get_by_role("button", name="Save", exact=True).click()

    page.get_by_role("link", name="Start one").click()
    expect(page.get_by_text("Warnings to look at")).to_contain_text("11")
    page.get_by_role("button", name="Sync now").click()
    expect(page.get_by_text("Warnings to look at")).to_contain_text("10")
    expect(page.get_by_text("No worker is running")).to_have_count(0)

    page.goto(warning)
    expect(page.locator(".st-header")).to_contain_text("Resolved")
    page.get_by_role("link", name="Pedlar's Barge - Adrift", exact=True).click()
    expect(page.get_by_label("Where it is")).to_contain_text("Hollowdeep")


def test_the_mapping_form_keeps_what_was_typed_and_patches_only_what_it_shows(page, faults):
    outpost = Outpost.objects.get(uex_id=1)
    page.goto("/admin/etl/mapping/add/")
    page.get_by_label("Step").select_option("outposts-sync")
    suggestion = page.locator(f'#uex_id-names [value^="{outpost.name}"]').get_attribute("value")
    page.get_by_label("Record").fill(suggestion)
    page.get_by_label("Value").fill("Typed")
    key = page.get_by_label("Key")
    key.press_sequentially("id_orbit")
    expect(page.get_by_label("Orbit")).to_have_value("Typed")
    expect(key).to_be_focused()
    key.select_option("name")

    page.context.set_offline(True)
    page.get_by_label("Step").select_option("terminals-sync")
    expect(page.get_by_role("alert")).to_contain_text("may be for another step")
    page.context.set_offline(False)
    page.get_by_role("button", name="Try again").press("Enter")
    forgive_being_offline(faults)
    expect(page.get_by_text("The terminal's name or UEX id")).to_be_visible()
    expect(key).to_have_value("name")
    page.get_by_label("Value").press("Enter")
    expect(page.get_by_text("No terminal goes by that")).to_be_visible()
    assert not Mapping.objects.exists()


def test_an_open_dashboard_renews_its_ages_and_counts_and_keeps_the_focus(page):
    page.goto("/admin/")
    link = page.get_by_role("link", name="terminals-sync", exact=True)
    link.focus()
    DataWarning.objects.filter(step_name="terminals-sync").update(acknowledged_at=timezone.now())
    RunState.objects.update(completed_at=timezone.now() - timedelta(hours=5, minutes=1))
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")  # Spares the wait.
    expect(page.get_by_text("Warnings to look at")).to_contain_text("7")
    expect(page.get_by_role("row").filter(has=link)).to_contain_text("5 hours ago")
    expect(page.get_by_role("heading", name="missing or overdue")).to_be_visible()
    expect(link).to_be_focused()

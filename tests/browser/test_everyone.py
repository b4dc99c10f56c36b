"""The admin by keyboard, on a phone and with a screen reader."""

import pytest
from django.contrib.auth.models import User
from django.urls import reverse
from django.utils import timezone
from playwright.sync_api import expect

from catalog.models import Commodity, CommodityPrice, StarSystem, Terminal
from etl import tasks
from etl.models import DataWarning, Hold, Mapping, Run
from tests.browser.checks import PHONE, out_of_view, serious_barriers
from tests.support.admin import url_of
from toolkit.pages.display import list_url

# The rules whose verdict can change with the theme or the width. The others need only one look.
OF_LOOKS = ["color-contrast", "link-in-text-block", "scrollable-region-focusable", "button-name"]
# What only repeats what has been checked: the sidebar after the first page, and a long list's end.
REPEATS = [
    ".st-sections",
    "#result_list tbody tr:nth-child(n + 6)",
    ".st-table tr:nth-child(n + 9)",
]


def tab_to(page, locator):
    for _ in range(80):
        page.keyboard.press("Tab")
        if locator.evaluate("element => element === document.activeElement"):
            return
    pytest.fail(f"{locator} never took the focus")


def press(page, locator):
    tab_to(page, locator)
    page.keyboard.press("Enter")


def test_the_sidebar_the_filters_and_the_user_menu_work_by_keyboard(page):
    page.goto("/admin/")
    press(page, page.locator("summary", has_text="Places"))
    press(page, page.get_by_role("link", name="Terminals", exact=True))
    page.wait_for_url("**/terminal/")
    press(page, page.get_by_role("link", name="Skip to the content"))
    filters = page.get_by_role("button", name="Filters")
    press(page, filters)
    page.keyboard.press("Escape")
    expect(filters).to_be_focused()
    page.keyboard.press("Enter")
    press(page, page.get_by_role("dialog").get_by_role("link", name="Gloaming"))
    expect(page.get_by_role("link", name="Star system: Gloaming")).to_be_visible()

    page.set_viewport_size(PHONE)
    press(page, page.get_by_role("button", name="Menu", exact=True))
    press(page, page.locator("summary", has_text="admin"))
    press(page, page.get_by_role("button", name="Dark"))
    expect(page.locator("html")).to_have_class("dark")
    press(page, page.get_by_role("button", name="Sign out"))
    page.wait_for_url("**/admin/login/")


def one_of_each_kind():
    Mapping.objects.create(step_name="cities-sync", uex_id=3, key="nickname", value="The Hollow")
    tasks.sync()
    times = {"since": timezone.now(), "last_seen_at": timezone.now()}
    rows = [str(pk) for pk in Terminal.objects.values_list("pk", flat=True)[:3]]
    hold = Hold.objects.create(
        step_name="terminals-sync", reason="many", message="Held.", row_ids=rows, **times
    )
    return [
        reverse("admin:index"),
        reverse("admin:location-tree", query={"pad": "L"}),
        reverse("admin:commodity-tree", query={"q": "sunsteel"}),
        list_url(CommodityPrice, commodity="Sunsteel", pad="S", o="3"),
        list_url(DataWarning),
        url_of(Commodity.objects.get(name="Sunsteel")),
        url_of(Terminal.objects.get(uex_id=1)),
        url_of(StarSystem.objects.get(name="Gloaming")),
        url_of(DataWarning.objects.first()),
        url_of(Run.objects.latest("started_at")),
        url_of(hold),
        reverse("admin:let-through", args=[hold.step_name]),
        url_of(Mapping.objects.get()),
        url_of(User.objects.get()),
    ]


def test_each_kind_of_page_has_no_serious_barrier_and_fits_a_phone(page):
    found = []

    def check(skip=REPEATS):
        for scheme, window in [("dark", PHONE), ("light", {"width": 1280, "height": 800})]:
            page.set_viewport_size(window)
            page.evaluate("theme => Alpine.$data(document.body).switchTheme(theme)", scheme)
            expect(page.locator("html")).to_have_class(scheme)
            only = OF_LOOKS if window is PHONE else None
            problems = serious_barriers(page, only, skip) + out_of_view(page)
            found.extend(f"{page.url} {scheme} {problem}" for problem in problems)

    dashboard, *others = one_of_each_kind()
    page.goto(dashboard)
    check(skip=())
    for url in others:
        assert page.goto(url).ok, url
        expect(page.locator("body")).to_be_visible()
        check()
    page.goto(list_url(DataWarning, step_name="moons-sync"))
    page.locator(".action-select").check()
    check()
    page.get_by_role("button", name="Filters").click()
    check()
    page.context.clear_cookies()
    page.reload()
    check()
    assert not found, "\n".join(found)

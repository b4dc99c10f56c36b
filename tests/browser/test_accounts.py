from django.contrib.auth.models import User
from playwright.sync_api import expect

from tests.support.admin import url_of

OUT_OF_VIEW = """() => [...document.querySelectorAll('#main :is(fieldset, select, input, button)')]
    .filter(element => element.getBoundingClientRect().right > innerWidth).length"""
CUT_OFF = """() => [...document.querySelectorAll('.selector option')]
    .filter(option => option.scrollWidth > option.clientWidth).map(option => option.text)"""


def test_a_colleague_is_given_a_group_with_one_tick_and_listed_with_it(page):
    page.goto(url_of(User.objects.create_user("colleague")))
    page.get_by_label("Staff status").check()
    page.get_by_role("checkbox", name="Operators").check()
    page.get_by_role("button", name="Save", exact=True).click()
    row = page.get_by_role("row").filter(has_text="colleague")
    expect(row.get_by_role("cell")).to_contain_text(["Operators", "Yes", "No", "Yes"])


def test_the_user_and_group_forms_fit_the_window_and_show_whole_permissions(page):
    page.goto("/admin/auth/user/")
    user = page.locator("#result_list").get_by_role("link", name="admin").get_attribute("href")
    for form in (user, "/admin/auth/group/add/"):
        page.goto(form)
        page.locator(".selector-chosen").first.wait_for()
        for width in (1280, 1024, 390):
            page.set_viewport_size({"width": width, "height": 900})
            page.wait_for_function(f"!({OUT_OF_VIEW})()", timeout=5000)
            assert page.evaluate("document.documentElement.scrollWidth") <= width, form
            assert page.evaluate(CUT_OFF) == []

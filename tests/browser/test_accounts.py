OUT_OF_VIEW = """() => [...document.querySelectorAll('#main :is(fieldset, select, input, button)')]
    .filter(element => element.getBoundingClientRect().right > innerWidth).length"""


def test_the_user_and_group_forms_fit_the_window(page):
    page.goto("/admin/auth/user/")
    user = page.locator("#result_list").get_by_role("link", name="admin").get_attribute("href")
    for form in (user, "/admin/auth/group/add/"):
        page.goto(form)
        page.locator(".selector-chosen").first.wait_for()
        for width in (1280, 1024, 390):
            page.set_viewport_size({"width": width, "height": 900})
            page.wait_for_function(f"!({OUT_OF_VIEW})()", timeout=5000)
            assert page.evaluate("document.documentElement.scrollWidth") <= width, form

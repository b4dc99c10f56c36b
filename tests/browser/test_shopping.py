from playwright.sync_api import expect


def test_a_list_is_gathered_planned_and_shared_on_a_phone(page):
    page.set_viewport_size({"width": 390, "height": 800})
    for address, quantity in (("/goods/item/11/", "3"), ("/goods/vehicle/1/", "")):
        page.goto(address)
        page.get_by_label("How many").fill(quantity)
        page.get_by_role("button", name="Add to list").click()
    page.get_by_role("link", name="Plan your shopping list").click()

    goods = page.get_by_label("Shopping list")
    expect(goods).to_have_value("Kelp Noodles=3\nWren=1")
    goods.press("Control+End")
    goods.press_sequentially("\n2x skipst")
    page.get_by_role("option", name="Skipstone Drive").click()
    page.get_by_label("I am at").fill("port larkspur")
    page.get_by_label("I am at").press("Enter")
    expect(page.locator(".plan-stops")).to_contain_text("same landing")

    page.get_by_role("link", name="Lowest bill").click()
    expect(page.locator(".plan-amount")).to_have_text("87,688")
    assert "Skipstone" in page.url
    assert page.evaluate("document.documentElement.scrollWidth") <= 390

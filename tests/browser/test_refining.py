from playwright.sync_api import expect


def test_a_miner_compares_refineries_and_methods_on_a_phone(page):
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto("/plan/refine/")
    page.get_by_label("I am at").fill("thimble deep mine")
    page.get_by_label("Ore aboard").fill("18.4 moonglass and 80 cSCU of wickstone")
    page.keyboard.press("Enter")
    answer = page.locator(".plan-answer")
    expect(answer).to_contain_text("Refine at Ore Sales - Hollowdeep")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390

    page.locator("#refineries").get_by_role("link", name="Slackwater").click()
    expect(answer).to_contain_text("Refine at Refinery Desk - Slackwater Refinery")
    page.get_by_role("link", name="Ester Bath").click()
    expect(answer).to_contain_text("6.9 SCU of Moonglass")
    page.get_by_role("link", name="Find a quicker sale").click()
    expect(page.get_by_role("heading", name="Sell my cargo")).to_be_attached()
    expect(answer).to_contain_text("6.9 SCU Moonglass")

import re

from playwright.sync_api import expect

from planner.questions import QUESTIONS

REQUIRED = {
    "from": "Port Larkspur",
    "to": "clinker pit",
    "budget": "2 million",
    "at": "Port Larkspur",
    "cargo": "sunsteel=8",
    "goods": "kelp noodles=2",
}


def test_each_form_answers_when_only_what_it_requires_is_filled(page):
    page.goto("/admin/")
    for question in QUESTIONS:
        page.get_by_role("link", name=question.title).click()
        form = page.locator(".plan-form")
        for field in question():
            if field.field.required:
                form.locator(f"[name={field.html_name}]").fill(REQUIRED[field.html_name])
        if any(field.name == "ship" for field in question().usual_fields()):
            form.locator("[name=ship]").fill("puffin")
        # An open list of suggestions may lie over the button.
        form.get_by_role("button", name="Plan").press("Enter")
        expect(page.locator(".st-card table").first).to_be_visible()
        expect(page.locator(".plan-fault")).to_have_count(0)


def test_names_complete_by_keyboard_and_mouse_and_the_address_holds_the_question(page):
    page.goto("/admin/")
    page.get_by_role("link", name="Plan a trade").click()
    ship = page.get_by_role("combobox", name="Ship")
    ship.press_sequentially("pelcan")
    expect(page.get_by_role("option", name="Pelican")).to_be_visible()
    ship.press("ArrowDown")
    ship.press("Enter")
    expect(ship).to_have_value("Pelican")

    page.get_by_label("Buy in").press_sequentially("larkspur")
    page.get_by_role("option", name="Cargo Deck - Larkspur Highport").click()
    expect(page.get_by_role("listbox")).to_have_count(0)
    page.get_by_label("Budget").fill("250k")
    page.get_by_label("Budget").press("Enter")
    best = page.get_by_role("heading", name="1 Cargo Deck - Larkspur Highport")
    expect(best).to_be_visible()
    page.goto(page.url)
    expect(best).to_be_visible()

    page.get_by_role("link", name="fly ").first.click()
    page.get_by_text("Change").click()
    avoid = page.get_by_role("combobox", name="Avoid")
    avoid.press_sequentially("Winterglass, cind")
    page.get_by_role("option", name="Cinderfall").click()
    expect(avoid).to_have_value("Winterglass, Cinderfall")


def test_a_phone_shows_the_best_plan_first_and_folds_the_rest(page):
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto("/plan/session/?at=Port+Larkspur&ship=pelican&budget=250k")
    best, cargo = page.locator(".plan-itinerary:visible"), page.get_by_label("Cargo aboard")
    expect(best).to_have_count(1)
    expect(best.get_by_text("on a lean day")).to_be_in_viewport()
    expect(page.get_by_text("Timed at")).to_be_hidden()
    expect(best.get_by_role("img")).to_contain_text("start")
    expect(best.get_by_role("listitem").last).to_contain_text("empty")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.locator(".plan-other summary").first.click()
    expect(best).to_have_count(2)

    page.get_by_text("Change").click()
    page.get_by_text("More options").click()
    cargo.press_sequentially("field med")
    page.get_by_role("option", name="Field Medicine").click()
    cargo.press("Enter")
    expect(page.get_by_role("alert")).to_be_in_viewport()
    expect(cargo).to_have_accessible_description(re.compile("is not a good and its SCU"))

    cargo.fill("field medicine=8")
    cargo.press("Enter")
    question = page.locator(".plan-question > summary")
    expect(question).to_contain_text("Port Larkspur · Pelican · 250k · 8 Field Medicine")
    expect(cargo).to_be_hidden()

"""Flying a session on a phone."""

import re

from playwright.sync_api import expect

from catalog.models import CommodityPrice
from members.flights import service
from members.models import Claim, Flight
from tests.browser.checks import PHONE, out_of_view, serious_barriers
from tests.browser.signing_in import sign_in

SESSION = "/plan/session/?ship=pelican&budget=250k&at=Port+Larkspur&minutes=60"
SLOW = {"offline": False, "latency": 400, "downloadThroughput": 50_000, "uploadThroughput": 50_000}


def progress():
    return service.progress_of(Flight.objects.get())


def test_a_session_is_flown_through_a_sold_out_seller_and_a_changed_price(visitor):
    page = visitor
    page.set_viewport_size(PHONE)
    page.goto(SESSION)
    sign_in(page, "wren")
    network = page.context.new_cdp_session(page)
    network.send("Network.enable")
    network.send("Network.emulateNetworkConditions", SLOW)

    onward = page.get_by_role("button", name=re.compile("^(Done|On to the next)"))

    def tap(button):
        with page.expect_navigation():
            button.click()

    tap(page.get_by_role("button", name="I'm flying this").first)
    first = progress().stops[0]
    expect(page.get_by_role("heading", name=first.name)).to_be_in_viewport()
    expect(page.get_by_role("button", name="Done as planned")).to_be_in_viewport(ratio=1)

    gone = first.buy[0]
    tap(page.get_by_label(f"Buy {gone.name}").get_by_role("button", name="Sold out"))
    page.get_by_text("What changes").click()
    expect(page.get_by_text("No longer").filter(has_text=first.name).first).to_be_visible()
    held = Claim.objects.get().cargo.values_list("terminal__uex_id", "commodity__uex_id")
    assert (first.terminal, gone.commodity) not in held

    onward.dblclick(delay=50)  # An impatient thumb.
    expect(page.get_by_text("Stop 2 of")).to_be_visible()
    assert len(progress().visited) == 1
    while not progress().stops[0].sell:
        tap(onward)
    sale = progress().stops[0].sell[0]
    line, price = page.get_by_label(f"Sell {sale.name}"), round(sale.price * 0.99)
    line.get_by_text("Correct").click()
    line.get_by_label("Price").fill(f"{price:,}")
    expect(onward).to_be_hidden()
    page.context.set_offline(True)
    line.get_by_role("button", name="Save and replan").click()
    expect(page.get_by_text("You are offline")).to_be_in_viewport()
    page.context.set_offline(False)
    assert out_of_view(page) + serious_barriers(page) == []
    tap(line.get_by_role("button", name="Save and replan"))
    expect(page.get_by_role("status")).to_contain_text(f"You found {sale.name} at {price:,}.")

    promised = progress().expected
    while progress().stops:
        tap(onward)
    assert (round(progress().earned), progress().aboard) == (round(promised), [])
    tap(page.get_by_role("button", name="End flight"))
    expect(page.get_by_role("row", name="Finished")).to_contain_text(f"{round(promised):,}")
    assert out_of_view(page) + serious_barriers(page) == []


def test_an_open_page_takes_up_the_figures_of_a_setback(visitor):
    visitor.goto(SESSION)
    sign_in(visitor, "wren")
    visitor.get_by_role("button", name="I'm flying this").first.click()
    visitor.wait_for_url("**/runs/flights/*/")
    stop = progress().stops[0]
    prices = CommodityPrice.objects.filter(terminal__uex_id=stop.terminal)
    prices.update(scu_buy=0)
    visitor.evaluate("document.dispatchEvent(new Event('flight-shown'))")
    expect(visitor.get_by_label(f"Buy {stop.buy[0].name}")).to_contain_text("stock 0")
    expect(visitor.get_by_text("The market has changed.")).to_be_visible()

"""Forms on a phone whose connection is slow."""

from django.contrib.auth.models import User
from playwright.sync_api import expect

from catalog.models import CommodityPrice
from members.models import Mark, Token
from tests.browser.checks import PHONE
from tests.members.rows import PASSWORD, account, invitation

TAP_TWICE = "button => { button.click(); setTimeout(() => button.click(), 300) }"


def tap_twice(page, name):
    """The second tap comes when the server has the form, but the phone has no answer yet."""
    network, posts = page.context.new_cdp_session(page), []
    slow = {"offline": False, "downloadThroughput": -1, "uploadThroughput": -1}
    network.send("Network.enable")
    network.send("Network.emulateNetworkConditions", slow | {"latency": 600})
    page.on("request", lambda request: request.method == "POST" and posts.append(request))
    with page.expect_event("load"):
        page.get_by_role("button", name=name).first.evaluate(TAP_TWICE)
    network.detach()
    assert len(posts) == 2


def test_a_double_tap_or_a_reload_does_each_thing_once(visitor):
    page = visitor
    page.set_viewport_size(PHONE)
    page.goto(f"/join/{invitation(account('marshal', 'Operators'))}/")
    page.get_by_label("Username").fill("wren")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)
    tap_twice(page, "Join")
    expect(page.get_by_text("Welcome aboard, wren.")).to_be_visible()

    page.goto("/account/")
    page.get_by_label("What it is for").fill("overlay")
    tap_twice(page, "Make a token")
    secret = page.locator("[data-copy] code").inner_text()
    page.reload()
    expect(page.locator("[data-copy] code")).to_have_text(secret)
    assert Token.objects.get().owner == User.objects.get(username="wren")

    tap_twice(page, "Revoke")
    expect(page.get_by_text("The token is revoked.")).to_have_count(1)


def test_marking_an_offer_keeps_the_filters_that_were_set_on_the_page(page):
    good = CommodityPrice.objects.filter(price_sell__gt=0).earliest("uex_id").commodity
    page.goto(f"/goods/commodity/{good.uex_id}/")
    page.get_by_label("Include terminals that are not live").check()
    page.wait_for_url("**all=on*")
    page.get_by_role("button", name="Full?").first.click()
    expect(page.get_by_text("is marked full")).to_be_visible()
    expect(page.get_by_label("Include terminals that are not live")).to_be_checked()
    assert Mark.objects.count() == 1

"""The members' site, on a phone."""

import time

from django_q.models import Schedule
from playwright.sync_api import expect

from catalog.models import Commodity, RefineryYield
from devkit.folders import read_world, write_world
from etl.sample import WORLD, SampleSource
from etl.steps import step_named
from etl.sync import service
from etl.sync.runner import Options
from members.alerts.delivery import SEND_TASK
from members.models import Claim, Mark
from tests.browser.checks import PHONE, out_of_view, serious_barriers
from tests.browser.signing_in import sign_in
from tests.members.rows import PASSWORD, account, add_channel, signed_in, words_of
from tests.support.processes import wait_until

TRADE = "/plan/trade/?ship=pelican&budget=250k&at=Port+Larkspur"


def raise_prices_of(good, folder):
    records = read_world(WORLD)["commodities_prices_all"]
    for record in records:
        record["date_modified"] = int(time.time())
        if record["id_commodity"] == good.uex_id and "price_sell" in record:
            record["price_sell"] *= 1.5
    source = SampleSource(write_world(folder, {"commodities_prices_all": records}))
    steps = [step_named("commodities_prices_all")]
    assert service.sync(source=source, steps=steps, options=Options(force=True)).failures() == []


def test_from_an_invitation_to_a_claimed_run_and_a_delivered_alert(
    visitor, server, worker, receiver, tmp_path
):
    Schedule.objects.create(func=SEND_TASK, schedule_type="C", cron="* * * * *")
    page = visitor
    page.set_viewport_size(PHONE)

    page.goto("/admin/members/channel/add/")
    sign_in(page, "marshal", "Operators")
    page.get_by_label("Name").fill("Traders")
    page.get_by_label("Address").fill(receiver.address)
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("was added")).to_be_visible()
    page.goto("/admin/members/invitation/add/")
    page.get_by_label("For whom").fill("Wren")
    page.get_by_role("button", name="Save", exact=True).click()
    link = page.get_by_text("/join/").inner_text()

    page.context.clear_cookies()
    page.goto(link)
    page.get_by_label("Username").fill("wren")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)
    page.get_by_role("button", name="Join").click()
    page.get_by_role("link", name="Plan a trade").click()
    page.get_by_role("combobox", name="Ship").press_sequentially("pelic")
    page.get_by_role("option", name="Pelican").click()
    page.get_by_label("Budget").fill("250k")
    page.get_by_role("button", name="Plan").click()
    page.get_by_role("button", name="I'm flying this").first.click()
    expect(page.get_by_role("button", name="Done as planned")).to_be_visible()
    line = Claim.objects.get().cargo.first()
    others = words_of(signed_in(account("finch")).get(TRADE))
    assert f"wren will buy {line.scu} SCU of {line.commodity} at {line.terminal}" in others

    page.goto(f"/goods/commodity/{line.commodity.uex_id}/")
    page.get_by_role("link", name="Watch").click()
    best = max(row.price_sell or 0 for row in line.commodity.prices.all())
    page.get_by_label("Price").fill(f"{best:.0f}")
    page.get_by_role("button", name="Watch").click()
    expect(page.get_by_text("You are watching")).to_be_visible()
    raise_prices_of(line.commodity, tmp_path / "dearer")
    [message] = wait_until(lambda: receiver.messages)
    assert message["title"] == f"{line.commodity} sells above {best:,.0f}"

    page.goto(message["message"].splitlines()[-1])
    expect(page.get_by_role("heading", name=line.commodity.name)).to_be_visible()
    page.get_by_role("link", name="Plan", exact=True).click()
    expect(page.get_by_role("combobox", name="Ship")).to_have_value("Pelican")


def test_each_kind_of_page_fits_a_phone_and_has_no_barrier(visitor):
    page, found = visitor, {}
    page.set_viewport_size(PHONE)
    add_channel()

    def look():
        for scheme in ("dark", "light"):
            page.emulate_media(color_scheme=scheme)
            found[page.url, scheme] = out_of_view(page) + serious_barriers(page)

    page.goto(TRADE)
    look()
    sign_in(page, "wren")
    look()
    page.get_by_role("button", name="I'm flying this").first.click()
    page.get_by_role("button", name="Sold out").first.click()
    page.get_by_role("button", name="Undo").wait_for()
    page.get_by_role("link", name="Flights").click()
    expect(page.get_by_role("button", name="Take back")).to_be_visible()
    look()
    good = Commodity.objects.get(pk=Mark.objects.get().commodity_id)
    ore = RefineryYield.objects.first().commodity
    for address in (
        *("/", "/alerts/", "/account/", "/places/terminal/1/", TRADE.replace("trade", "session")),
        *(f"/goods/commodity/{each.uex_id}/" for each in (good, ore)),
        f"/plan/nearest/?from=Port+Larkspur&sell=commodity:{good.uex_id}",
    ):
        page.goto(address)
        look()
    assert {url: faults for url, faults in found.items() if faults} == {}


def test_the_search_answers_as_one_types(visitor):
    visitor.goto("/")
    sign_in(visitor, "wren")
    visitor.get_by_role("searchbox").press_sequentially("pelcan")
    visitor.get_by_role("link", name="Pelican").first.press("Enter")
    expect(visitor.get_by_role("heading", name="Pelican")).to_be_visible()

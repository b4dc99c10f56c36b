"""A flight's page, and the log."""

import csv
import re
from datetime import timedelta

import pytest
import time_machine

from catalog.models import Terminal
from members.models import Flight
from tests.members.flying import SESSION, TRADE, Pilot, fly_button
from tests.members.markets import DOCK, TOWN
from tests.members.rows import signed_in, words_of


class Phone:
    def __init__(self, user, question="session", parameters=SESSION):
        self.browser = signed_in(user)
        button = fly_button(self.browser, question, parameters)
        self.address = self.browser.post("/runs/flights/", button).url

    def read(self, tail=""):
        return words_of(self.browser.get(self.address + tail))

    def tap(self, step, **fields):
        form = {"step": step, "version": Flight.objects.get().version} | fields
        return words_of(self.browser.post(self.address, form, follow=True))


@pytest.fixture
def phone(wide_market, member):
    return Phone(member)


def test_the_page_says_where_to_go_and_what_to_buy_and_others_can_read_it(phone, other):
    theirs = words_of(signed_in(other).get(phone.address))
    for text in (phone.read(), theirs):
        assert "Buy 100 SCU Brightore \u22121,000 3\u00d732 + 1\u00d74 at 10" in text
    assert [word for word in ("Done as planned", "Cash") if word in theirs] == []
    assert signed_in(other).post(phone.address, {"step": "done", "version": 0}).status_code == 404


def test_a_stale_page_is_told_and_its_tap_does_nothing(phone):
    assert phone.read("news/?version=0") == ""
    phone.tap("done")
    assert "has moved on" in phone.read("news/?version=0")
    again = phone.tap("done", version=0)
    assert ("so that was not done" in again, "Stop 2 of 3" in again) == (True, True)


def test_a_setback_is_told_with_the_new_plan_on_offer(wide_market, phone):
    wide_market.report(TOWN, price_sell=9)
    text = phone.read()
    assert "The rest of this plan now earns 200. It was to earn 1,300. A new plan earns 600" in text
    assert "now fetches 9, not 20." in text
    assert "Sell 100 SCU of Brightore at Camp Store." in text
    assert "The market has changed" not in phone.tap("replan")


def test_a_refused_figure_is_shown_again_as_it_was_typed(phone):
    line = {"offer": f"{DOCK} 1 buy"}
    assert "“ten” is not a number" in phone.tap("report", price="ten", **line)
    assert "Is 1 right?" in phone.tap("report", price="1", **line)
    assert "Give the stock before trading" in phone.tap("report", scu="1", traded="2", **line)
    assert "must be from 1 to 480" in phone.tap("replan", minutes="9h")
    assert Flight.objects.get().version == 0
    assert "You found Brightore at 1." in phone.tap("report", price="1", confirm="", **line)


def test_a_late_pilot_is_told(phone):
    with time_machine.travel(timedelta(minutes=20)):
        assert re.search(r"You will finish 1\d min late", phone.read())
    with time_machine.travel(timedelta(hours=9)):
        assert "no longer held for you" in phone.read()


@pytest.mark.parametrize("minutes", [25, 300])
def test_a_pilot_who_comes_back_late_after_a_replan_is_offered_a_plan_that_fits(phone, minutes):
    phone.tap("replan")
    with time_machine.travel(timedelta(minutes=minutes)):
        assert "late. Replan to fit" in phone.read()


def test_the_page_of_a_replaced_flight_leads_to_the_list(phone, member):
    Phone(member)
    assert "a newer one has replaced it" in words_of(phone.browser.get(phone.address, follow=True))
    assert "a newer one has replaced it" in phone.tap("done")


def test_figures_that_were_seen_together_are_credited_once(phone):
    text = phone.tap("report", offer=f"{DOCK} 1 buy", price="10.5", scu="200")
    assert "Price and stock seen by wren" in text


def test_a_trade_that_ends_halfway_leads_to_a_sale_of_its_cargo(market, member):
    phone = Phone(member, "trade", TRADE)
    assert "End, and plan from here" in phone.tap("done")
    page = phone.browser.post(f"{phone.address}end/", {"again": ""}, follow=True)
    assert page.context["plan"]["single"]["net_profit"] == 1000


def test_the_next_lap_keeps_the_limits_of_a_finished_trade(market, member):
    phone = Phone(member, "trade", TRADE | {"from": f"terminal:{DOCK}"})
    phone.tap("done")
    phone.tap("done")
    address = phone.browser.post(f"{phone.address}end/", {"again": ""}).url
    assert address.startswith("/plan/trade/")
    assert f"from=terminal%3A{DOCK}" in address


def test_ending_can_lead_to_the_next_plan_with_the_cash_and_cargo_that_are_left(phone):
    phone.tap("done")
    page = phone.browser.post(f"{phone.address}end/", {"again": ""}, follow=True)
    plan = page.context["plan"]
    assert (plan["at"], plan["budget"], plan["cargo"][0]["scu"]) == ("Dock Office", 4000, 100)


def test_the_log_has_totals_and_a_csv_whose_text_stays_text(market, member):
    Terminal.objects.filter(uex_id=DOCK).update(name="=Dock")
    phone = Phone(member)
    phone.tap("done")
    phone.tap("report", offer=f"{TOWN} 1 sell", price="19.5", traded="100")
    log = words_of(phone.browser.post(f"{phone.address}end/", follow=True))
    assert "Flights 1 Planned 1,000 Earned 950" in log
    sheet = b"".join(phone.browser.get("/runs/log.csv").streaming_content).decode("utf-8-sig")
    [row] = csv.DictReader(sheet.splitlines())
    assert (row["route"][:6], row["planned"], row["earned"]) == ("'=Dock", "1000", "950")
    assert "Earned 950" in phone.read()


def test_a_stop_under_a_setback_shows_todays_figures(wide_market, phone):
    wide_market.report(DOCK, price_buy=12, scu_buy=40)
    wide_market.report(TOWN, price_sell=19)
    text = phone.read()
    assert "at 12 · stock 40 planned at 10 only 40 SCU" in text
    assert "Sell 100 SCU Brightore at 19" in text
    assert "should earn 1,300" not in text


@pytest.mark.parametrize(
    ("step", "fields"), [("done", {}), ("report", {"offer": f"{DOCK} 1 buy", "traded": "100"})]
)
def test_a_tap_under_a_setback_logs_the_price_that_the_page_shows(wide_market, phone, step, fields):
    wide_market.report(DOCK, price_buy=13)
    assert "should earn 1,000" in phone.read()
    text = phone.tap(step, **fields)
    assert "Bought 100 SCU Brightore at 13" in text
    assert ("should earn 1,000" in text, "market has changed" in text) == (True, False)


def test_a_shortfall_at_the_current_stop_is_told_however_little_it_costs(wide_market, phone):
    wide_market.report(DOCK, scu_buy=96)
    text = phone.read()
    assert "has stock for 96 of your 100 SCU" in text
    assert ("Done as planned" in text, "Replan for what is left" in text) == (False, True)
    text = phone.tap("replan")
    assert ("Buy 96 SCU Brightore" in text, "Done as planned" in text) == (True, True)


def test_a_pilot_who_found_enough_after_all_can_log_the_whole_plan(wide_market, phone):
    wide_market.report(DOCK, scu_buy=20)
    assert "I traded it all" in phone.read()
    assert "Bought 100 SCU Brightore at 10" in phone.tap("done")


@pytest.mark.parametrize(
    ("step", "body"), [("done", {}), ("report", {"commodity": 1, "side": "buy", "traded": 100})]
)
def test_the_api_shows_and_logs_the_same_prices_as_the_page(market, member, step, body):
    pilot = Pilot(member).start("trade", TRADE)
    market.report(DOCK, price_buy=13)
    flight = pilot.read()
    assert (flight["stops"][0]["buy"][0]["price"], flight["expected"]) == (13, 700)
    assert pilot.step(step, **body)["cash"] == 5000 - 1300


def test_a_price_that_is_far_too_poor_is_asked_about(wide_market, phone):
    assert "Is 100 right?" in phone.tap("report", offer=f"{DOCK} 1 buy", price="100")
    phone.tap("done")
    sale = {"offer": f"{TOWN} 1 sell"}
    assert "Is 2 right?" in phone.tap("report", price="2", **sale)
    wide_market.report(TOWN, price_sell=3)
    assert "You found Brightore at 2." in phone.tap("report", price="2", **sale)

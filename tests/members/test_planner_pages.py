"""What the planners' pages remember, and what they make of a link."""

import re
from html import unescape

import pytest

from catalog.models import StarSystem, Terminal
from members.models import Preferences
from tests.members.markets import TOWN
from tests.members.programs import TRADE
from tests.members.rows import signed_in, words_of


def submit(user, question, typed):
    browser, address = signed_in(user), f"/plan/{question}/"
    hidden = re.findall('type="hidden" name="(.*?)" value="(.*?)"', browser.get(address).text)
    return browser.get(address, dict(hidden) | typed, follow=True)


def filled(user, address):
    form = signed_in(user).get(address).context["form"]
    wanted = ("ship", "scu", "budget", "at", "from")
    return {f.html_name: f.value() for f in form if f.html_name in wanted and f.value()}


def test_a_submitted_form_is_remembered_for_every_planner(market, member, other):
    submit(member, "trade", {"ship": "mudl", "budget": "250k", "at": "pip camp"})
    usual = {"ship": "Mudlark", "budget": "250,000"}
    assert filled(member, "/plan/session/") == usual | {"at": "Pip Camp"}
    assert filled(member, "/plan/route/") == {"from": "Pip Camp"}
    assert filled(member, "/plan/trade/?at=Tamar&fill") == usual | {"at": "Tamar"}
    assert filled(other, "/plan/trade/") == {}

    submit(member, "nearest", {"from": "High Dock"})
    submit(member, "trade", TRADE)
    assert filled(member, "/plan/trade/") == {"scu": 500, "budget": "1,000,000", "at": "High Dock"}


def test_no_link_changes_what_is_remembered(market, member, other):
    [(shared, _)] = submit(member, "trade", TRADE).redirect_chain
    Preferences.objects.all().delete()
    route = "/plan/route/?from=terminal:1&to=terminal:2"
    unredirected = f"/plan/trade/?scu=5&budget=1k&remember={member.pk}"
    for user, link in ((member, shared), (member, route), (other, shared), (other, unredirected)):
        page = signed_in(user).get(link, headers={"Sec-Fetch-Site": "same-origin"})
        assert page.context["plan"]
    assert not Preferences.objects.exists()


def test_choosing_among_unclear_names_completes_the_submission(market, member):
    Terminal.objects.filter(uex_id=TOWN).update(name="Dock Office")
    page = submit(member, "trade", TRADE | {"at": "Dock Office"})
    choice = unescape(re.search(r'class="st-card" href="(\?.*?)"', page.text)[1])
    page.client.get(f"/plan/trade/{choice}")
    assert "Dock" in filled(member, "/plan/session/")["at"]


def test_a_whole_system_is_not_remembered_as_where_one_is(market, member):
    submit(member, "nearest", {"from": "High Dock"})
    assert submit(member, "route", {"from": "Brume", "to": "High Dock"}).context["plan"]
    assert filled(member, "/plan/session/") == {"at": "High Dock"}
    Preferences.objects.update(place=StarSystem.objects.get(name="Brume").pk)
    assert filled(member, "/plan/session/") == {}


@pytest.mark.parametrize(
    ("extra", "is_noted"), [("fbclid", False), ("utm_source", False), ("avod", True)]
)
def test_a_link_with_an_unknown_parameter_still_shows_its_plan(market, member, extra, is_noted):
    text = words_of(signed_in(member).get("/plan/trade/", TRADE | {extra: "x"}))
    assert ("Dock Office" in text, f"no option called {extra}" in text) == (True, is_noted)


def test_a_bare_planners_link_with_a_tracker_shows_the_blank_form(market, member):
    assert not signed_in(member).get("/plan/trade/?fbclid=x").context["form"].is_bound


def test_a_link_that_fills_in_a_ship_drops_a_remembered_hold(market, member):
    submit(member, "trade", TRADE)
    assert filled(member, "/plan/trade/?ship=Mudlark&fill") == {
        "ship": "Mudlark",
        "budget": "1,000,000",
    }


def test_a_ranking_is_named_as_its_button_is(sample, member):
    asked = {"at": "port larkspur", "goods": "skipstone", "rank": "stops"}
    assert "look for fewest terminals" in words_of(signed_in(member).get("/plan/shop/", asked))

"""Sessions and sales as they are asked for, flown by the replay from the SQL view's offers."""

import json
from functools import cache

import pytest
from django.core.management import CommandError
from django.db import connection

from catalog.models import Terminal, Vehicle
from catalog.queries.names import resolve
from devkit.replay import KioskLine, Replay, Rules
from etl.sync import service
from etl.uex.folder import FolderSource
from tests.support.factories import CommodityFactory, VehicleFactory

SPEEDS = {"XS": 0.165, "S": 0.165, "L": 0.282, "XL": 0.344}
STOP_SECONDS = {"space_station": 240, "city": 600}
OFFERS = """
SELECT terminal_uex_id, good_uex_id, price::float, scu, container_sizes FROM station_offers
WHERE side = %s AND good_kind = 'commodity' AND left_out IS NULL
"""


def rules_for(ask, at, ship, budget, minutes, cargo=()):
    def kiosk_lines(side):
        with connection.cursor() as cursor:
            cursor.execute(OFFERS, [side])
            return {row[:2]: KioskLine(*row[2:]) for row in cursor.fetchall()}

    @cache
    def travel(start, end):
        route = ask("plan_route", f"terminal:{start}" if start else at, f"terminal:{end}")
        gm = route["distance_gm"] or route["estimated_gm"] or 0
        jumps = sum("jump" in leg["kind"] for leg in route["legs"])
        return gm / SPEEDS.get(vehicle.pad_type, 0.231) + 300 * jumps

    vehicle = Vehicle.objects.get(pk=resolve(ship, [Vehicle], "ship").id)
    terminals = list(Terminal.objects.all())
    return Rules(
        kiosk_lines("buy"),
        kiosk_lines("sell"),
        travel,
        {t.uex_id: STOP_SECONDS.get(t.location_type, 360) for t in terminals},
        {terminal.uex_id for terminal in terminals if terminal.is_auto_load},
        int(vehicle.scu),
        budget,
        minutes * 60,
        ship_sizes=vehicle.container_sizes,
        cargo={each["commodity"]: each["scu"] for each in cargo},
    )


def fly(session, rules):
    def boxes(lines):
        assert all(line["total"] == pytest.approx(line["scu"] * line["price"]) for line in lines)
        return {
            line["commodity"]: {int(size): count for size, count in line["boxes"].items()}
            for line in lines
        }

    flight = Replay(rules)
    for stop in session["stops"]:
        flight.call_at(
            stop["terminal"],
            boxes(stop["sell"]),
            boxes(stop["buy"]),
            [stop[each]["by"] == "auto" for each in ("unloading", "loading")],
        )
        assert stop["cash"] == pytest.approx(flight.cash, abs=0.001)
        assert stop["minute"] == pytest.approx(flight.seconds / 60, abs=0.006)
    assert session["minutes"] == session["stops"][-1]["minute"]
    assert session["fees"] == flight.fees
    assert session["net_profit"] == pytest.approx(flight.cash - rules.budget, abs=0.001)
    assert session["profit"] == pytest.approx(session["net_profit"] + flight.fees, abs=0.001)
    assert flight.aboard == sum(each["scu"] for each in session["unsold"])


def flown_sessions(ask, at, ship, budget, minutes, *options):
    given = ["--at", at, "--ship", ship, "--budget", budget, "--minutes", minutes, *options]
    answer = ask("plan_session", *given)
    rules = rules_for(ask, at, ship, budget, minutes, answer["cargo"])
    assert answer["sessions"]
    for session in answer["sessions"]:
        fly(session, rules)
        assert session["unsold"] == []
    return answer["sessions"]


def test_sessions_on_the_recording_can_be_flown(recording, ask):
    service.sync(source=FolderSource(recording))
    flown_sessions(ask, "Lorville", "Cutlass Black", 100_000, 120, "--loop")
    flown_sessions(ask, "Area 18", "C2", 2_000_000, 480, "--cargo", "Gold=100", "Iron=40")
    flown_sessions(ask, "Everus Harbor", "Hull C", 10_000_000, 180, "--via", "Pyro")


def test_a_session_keeps_to_its_way(sample, ask, brief_search):
    def places(session):
        terminals = (Terminal.objects.get(uex_id=stop["terminal"]) for stop in session["stops"])
        return [str(each.city or each.space_station or each.outpost) for each in terminals]

    question = "Port Larkspur", "Puffin", 250_000, 100
    for session in flown_sessions(ask, *question, "--loop", "--via", "Slackwater Refinery"):
        assert "Slackwater Refinery" in places(session)
        assert places(session)[-1] == "Port Larkspur"
    for session in flown_sessions(ask, *question, "--to", "Gloaming", "--stops", 3):
        assert (len(session["stops"]) <= 3, session["stops"][-1]["system"]) == (True, "Gloaming")
    for session in flown_sessions(ask, *question, "--avoid", "Gloaming,Field Medicine"):
        assert {stop["system"] for stop in session["stops"]} == {"Halcyon"}
        assert "Field Medicine" not in json.dumps(session)


def test_a_session_may_end_where_nothing_is_traded(pair, ask):
    pair.good()
    home = pair.terminal(name="Home")
    answer = ask("plan_session", "--at", "Home", "--scu", 8, "--budget", "1k", "--loop")
    last = answer["sessions"][0]["stops"][-1]
    assert (last["terminal"], last["sell"], last["buy"]) == (home.uex_id, [], [])


@pytest.mark.parametrize(
    ("options", "fault"),
    [
        (["--loop", "--to", "Bakery"], "--loop: .* not both"),
        (["--minutes", 481], "--minutes: This must be from 1 to 480"),
        (["--stops", 31], "--stops: This must be from 1 to 30"),
        (["--cargo", "Flour=5", "Flour=4"], "--cargo: 9 SCU do not fit in a hold of 8"),
        (["--cargo", "Flour"], "not a good and its SCU"),
        (["--cargo", "Flour=lots"], "“Flour=lots” is not a good and its SCU"),
        (["--cargo", "Flour=0"], "from 0.01 to"),
        (["--cargo", "Xylophones=1"], "No commodity matches"),
        (["--via", "Ruins"], "--via: Ruins has no live terminal"),
        (["--to", "Bakery", "--avoid", "Bakery"], "--to: --avoid rules out Bakery"),
    ],
)
def test_a_session_that_cannot_be_is_refused(pair, printed, options, fault):
    pair.good(name="Flour")
    pair.terminal(name="Ruins", is_available_live=False)
    with pytest.raises(CommandError, match=fault):
        printed("plan_session", "--at", "Mill", "--scu", 8, "--budget", "1k", *options)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--minutes", 12], "No trade fits into 12 min"),
        (["--budget", 5], "budget is too small"),
        (["--scu", 0], "hold is too small"),
        (["--stations-only"], "not at a space station"),
    ],
)
def test_no_session_says_why(pair, ask, options, cause):
    pair.good()
    answer = ask("plan_session", "--at", "Mill", "--scu", 8, "--budget", "1k", *options)
    assert answer["sessions"] == []
    assert cause in answer["note"]


def test_a_sale_can_be_flown(sample, ask):
    cargo = "Sunsteel=32", "Field Medicine=8"
    answer = ask("plan_sell", "--at", "Port Larkspur", "--ship", "Pelican", *cargo)
    rules = rules_for(ask, "Port Larkspur", "Pelican", 0, 120, answer["cargo"])
    for sale in ("single", "split"):
        fly(answer[sale], rules)
    assert len(answer["single"]["stops"]) == 1
    assert answer["split"]["net_profit"] > answer["single"]["net_profit"]
    assert (answer["unsold"], answer["note"]) == ([], None)


def test_a_sale_says_what_cannot_be_sold_and_why(pair, ask):
    pair.good(name="Flour", demand={"status_sell": 2, "scu_sell": 10, "scu_sell_stock": 4})
    pair.good(name="Salt", demand={"status_sell": 7})
    pair.good(name="Moonshine", is_illegal=True)
    CommodityFactory(name="Gravel")
    CommodityFactory(name="Slag", is_raw=True)
    miner = VehicleFactory(scu=2, is_mining=True)
    cargo = [f"{good}=10" for good in ("Flour", "Salt", "Moonshine", "Gravel", "Slag")]
    answer = ask("plan_sell", "--at", "Mill", "--ship", miner.name, *cargo)

    [stop] = answer["single"]["stops"]
    assert {line["name"]: line["scu"] for line in stop["sell"]} == {"Flour": 6, "Moonshine": 10}
    assert [(each["name"], each["scu"], each["reason"][:32]) for each in answer["unsold"]] == [
        ("Flour", 4, "Its buyers have no more room."),
        ("Salt", 10, "Every buyer is left out: 1 full."),
        ("Gravel", 10, "No terminal is known to buy it."),
        ("Slag", 10, "No raw ore prices are loaded."),
    ]

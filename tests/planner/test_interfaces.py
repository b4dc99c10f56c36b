"""The commands, the pages and the API, over the same questions."""

import json
import pickle

import pytest
from django.contrib.auth.models import Permission
from django.core.management import CommandError
from django.db import connection
from django.utils import timezone
from pydantic import TypeAdapter

from planner.questions import QUESTIONS as ALL_QUESTIONS
from planner.questions.trade import TradeQuestion
from tests.support.processes import manage
from toolkit import costly

QUESTIONS = {
    "route": (["plan_route", "Port Larkspur", "Clinker Pit"], "from=Port Larkspur&to=Clinker Pit"),
    "nearest": (
        ["nearest", "Clinker Pit", "--facility", "refuel", "--facility", "repair"],
        "from=Clinker Pit&facility=refuel&facility=repair",
    ),
    "trade": (
        ["plan_trade", "--ship", "pelcan", "--budget", "250k", "--illegal"],
        "ship=pelcan&budget=250k&illegal=true",
    ),
    "session": (
        ["plan_session", "--at", "Port Larkspur", "--scu", "40", "--budget", "90k", "--loop"],
        "at=Port Larkspur&scu=40&budget=90k&loop=true",
    ),
    "sell": (
        ["plan_sell", "--at", "Port Larkspur", "sunsteel=8", "field medicine=1,200"],
        "at=Port Larkspur&cargo=sunsteel=8&cargo=field medicine=1,200",
    ),
}


@pytest.mark.usefixtures("brief_search")
@pytest.mark.parametrize("name", QUESTIONS)
def test_the_command_the_endpoint_and_the_page_agree(
    sample, ask, printed, admin_client, time_machine, name
):
    time_machine.move_to(timezone.now(), tick=False)
    arguments, query = QUESTIONS[name]
    answer = ask(*arguments)
    assert admin_client.get(f"/api/plan/{name}?{query}").json() == answer
    [documented] = [TypeAdapter(each.answer_type) for each in ALL_QUESTIONS if each.name == name]
    assert documented.dump_python(documented.validate_python(answer), mode="json") == answer

    page = admin_client.get(f"/plan/{name}/?{query}").text
    sessions = answer.get("sessions") or [answer.get("single"), answer.get("split")]
    stops = [stop for session in filter(None, sessions) for stop in session["stops"]]
    rows = stops or answer.get("legs") or answer.get("places") or answer["trades"]
    text = printed(*arguments)
    for row in rows:
        shown = row.get("from_name") or row.get("name") or row["to"]["name"]
        assert shown in text
        assert shown.replace("'", "&#x27;") in page


def test_every_bad_parameter_is_named_at_once(sample, admin_client):
    query = "scu=lots&aviod=Gloaming&from=Gate&illegal=perhaps"
    response = admin_client.get(f"/api/plan/trade?{query}")
    faults = {fault["loc"][1]: fault["msg"] for fault in response.json()["detail"]}
    assert (response.status_code, set(faults)) == (
        422,
        {"aviod", "scu", "budget", "from", "illegal"},
    )
    assert "matches. Name one" in faults["from"]
    page = admin_client.get(f"/plan/trade/?{query}")
    on_page = {fault.name: fault.message for fault in page.context["faults"]}
    assert on_page.pop("from").endswith("matches. Which one?")
    assert on_page == {name: faults[name] for name in faults.keys() - {"from", "aviod"}}
    assert page.context["plan"] is None


@pytest.mark.parametrize(
    ("address", "permission"),
    [
        ("/plan/route/", "view_terminal"),
        ("/plan/nearest/", "view_terminal"),
        ("/plan/trade/", "view_commodityprice"),
        ("/plan/session/", "view_commodityprice"),
        ("/plan/sell/", "view_commodityprice"),
        ("/plan/route/suggest/?field=from&q=mill", "view_terminal"),
        ("/plan/trade/suggest/?field=ship&q=mill", "view_commodityprice"),
        ("/api/plan/route?from=mill&to=bakery", "view_terminal"),
        ("/api/plan/trade?scu=1&budget=1", "view_commodityprice"),
    ],
)
def test_staff_need_a_view_permission(pair, client, django_user_model, address, permission):
    assert client.get(address).status_code in (302, 401)
    user = django_user_model.objects.create(username="clerk", is_staff=True)
    client.force_login(user)
    assert client.get(address).status_code == 403
    user.user_permissions.add(Permission.objects.get(codename=permission))
    assert client.get(address).status_code == 200
    if permission == "view_terminal":
        assert client.get("/plan/nearest/?from=mill&sell=flour").status_code == 403
        assert client.get("/api/plan/nearest?from=mill&commodity=flour").status_code == 403


def test_an_address_edited_by_hand_is_read_as_meant(pair, admin_client):
    pair.good(is_illegal=True)
    response = admin_client.get("/plan/trade/?scu=1&budget=1&budget=250&illegal=0&rank=PER_GM")
    plan = response.context["plan"]
    assert (plan["budget"], plan["trades"]) == (250, [])
    assert 'value="per-gm" selected' in response.text


def test_names_stay_text(pair, printed, admin_client):
    pair.good(name="<b>\x1b[2J\nFlour")
    assert "<b>\ufffd[2J\ufffdFlour" in printed("plan_trade", "--scu", 1, "--budget", "1k")
    assert "&lt;b&gt;" in admin_client.get("/plan/trade/?scu=1&budget=1k").text


@pytest.mark.parametrize("is_migrated", [True, False])
def test_an_empty_database_says_what_to_run(printed, is_migrated):
    if not is_migrated:
        connection.cursor().execute("ALTER TABLE station_terminals RENAME TO elsewhere")
    with pytest.raises(CommandError, match=r"The catalog is empty\. Run `.* sync_uex`"):
        printed("plan_route", "here", "there")


@pytest.mark.django_db(transaction=True)
def test_json_is_all_that_a_process_prints_and_its_sync_shows_at_once(admin_client):
    address, options = "/api/plan/trade?scu=46&budget=50k", ["--scu", 46, "--json", "--budget"]
    assert "no commodity prices" in admin_client.get(address).json()["note"]
    assert manage("sync_uex", "--sample").returncode == 0
    profit = admin_client.get(address).json()["trades"][0]["profit"]

    done, refused = manage("plan_trade", *options, "50k"), manage("plan_trade", *options, "50.000")
    assert (json.loads(done.stdout)["trades"][0]["profit"], done.stderr) == (profit, "")
    assert (refused.returncode, list(json.loads(refused.stdout))) == (2, ["detail"])


@pytest.mark.parametrize(
    ("name", "typed", "meant"),
    [
        ("cargo", "rye flour=2, flour=3", "rye flour=2, Oat Flour=3"),
        ("cargo", "3 scu of  flour", "3 scu of Oat Flour"),
        ("avoid", "flour, mill", "Oat Flour, mill"),
    ],
)
def test_a_page_offers_each_meaning_of_an_unclear_name(pair, admin_client, name, typed, meant):
    pair.good(name="Oat Flour")
    pair.good(name="Rye Flour")
    asked = {"at": "bakery", "cargo": "rye=1"} | {name: typed}
    [fault] = admin_client.get("/plan/sell/", asked).context["faults"]
    addresses = {choice.name: address for address, choice in fault.choices}
    assert addresses.keys() == {"Oat Flour", "Rye Flour"}
    page = admin_client.get(f"/plan/sell/{addresses['Oat Flour']}")
    assert (page.context["form"][name].value(), page.context["faults"]) == (meant, [])


@pytest.mark.parametrize("name", QUESTIONS)
def test_costly_questions_and_no_others_wait_their_turn(sample, admin_client, monkeypatch, name):
    def refuse(*call):
        raise costly.TooBusy

    monkeypatch.setattr(costly, "run", refuse)
    for address in (f"/api/plan/{name}", f"/plan/{name}/"):
        status = admin_client.get(f"{address}?{QUESTIONS[name][1]}").status_code
        assert status == (429 if name in ("trade", "session", "sell") else 200)


def test_a_costly_question_is_validated_again_only_in_another_process(pair, monkeypatch):
    pair.good()
    cleaned, clean = [], TradeQuestion.clean
    monkeypatch.setattr(TradeQuestion, "clean", lambda form: cleaned.append(clean(form)))
    question = TradeQuestion.asked({"scu": "8", "budget": "1k", "from": "mill"})
    assert question.is_valid()
    trades = question.answer()["trades"]
    assert (len(trades), len(cleaned)) == (1, 1)

    assert pickle.loads(pickle.dumps(question)).answer()["trades"] == trades
    assert len(cleaned) == 2
    pair.seller.name = "Gone"
    pair.seller.save()
    with pytest.raises(costly.TooBusy):
        pickle.loads(pickle.dumps(question)).answer()

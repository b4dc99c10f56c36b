"""`backfill_history`, against the stand-in for UEX."""

import re
from datetime import timedelta
from itertools import count

import pytest
from django.core.management import CommandError
from django.utils import timezone
from django_q.models import Schedule

from catalog.models import CommodityPriceHistory, Repricing, Terminal
from devkit.uex_server import Answer, envelope
from etl.history import backfill, fetcher
from etl.models import Backfill, BackfillCall, Run
from etl.sync.lock import SyncLock
from etl.uex import api, quota
from tests.etl.records import many, price
from tests.support.admin import staff, text_of
from tests.support.commands import printed
from tests.support.processes import finish, start, wait_until
from toolkit.pages.display import list_url

HISTORY = "commodities_prices_history"
RELEASES = {"8.9": 1000, "9.0": 2000, "9.1": 3000}
NOW, GOODS = 4000, 4  # Each good is sold at two terminals, which last reported at that time.
PAIRS = [(good, terminal) for good in range(1, GOODS + 1) for terminal in (1, 2)]
IDS = count(1)


def report(at, buy, good=1, terminal=1, **keys):
    version = max(name for name, released in RELEASES.items() if released <= at)
    record = price(next(IDS), good, terminal, price_buy=buy, date_added=at, game_version=version)
    del record["date_modified"]
    return record | keys


def list_market(uex, pairs):
    """List these pairs, each with an old report in every version besides its current one."""
    uex.world["commodities"] = many(max(pairs)[0])
    uex.world["commodities_prices_all"] = [
        price(n, *pair, date_modified=NOW) for n, pair in enumerate(pairs, 1)
    ]
    past = [(3500, 9), (NOW, 10), (2500, 8), (1500, 7)]
    uex.world[HISTORY] = [report(at, buy, *pair) for pair in pairs for at, buy in past]


@pytest.fixture(autouse=True)
def market(fetch, uex, settings, snapshots):
    settings.UEX_REQUESTS_PER_MINUTE = 1_000_000
    uex.world["game_versions_all"] = [
        {"id": n, "game_version": name, "date_added": at}
        for n, (name, at) in enumerate(RELEASES.items(), 1)
    ]
    list_market(uex, PAIRS)
    snapshots.load("a market to backfill", fetch)


def command(*arguments):
    return printed("backfill_history", *arguments)


def stored(good=1, terminal=1):
    rows = CommodityPriceHistory.objects.filter(commodity__uex_id=good, terminal__uex_id=terminal)
    return [(row.reported_at.timestamp(), row.price_buy) for row in rows.order_by("reported_at")]


def is_whole(pairs=PAIRS):
    return all(stored(*pair) == [(2500, 8), (3500, 9), (NOW, 10)] for pair in pairs)


def test_the_last_two_versions_are_fetched_and_each_report_is_added_once(uex):
    uex.world[HISTORY].append(report(3500, 9))
    out = command()
    assert out.startswith("0 of 16 calls done, 0 reports added. Time left: under a minute")
    assert out.endswith("9.1, 9.0: 16 of 16 calls done, 16 reports added.\n")
    assert is_whole()
    first = uex.calls_to(HISTORY)[0]
    assert first.query == {"id_terminal": 1, "id_commodity": 1, "game_version": "9.1"}

    assert "16 of 16 calls done, 0 reports added" in command()
    assert len(uex.calls_to(HISTORY)) == 16
    BackfillCall.objects.all().delete()
    assert "0 reports added" in command()
    assert is_whole()


@pytest.mark.parametrize("arguments", [["--last", "3"], ["--last", "99"], ["8.9,9.1", "9.0"]])
def test_older_versions_can_be_asked_for(arguments):
    assert "9.1, 9.0, 8.9: 24 of 24" in command(*arguments)
    assert stored()[0] == (1500, 7)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["9.5"], "no game version '9.5'. The latest are 9.1, 9.0, 8.9."),
        (["--last", "0"], "a number from 1"),
        (["9.1", "--last", "1"], "either versions, or --last"),
    ],
)
def test_a_wrong_version_is_refused_before_any_call(uex, arguments, message):
    with pytest.raises(CommandError, match=re.escape(message)) as refusal:
        command(*arguments)
    assert (refusal.value.returncode, uex.calls_to(HISTORY)) == (2, [])


def test_the_sample_is_not_mixed_with_real_reports(uex):
    Run.objects.update(source=Run.Source.SAMPLE)
    with pytest.raises(CommandError, match="holds the sample"):
        command()
    assert not uex.calls_to(HISTORY)


def test_a_later_backfill_asks_only_for_pairs_that_have_been_reported_since(uex, fetch):
    command()
    uex.world[HISTORY] += [report(4100, 11), report(4200, 12)]
    uex.world["commodities_prices_all"][0] |= {"price_buy": 12, "date_modified": 4200}
    fetch("commodity-prices", force=True)
    command()
    assert len(uex.calls_to(HISTORY)) == 17
    assert stored()[2:] == [(NOW, 10), (4100, 11), (4200, 12)]


def test_a_sync_goes_on_from_the_latest_report_and_not_from_the_latest_row(uex, fetch):
    command()
    uex.world["commodities_prices_all"][0] |= {"date_modified": 4100}
    uex.world["commodities_prices_all"][1] |= {"price_buy": 8, "date_modified": 4100}
    fetch("commodity-prices", force=True)
    assert (stored(1, 1)[-1], stored(1, 2)[-1]) == ((NOW, 10), (4100, 8))


def test_the_history_still_ends_on_the_current_price(uex, fetch):
    uex.world["commodities_prices_all"][0] |= {"date_modified": 4200}
    fetch("commodity-prices", force=True)
    uex.world[HISTORY] += [report(4100, 11), report(4200, 10), report(4300, 12)]
    command("9.1")
    assert stored()[1:] == [(NOW, 10), (4100, 11), (4200, 10)]


def test_earlier_reports_tell_of_a_repricing(uex):
    Terminal.objects.update(is_available_live=True)
    uex.world[HISTORY] = [report(2500, 3, terminal=terminal) for terminal in (1, 2)]
    command()
    assert Repricing.objects.get().repriced_at.timestamp() == NOW


def test_a_record_that_cannot_be_read_costs_only_itself(uex):
    faults = [{"price_buy": "n/a"}, {"date_added": 0}, {"id_terminal": 2}, {"scu_buy": -1}]
    records = [*(report(3100, 5) | fault for fault in faults), None, {}, report(3200, "6.5")]
    uex.fail(HISTORY, Answer(envelope(records)))
    assert "8 reports added, 6 unreadable." in command("9.1")
    assert stored() == [(3200, 6.5), (NOW, 10)]


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (Answer(b"", 503), "5 calls in a row failed.*HTTP 503"),
        (None, "the connection broke off"),
        (Answer(envelope([], "requests_limit_reached")), "the quota is used up"),
        (Answer(b"", 429, {"Retry-After": 3600}), "no calls for 3600 seconds"),
        (Answer(envelope([{"buy": 1}])), "None of its records can be read"),
    ],
)
def test_an_outage_keeps_what_was_fetched_and_the_next_run_resumes(uex, answer, message):
    def breaks(call):
        return uex.usual_answer(call) if len(uex.calls_to(HISTORY)) <= 3 else answer

    uex.faults[HISTORY] = breaks
    with pytest.raises(CommandError, match=f"{message}.*Run the command again"):
        command()
    assert Backfill.objects.values_list("status", "calls_done", "added").get() == ("failed", 3, 3)
    uex.faults, uex.calls = {}, []
    command()
    assert (is_whole(), len(uex.calls)) == (True, 13)


def test_an_unreachable_uex_is_not_asked_for_each_pair(settings):
    settings.UEX_API_URL = "http://127.0.0.1:9"
    with pytest.raises(CommandError, match="cannot be reached"):
        command()
    assert not BackfillCall.objects.exists()


def test_pairs_that_are_always_refused_hold_up_no_others(uex):
    def refuses(call):
        is_refused = call.query["id_commodity"] < GOODS
        return Answer(envelope([], "invalid"), 400) if is_refused else uex.usual_answer(call)

    uex.faults[HISTORY] = refuses
    for _ in range(3):
        with pytest.raises(CommandError, match="HTTP 400"):
            command()
    assert is_whole(PAIRS[-2:])


def test_a_call_that_keeps_failing_is_named_at_the_end(uex):
    def refuses(call):
        is_refused = tuple(call.query.values()) == (2, 3, "9.0")
        return Answer(b"", 404) if is_refused else uex.usual_answer(call)

    uex.faults[HISTORY] = refuses
    with pytest.raises(CommandError, match=r"1 of the calls failed.*id_commodity=3.*HTTP 404"):
        command()
    assert len(uex.calls_to(HISTORY)) == 15 + 3


@pytest.mark.django_db(transaction=True)
def test_a_backfill_that_is_killed_halfway_resumes(uex, fetch):
    pairs = [(good, terminal) for good in range(1, 16) for terminal in (1, 2)]
    list_market(uex, pairs)
    fetch(force=True)

    def kills(call):
        if len(uex.calls_to(HISTORY)) == fetcher.CALLS_A_WRITE + 5:
            process.kill()
        return uex.usual_answer(call)

    uex.faults[HISTORY] = kills
    process = start("backfill_history", UEX_API_URL=uex.url, UEX_REQUESTS_PER_MINUTE=100_000)
    assert finish(process).returncode < 0
    wait_until(lambda: not backfill.is_active())
    assert "Interrupted" in text_of(staff("view_backfill").get(list_url(Backfill)))

    assert command().startswith("20 of 60 calls done")
    assert (is_whole(pairs), len(uex.calls_to(HISTORY))) == (True, 65)
    assert [each.status for each in Backfill.objects.order_by("id")] == ["interrupted", "completed"]


def test_only_one_backfill_runs_at_a_time():
    with backfill.locked(), pytest.raises(CommandError, match="Another backfill") as refusal:
        command()
    assert refusal.value.returncode == 75


@pytest.fixture
def clock(uex, monkeypatch, time_machine):
    """Make waits for the quota move the clock, and return when each later call reached UEX."""
    time_machine.move_to(timezone.now() + timedelta(hours=1), tick=False)
    arrivals, answer = [], uex.answer
    monkeypatch.setattr(quota.Quota, "_wait", lambda _, seconds: time_machine.shift(seconds))
    monkeypatch.setattr(api, "CONNECTIONS", 1)
    monkeypatch.setattr(quota.Quota, "pause", lambda *_: None)
    monkeypatch.setattr(uex, "answer", lambda call: arrivals.append(quota.now_ms()) or answer(call))
    return arrivals


def most_in_a_minute(times):
    return max(sum(first <= each < first + 60_000 for each in times) for first in times)


def test_a_backfill_takes_half_of_the_quota_and_a_sync_keeps_to_the_rest(settings, clock, fetch):
    settings.UEX_REQUESTS_PER_MINUTE = 8
    command()
    assert most_in_a_minute(clock) == 4
    fetch(force=True)
    assert clock[16:20] == [clock[15]] * 4  # The sync did not wait for these.
    assert most_in_a_minute(clock) == 8
    command("8.9")
    assert most_in_a_minute(clock) == 8


@pytest.mark.django_db(transaction=True)
def test_the_command_waits_while_a_sync_holds_its_lock(uex):
    lock, seen = SyncLock("a test"), []

    def watch(running):
        calls = len(uex.calls_to(HISTORY))
        if running.detail == backfill.WAITING and len(seen) == 1:
            seen.append(calls)
            lock.__exit__()
        elif calls == 3 and not seen:
            seen.append(calls)
            lock.__enter__()

    assert backfill.run(["9.1", "9.0"], started_by="a test", watch=watch).status == "completed"
    assert (seen, is_whole(), len(uex.calls_to(HISTORY))) == ([3, 3], True, 16)


def test_the_worker_takes_short_turns_and_gives_way_to_a_sync(uex, monkeypatch):
    backfill.queue(["9.1", "9.0"], started_by="a test")
    with SyncLock("a test"):
        backfill.work_a_turn()
    assert (uex.calls_to(HISTORY), backfill.running().detail) == ([], backfill.WAITING)

    with monkeypatch.context() as patch:
        patch.setattr(backfill, "SECONDS_A_TURN", 0)
        backfill.work_a_turn()
    assert (uex.calls_to(HISTORY), Schedule.objects.get().func) == ([], backfill.TASK)

    backfill.work_a_turn()
    assert (is_whole(), Backfill.objects.get().status) == (True, "completed")
    assert not Schedule.objects.exists()


def test_the_worker_waits_out_an_outage(uex):
    backfill.queue(["9.1", "9.0"], started_by="a test")
    uex.always(HISTORY, Answer(b"", 503))
    backfill.work_a_turn()
    assert re.search("HTTP 503.* It tries again at", backfill.running().detail)
    assert Schedule.objects.get().next_run > timezone.now() + timedelta(minutes=14)
    uex.faults.clear()
    backfill.work_a_turn()
    assert (is_whole(), Backfill.objects.get().detail) == (True, "")


def test_stopping_ends_the_calls_and_keeps_their_reports(uex):
    def stop_halfway(running):
        if running.calls_done == 5:
            backfill.stop()

    ended = backfill.run(["9.1"], started_by="a test", watch=stop_halfway)
    assert (ended.status, ended.added, len(uex.calls_to(HISTORY))) == ("stopped", 5, 5)


def test_an_operator_starts_and_stops_a_backfill_and_a_viewer_only_watches():
    operator, viewer = staff("view_backfill", "add_backfill"), staff("view_backfill")
    assert "Each game version takes 8 calls" in text_of(operator.get(list_url(Backfill)))
    assert "Start a backfill" not in text_of(viewer.get(list_url(Backfill)))
    assert viewer.post("/admin/backfill/start/", {"version": "9.1"}).status_code == 403

    def post(action, **data):
        return text_of(operator.post(f"/admin/backfill/{action}/", data, follow=True))

    assert "Choose at least one" in post("start")
    assert "There is no game version" in post("start", version="1.0")
    assert "Fetching 9.1, 8.9. No worker is running" in post("start", version=["8.9", "9.1"])
    assert "Fetching" in viewer.get("/admin/backfill/progress/").text
    assert viewer.post("/admin/backfill/stop/").status_code == 403
    assert "Stopped" in post("stop")
    assert not Schedule.objects.exists()
    assert viewer.get("/admin/backfill/progress/").headers["HX-Refresh"] == "true"

"""UEX sends half of the terminals, and an operator deals with it."""

import re

import pytest
from django.urls import reverse
from django_q.models import OrmQ

from catalog.models import Terminal
from etl.models import DataWarning, Hold, Run
from tests.etl.records import named, price
from tests.support.admin import listed, staff, text_of, url_of

LET_THROUGH = "/admin/holds/terminals-sync/let-through/"
WITHDRAW = "/admin/holds/terminals-sync/withdraw/"
TERMINALS = [named(uex_id, name=f"Kiosk {uex_id}", id_orbit=77) for uex_id in range(1, 21)]


@pytest.fixture
def hold(sync):
    sync(terminals=TERMINALS)
    sync(terminals=TERMINALS[:10])
    return Hold.objects.get()


def confirm(client, page):
    return client.post(LET_THROUGH, dict(page.context["fields"]), follow=True)


def test_the_dashboard_leads_to_the_held_rows_by_name(hold, admin_client):
    dashboard = admin_client.get(reverse("admin:index"))
    assert "1 step is held" in text_of(dashboard)
    assert "Held: many rows missing terminals-sync \N{EN DASH} 10" in text_of(dashboard)
    warning = admin_client.get(url_of(DataWarning.objects.get(code="retirement_held")))
    assert "run `station sync_uex terminals-sync" in text_of(warning)
    assert url_of(hold) in dashboard.text
    assert url_of(hold) in warning.text
    names = re.findall(r"Kiosk (\d+)", text_of(admin_client.get(url_of(hold))))
    assert names == [str(uex_id) for uex_id in range(11, 21)]


def test_a_step_is_let_through_after_a_confirmation(
    hold, sync, admin_client, django_capture_on_commit_callbacks
):
    question = admin_client.get(LET_THROUGH)
    assert "10 terminals will be retired" in text_of(question)
    assert Hold.objects.get().allowed_at is None
    with django_capture_on_commit_callbacks(execute=True):
        assert "It has been let through" in text_of(confirm(admin_client, question))
    assert OrmQ.objects.get().kwargs()["started_by"] == "admin"

    sync(terminals=TERMINALS[:10])
    assert Terminal.objects.current().count() == 10
    for ended in (url_of(hold), LET_THROUGH):
        assert "That hold has ended" in text_of(admin_client.get(ended, follow=True))


def test_only_what_the_operator_saw_is_let_through(hold, sync, admin_client):
    question = admin_client.get(LET_THROUGH)
    sync(terminals=TERMINALS[:2])
    text = text_of(confirm(admin_client, question))
    assert "A sync has changed what is held" in text
    assert "18 terminals will be retired" in text
    assert Hold.objects.get().allowed_at is None


def test_letting_through_and_seeing_the_rows_take_permissions(hold, admin_client):
    viewer = staff("view_hold")
    assert not re.search("Let it through|Kiosk", text_of(viewer.get(url_of(hold))))
    assert confirm(viewer, admin_client.get(LET_THROUGH)).status_code == 403


def test_a_runs_count_of_warnings_opens_just_those(sync, admin_client):
    """The empty reply's run leaves the others open, but does not raise them."""
    for terminals in (TERMINALS, [], TERMINALS):
        sync(terminals=terminals)
    counts = []
    for run in Run.objects.order_by("started_at"):
        page = admin_client.get(url_of(run)).text
        url, count = re.search(
            r'href="([^"]*step_name=terminals-sync[^"]*)"[^>]*>(\d+)', page
        ).groups()
        counts.append(len(listed(admin_client.get(url.replace("&amp;", "&")))))
        assert counts[-1] == int(count)
    assert counts[1] == 1 < counts[0]


def test_a_dropped_key_says_how_many_values_go_and_shows_them(sync, admin_client):
    sync(terminals=[t | {"code": f"K{t['id']}" if t["id"] <= 12 else None} for t in TERMINALS])
    sync(terminals=TERMINALS)
    erasure = "12 stored values of code will be erased, from 12 terminals"
    question = text_of(admin_client.get(LET_THROUGH))
    assert erasure in question
    assert "replaced" not in question
    page = text_of(admin_client.get(url_of(Hold.objects.get())))
    assert erasure in page
    assert "Kiosk 12 12 code K12 → nothing" in page


@pytest.mark.parametrize(
    ("sent", "line", "consequence"),
    [
        ({"price_buy": 7, "date_modified": 50}, "price_buy 10 → 7", "will be replaced"),
        ({"scu_buy": None}, "scu_buy 5 → 0", "9 stored values of scu_buy will be erased"),
        ({"scu_buy": "<b>", "date_modified": 200}, 'scu_buy 5 → "<b>"', "will keep"),
    ],
)
def test_a_hold_about_values_shows_stored_beside_new(sync, admin_client, sent, line, consequence):
    prices = [price(uex_id) for uex_id in range(1, 10)]
    sync(commodities_prices_all=prices, terminals=TERMINALS, commodities=[named(1)])
    sync(commodities_prices_all=[record | sent for record in prices])
    page = admin_client.get(url_of(Hold.objects.get()))
    assert text_of(page).count(line) == 9
    assert consequence in text_of(page)
    assert "<b>" not in page.text


def test_a_permission_is_withdrawn_until_a_sync_uses_it(hold, sync, admin_client):
    assert WITHDRAW not in admin_client.get(url_of(hold)).text
    Hold.objects.allow()
    assert WITHDRAW in admin_client.get(url_of(hold)).text
    assert staff("view_hold").post(WITHDRAW).status_code == 403
    admin_client.get(WITHDRAW)
    assert Hold.objects.get().allowed_at

    assert "terminals-sync is held again" in text_of(admin_client.post(WITHDRAW, follow=True))
    assert sync(terminals=TERMINALS[:10])["terminals"].status == "held"
    Hold.objects.allow()
    sync(terminals=TERMINALS[:10])
    assert "no permission to withdraw" in text_of(admin_client.post(WITHDRAW, follow=True))

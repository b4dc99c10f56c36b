"""What holds for every registered table and every page of Station's own."""

import re
import uuid
from datetime import timedelta
from functools import cache

import pytest
from django.contrib import admin
from django.contrib.admin.utils import lookup_field
from django.contrib.auth.models import Group
from django.db import connection, models
from django.db.models import F, Value
from django.db.models.functions import Concat, Left
from django.test import RequestFactory
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone
from django_q.models import OrmQ, Schedule, Task

from catalog.admin.filters import OneRow
from catalog.admin.tables import CatalogAdmin
from catalog.models import Category, Commodity, OrbitDistance, StarSystem, Terminal
from catalog.queries.kinds import LOCATIONS
from catalog.queries.offers import MARKETS
from etl import tasks, worker
from etl.corrections import assign_category
from etl.models import Backfill, Change, DataWarning, Hold, Mapping, Run, RunState
from etl.steps import STEPS
from tests.members.rows import add_member_rows
from tests.support.admin import plain, staff, url_of
from toolkit.pages.display import list_url

admin.autodiscover()
ADMINS = dict(admin.site._registry)
CATALOG = [model for model, page in ADMINS.items() if isinstance(page, CatalogAdmin)]
MOST_QUERIES = 36


@pytest.fixture
def world(sample):
    """A row in every registered table."""
    Mapping.objects.create(step_name="terminals-sync", uex_id=1, key="code", value="NEW")
    tasks.sync()
    assign_category(commodities=Commodity.objects.all()[:2], category=Category.objects.first())
    worker.queue_sync(force=False, started_by="a test")
    Group.objects.create(name="Haulers")
    Backfill.objects.create(versions=["1.4"], started_by="a test")
    held = {"row_ids": [str(Terminal.objects.first().pk)], "message": "It is held."}
    held |= {"since": timezone.now(), "last_seen_at": timezone.now()}
    Hold.objects.create(step_name="terminals-sync", reason="many", **held)
    add_member_rows()
    Schedule.objects.create(func="etl.tasks.prune", schedule_type="C", cron="0 0 * * *")
    for success in (True, False):
        times = {"started": timezone.now(), "stopped": timezone.now()}
        Task.objects.create(id=uuid.uuid4().hex, name="t", func="f", success=success, **times)


def view_permission(model):
    return f"view_{model._meta.model_name}"


def export_url(model):
    return f"{list_url(model)}export.csv"


def every_page():
    """Each address, with the permissions that it takes."""
    pages = {}
    for model in ADMINS:
        urls = [list_url(model), list_url(model, q="a"), url_of(model.objects.order_by("pk")[0])]
        urls += [export_url(model)] * (model in CATALOG)
        pages |= dict.fromkeys(urls, (view_permission(model),))
    places = tuple(map(view_permission, LOCATIONS.values()))
    halcyon = StarSystem.objects.get(name="Halcyon")
    return pages | {
        url_of(halcyon): ("view_starsystem",),
        url_of(Terminal.objects.get(uex_id=1)): ("view_terminal",),
        reverse("admin:location-tree", query={"q": "a", "pad": "S"}): places,
        reverse("admin:location-branch", args=[halcyon.pk]): places,
        reverse("admin:commodity-tree"): ("view_commodity",),
        reverse("admin:search", query={"q": "a"}): ("view_item",),
        reverse("admin:sync-progress"): ("view_run",),
        reverse("admin:backfill-progress"): ("view_backfill",),
        reverse("admin:let-through", args=["terminals-sync"]): ("change_hold",),
        reverse("admin:etl_mapping_add", query={"step_name": "moons-sync", "key": "id_orbit"}): (
            "add_mapping",
        ),
        reverse("members:plan-route"): ("view_terminal",),
        reverse("members:plan-nearest"): ("view_terminal",),
        reverse("members:plan-trade"): ("view_commodityprice",),
        reverse("admin:index"): (),
    }


def fetch(client, url):
    response = client.get(url)
    assert response.status_code == 200, url
    return response.getvalue().decode()


def test_every_synced_table_is_registered():
    unlisted = {step.model.__name__ for step in STEPS.values() if step.model not in CATALOG}
    assert unlisted == {"TerminalDistance"}  # Its rows are a terminal's nearest orbits.


def test_each_page_takes_its_own_permissions_and_needs_no_other_host(world, client, admin_user):
    nobody, staff_with = staff(), cache(staff)
    for url, permissions in every_page().items():
        assert "/login/?next=" in client.get(url).url, url
        assert nobody.get(url).status_code == (403 if permissions else 200), url
        if "<html" in (page := fetch(staff_with(*permissions), url)):
            assert "Sample data" in page, url
            assert 'src="http' not in page
            assert '<link href="http' not in page


def test_queries_do_not_grow_with_the_rows(world, admin_client):
    def queries(url):
        with CaptureQueriesContext(connection) as captured:
            fetch(admin_client, url)
        return len(captured)

    def counts():
        # These build what is kept between requests, which an earlier test may have done in part.
        queries(reverse("admin:search", query={"q": "a"}))
        queries(url_of(Commodity.objects.get(uex_id=1)))
        return {url: queries(url) for url in pages}

    pages = every_page()
    before, hold = counts(), Hold.objects.get()
    tasks.sync()
    hold.row_ids = [str(pk) for pk in Terminal.objects.values_list("pk", flat=True)]
    hold.save()
    for model in {*CATALOG, Change, DataWarning, Mapping, OrmQ} - {OrbitDistance}:
        copy_rows(model)
    assert {url: n for url, n in counts().items() if n > min(before[url], MOST_QUERIES)} == {}


def copy_rows(model):
    rows = list(model.objects.all())
    for row in rows:
        row.pk = None
        if getattr(row, "uex_id", None):
            row.uex_id += 10_000
            row.record = row.uex_id
    model.objects.bulk_create(rows)


def changelist(user, model, query=""):
    request = RequestFactory().get(list_url(model) + query)
    request.user = user
    return ADMINS[model].get_changelist_instance(request)


def cells(rows, column):
    """What a column says on the first page, without its blanks."""
    values = (lookup_field(column, row, rows.model_admin)[2] for row in rows.result_list)
    texts = (plain(str(value)) for value in values if value is not None)
    return [text for text in texts if text not in ("\N{EN DASH}", "unknown")]


def test_each_column_of_each_list_sorts(world, admin_client, admin_user):
    figure = re.compile(r"(?:estimated )?(-?\d+(?:,\d{3})*(?:\.\d+)?)(?: [a-z ]+)?")
    for model in ADMINS.keys() - {OrmQ}:  # A queued task's name is inside its pickle.
        response = admin_client.get(list_url(model))
        for number, column in enumerate(response.context["cl"].list_display):
            if column == "action_checkbox":
                continue
            where = model.__name__, getattr(column, "__name__", column)
            assert re.search(rf"sortable column-{where[1]}\b", response.text), where
            up, down = (
                cells(changelist(admin_user, model, f"?o={sign}{number}"), column)
                for sign in ("", "-")
            )
            assert up != down or len(set(up)) < 2, where
            if all(figure.fullmatch(text) and "ago" not in text for text in up + down):
                up, down = (
                    [float(figure.fullmatch(text)[1].replace(",", "")) for text in texts]
                    for texts in (up, down)
                )
                assert (up, down) == (sorted(up), sorted(down, reverse=True)), where


def test_each_filter_of_each_list_narrows(world, admin_user):
    for market in MARKETS:
        copy_rows(market.model)  # Reports that others have replaced, and so are no offers.
    RunState.objects.update(warning_ids=[])
    Run.objects.update(started_at=F("started_at") - timedelta(days=3))
    idle = []
    for model in ADMINS:
        whole = changelist(admin_user, model)
        for spec in whole.filter_specs:
            queries = [choice["query_string"] for choice in spec.choices(whole)]
            if isinstance(spec, OneRow):
                chosen = getattr(whole.result_list[0], spec.parameter_name)
                queries.append(f"?{spec.parameter_name}={chosen.pk}")
            counts = (changelist(admin_user, model, query).queryset.count() for query in queries)
            first = next(counts)
            if all(count >= first for count in counts):
                idle.append((model.__name__, str(spec.title)))
    assert idle == []


def test_text_from_uex_stays_text(world, admin_client):
    attack = "<xss a=\"'>"
    pages = every_page()
    named_by_code = {"step_name", "status", "source", "severity", "code", "action", "outcome"}
    for model in [*CATALOG, Change, DataWarning, Mapping, Run, RunState]:
        for field in model._meta.fields:
            is_text = type(field) in (models.CharField, models.TextField) and field.name != "basis"
            if is_text and (model in CATALOG or field.name not in named_by_code):
                text = Left(
                    Concat(Value(attack), F(field.name), output_field=field), field.max_length or 99
                )
                model.objects.update(**{field.name: text})
    Change.objects.update(old_values={attack: attack}, new_values={attack: [attack]})
    DataWarning.objects.update(raw_payload={attack: attack})

    bodies = {url: fetch(admin_client, url) for url in pages if not url.endswith(".csv")}
    assert [url for url, body in bodies.items() if "<xss" in body] == []
    assert sum("&lt;xss" in body for body in bodies.values()) > 2 * len(CATALOG)


def test_synced_rows_cannot_be_edited(world, admin_client):
    for model in [*CATALOG, Run, Change, DataWarning, Hold]:
        url = url_of(model.objects.first())
        for target in (url, f"{url.removesuffix('change/')}delete/", f"{list_url(model)}add/"):
            assert admin_client.post(target, {"post": "yes"}).status_code == 403, target


def test_pages_of_an_empty_database(admin_client):
    names = ("index", "location-tree", "commodity-tree", "search")
    for url in [*map(list_url, ADMINS), *(reverse(f"admin:{name}") for name in names)]:
        assert "Sample data" not in fetch(admin_client, url)


@pytest.mark.parametrize(
    "query",
    [
        *(
            "q=%00",
            "key=%00",
            "q=" + "9" * 40,
            "q=%C2%B2",
            'q="',
            "q=" + "x" * 300,
            "p=99999",
            "o=9.x",
        ),
        *("system=x", "pad=XXL", "facility=id", "flag=name", "listing=x", "run=x", "terminal=x"),
        *("uex_id=" + "9" * 30, "page=x", "step_name=x&uex_id=%C2%B2&key=y"),
    ],
)
def test_a_bad_query_string_is_no_server_error(sample, admin_client, query):
    urls = [list_url(Terminal), export_url(Terminal), list_url(DataWarning), list_url(Mapping)]
    urls += [reverse(f"admin:{name}") for name in ("location-tree", "commodity-tree", "search")]
    urls += [url_of(Commodity.objects.first()), reverse("admin:etl_mapping_add")]
    for url in urls:
        response = admin_client.get(f"{url}?{query}")
        response.getvalue()
        assert response.status_code in (200, 302, 400), url

"""Every list as CSV."""

import re
from datetime import UTC, datetime
from decimal import Decimal

import pytest
from django.db import models

from catalog.models import City, CommodityPrice, Terminal
from station.api import api
from tests.members.rows import account, signed_in
from tests.support.sheets import table_in
from toolkit import spreadsheets
from toolkit.api import formats

CSV = {"format": "csv"}


@pytest.fixture
def table(api_client):
    return lambda address, **given: table_in(api_client.get(f"/api/{address}", given | CSV))


def is_a_list(schema):
    return schema.get("type") == "array" or schema["$ref"].endswith(("Page", "Log", "BestPrices"))


def test_every_list_has_a_csv_with_all_of_its_rows(sample):
    admin = account("root")
    admin.is_superuser = True
    admin.save()
    client, checked = signed_in(admin), 0
    for path, methods in api.get_openapi_schema()["paths"].items():
        content = methods.get("get", {}).get("responses", {}).get(200, {}).get("content")
        if not content or not is_a_list(content["application/json"]["schema"]):
            continue
        assert "text/csv" in content, path
        address, given = re.sub(r"{\w+}", "1", path), {"q": "port"} if "search" in path else {}
        rows = table_in(client.get(address, given | CSV))
        reply = client.get(address, given).json()
        if "results" in reply:
            count = len(reply["results"])
            while reply.get("next"):
                reply = client.get(reply["next"]).json()
                count += len(reply["results"])
            assert len(rows) == count, path
        elif "good" in reply:
            assert len(rows) == len(reply["buy"] + reply["sell"] + reply["rent"]), path
        else:
            assert len(rows) >= len(reply), path
        checked += 1
    assert checked > 45


def test_a_row_has_names_beside_ids_and_times_that_a_sheet_reads(sample, table):
    price = CommodityPrice.objects.exclude(price_buy=None).earliest("uex_id")
    price.reported_at = datetime(2027, 1, 2, 3, 4, 5, 678, UTC)
    price.price_buy = Decimal("12.5")
    price.save()
    [row] = table("commodity-prices", commodity=price.commodity_id, terminal=price.terminal_id)
    assert (row["terminal"], row["commodity"]) == (price.terminal.name, price.commodity.name)
    assert row["terminal.uex_id"] == str(price.terminal.uex_id)
    assert (row["price_buy"], row["reported_at"]) == ("12.5", "2027-01-02 03:04:05")


def test_hidden_columns_stay_hidden(sample, table):
    assert "recent_requests" not in table("etl/runs")[0]


def test_columns_and_limit_cut_the_table_down(sample, table, get):
    first = Terminal.objects.earliest("uex_id")
    rows = table("terminals", columns="Name, uex_id", limit=1)
    assert [list(row.items()) for row in rows] == [[("name", first.name), ("uex_id", "1")]]
    assert "uex_id, name" in get("terminals", 422, columns="nme", **CSV)["detail"][0]["msg"]
    assert "format=csv" in get("terminals", 422, columns="name")["detail"][0]["msg"]


def test_a_list_past_the_limit_is_refused_and_never_cut_short(sample, table, get, monkeypatch):
    count = len(table("terminals"))
    monkeypatch.setattr(formats, "MOST_CSV_ROWS", count)
    assert len(table("terminals")) == count
    monkeypatch.setattr(formats, "MOST_CSV_ROWS", count - 1)
    assert "Add a filter" in get("terminals", 422, **CSV)["detail"][0]["msg"]


def test_a_tree_has_a_line_for_each_row_with_its_parent(sample, table):
    lines = {row["name"]: row["parent"] for row in table("trees/commodities", q="plating")}
    assert lines == {"Sunsteel (Ore)": "", "Sunsteel": "Sunsteel (Ore)", "Hull Plating": "Sunsteel"}


def test_a_formula_in_a_name_stays_text_in_any_list(sample, table):
    Terminal.objects.filter(uex_id=3).update(name='=HYPERLINK("é")')
    for address in ("commodity-prices", "offers"):
        assert '\'=HYPERLINK("é")' in {row["terminal"] for row in table(address)}


def test_postgresql_and_python_write_the_same_cells(sample):
    written = {
        "=1+1": "'=1+1",
        " +1": "' +1",
        "@A1": "'@A1",
        "\uff1d1": "'\uff1d1",
        "\tx": "'\tx",
        "-1+1": "'-1+1",
        "-1\n=2": "'-1\n'=2",
        "a;=1": "a;'=1",
        'a;"=1': "a;'\"=1",
        "-12.5": "-12.5",
        "Deck - Ōsaka, 5%": "Deck - Ōsaka, 5%",
    }
    misread = ["4.10", "4.0", "007", "1e5", "1" * 16, "1-2", "3/4", "12:30", "1,2", "Mar5", "TRUE"]
    written |= {text: f"'{text}" for text in misread}
    written |= {text: text for text in ("0", "10", "0.5", "4.1", "4.10.0", "1|2", "100i", "Marlin")}
    cell = spreadsheets.cell_expression("name", models.TextField())
    for text, expected in written.items():
        City.objects.update(name=text)
        in_sql = City.objects.values_list(cell, flat=True)[0]
        assert (in_sql, spreadsheets.cell(text)) == (expected, expected)
    assert [spreadsheets.cell(each) for each in (-2.5, Decimal("-3.00"), -4)] == ["-2.5", "-3", -4]

"""The page for spreadsheet links."""

import csv
import io

import requests
from playwright.sync_api import expect

from tests.browser.checks import PHONE, out_of_view, serious_barriers


def test_a_link_is_made_copied_read_and_revoked_on_a_phone(page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.set_viewport_size(PHONE)
    page.goto("/account/")
    page.get_by_role("link", name="Spreadsheet links").click()
    page.get_by_role("link", name="Commodity prices").click()
    page.get_by_role("combobox", name="Commodities").fill("sunsteel, moonglass")
    page.keyboard.press("Tab")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download once").click()
    page.get_by_role("button", name="Make the link").dblclick()

    page.get_by_role("button", name="Copy the formula").click()
    assert out_of_view(page) == serious_barriers(page) == []
    formula = page.evaluate("navigator.clipboard.readText()")
    url = formula.removeprefix('=IMPORTDATA("').removesuffix('")')
    for content in (requests.get(url, timeout=30).content, download.value.path().read_bytes()):
        rows = csv.DictReader(io.StringIO(content.decode("utf-8-sig")))
        assert {row["good"] for row in rows} == {"Sunsteel", "Moonglass"}

    page.get_by_role("link", name="Back to your links").click()
    revoke = page.get_by_role("button", name="Revoke")
    expect(revoke).to_have_count(1)
    revoke.click()
    expect(page.get_by_text("The link is revoked.")).to_be_visible()
    assert requests.get(url, timeout=30).status_code == 404

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.server import serving

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
expect.set_options(timeout=30_000)


@pytest.fixture
def chromium():
    if path := shutil.which("chromium") or shutil.which("chromium-browser"):
        return path
    give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
    return give_up("browser tests need chromium on PATH")


@pytest.fixture
def page(chromium, transactional_db, sample):
    """Logged in to `serve` on the sample. A console error or a call elsewhere fails the test."""
    with serving() as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        page = browser.new_page(base_url=server.url, viewport={"width": 1400, "height": 900})
        faults = []
        page.on("console", lambda entry: entry.type == "error" and faults.append(entry.text))
        page.on("pageerror", faults.append)
        page.on("request", lambda r: r.url.startswith(server.url) or faults.append(r.url))

        page.goto("/admin/")
        page.get_by_label("Username").fill("admin")
        page.locator("[name=password]").fill(server.password)
        page.get_by_role("button", name="Log in").click()
        expect(page.get_by_text("Sample data")).to_be_visible()
        yield page
        browser.close()
    assert faults == []

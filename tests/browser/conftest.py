"""One server and one browser serve all these tests. Each has its own data and its own window."""

import os
import shutil

import pytest
from django.conf import settings
from django.contrib.auth.models import User
from django.db import connections
from django.test import Client
from playwright.sync_api import expect, sync_playwright

from etl.worker import is_running
from tests.support.processes import finish, start, wait_until
from tests.support.server import serving

CHROMIUMS = ("chromium-headless-shell", "chromium", "chromium-browser")  # The quickest first.
UNWANTED_FEATURES = [
    # Each new window would load the address bar's pop-ups, which cost more than a page of ours.
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,InitialWebUI,WebUIReloadButton",
    # Nor need it start a process for each page.
    "SpareRendererForSitePerProcess,RenderDocument",
    # This list replaces Playwright's, so it repeats what keeps tests steady and off the network.
    "AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,PaintHolding",
    "HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,NetworkTimeServiceQuerying,PreconnectToSearch",
    "AvoidCorsURLLoaderRestartOnRedirect,ThirdPartyStoragePartitioning",
    "AimEnabled,LensOverlay,MediaRouter,OptimizationHints",
]
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
QUIET += ["--disable-site-isolation-trials", "--renderer-process-limit=1"]
QUIET.append(f"--disable-features={','.join(UNWANTED_FEATURES)}")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="package")
def browser():
    if not (path := next(filter(None, map(shutil.which, CHROMIUMS)), None)):
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("browser tests need chromium on PATH")
    # Playwright keeps an event loop in this thread, which makes Django refuse to query.
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
        with playwright.chromium.launch(executable_path=path, args=QUIET) as browser:
            yield browser
        connections.close_all()


@pytest.fixture(scope="package")
def server(browser, django_db_setup):
    with serving("--no-worker", STATION_WEB_PROCESSES=1) as server:
        yield server


@pytest.fixture
def worker(transactional_db):
    process = start("qcluster")
    try:
        wait_until(is_running)
        yield process
    finally:
        process.terminate()
        finish(process)


@pytest.fixture
def faults():
    """Errors in the console, and calls to other hosts. Any that are left fail the test."""
    found = []
    yield found
    assert found == []


@pytest.fixture
def visitor(browser, server, transactional_db, sample, faults):
    """A blank window on the sample, in which nobody is logged in."""
    window = {"width": 1280, "height": 800}
    with browser.new_context(base_url=server.url, viewport=window) as context:
        page = context.new_page()
        page.on("console", lambda entry: entry.type == "error" and faults.append(entry.text))
        page.on("pageerror", faults.append)
        page.on("request", lambda r: r.url.startswith(server.url) or faults.append(r.url))
        yield page


@pytest.fixture
def page(visitor, server):
    """A blank window, in which the administrator is logged in."""
    rights = {"is_staff": True, "is_superuser": True}
    client = Client()
    client.force_login(User.objects.get_or_create(username="admin", defaults=rights)[0])
    name = settings.SESSION_COOKIE_NAME
    cookie = {"name": name, "value": client.cookies[name].value, "url": server.url}
    visitor.context.add_cookies([cookie])
    return visitor

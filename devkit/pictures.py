"""Take the manual's pictures: `python -m devkit.pictures`. It needs chromium on PATH.

It serves the sample from a database that is then thrown away, and follows the examples of the
player's guide in a browser, as a new member would.
"""

import io
import os
import re
import secrets
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import Image
from playwright.sync_api import Locator, Page, sync_playwright

from devkit.folders import read_world, write_world

ROOT = Path(__file__).parents[1]
IMAGES, SAMPLE = ROOT / "docs/images", ROOT / "etl/sample/world"
MANAGE = [sys.executable, str(ROOT / "manage.py")]
PHONE, DESK = (390, 780), (1100, 800)
GAP, BACKGROUND = 20, "#cbd5e1"  # Between and behind screens that stand side by side.
PASSWORD = secrets.token_urlsafe(12)
# What an operator does before a member can join and watch. It prints the invitation's secret.
WELCOME = f"""
from django.contrib.auth.models import User
from members.models import Channel, Invitation
admin = User.objects.get()
admin.set_password({PASSWORD!r})
admin.save()
Channel.objects.create(name="Traders", address="json://127.0.0.1:9")
print(Invitation(note="A new member", created_by=admin).save_with_new_secret())
"""


def manage(*arguments: str, check: bool = True) -> str:
    """Run one of Station's commands, and return what it prints."""
    return subprocess.run(
        [*MANAGE, *arguments], check=check, stdout=subprocess.PIPE, text=True
    ).stdout


@contextmanager
def sample_site(scratch: Path) -> Iterator[str]:
    """Serve the sample from a new database under `scratch`, and yield the site's address."""
    os.environ |= {
        "STATION_COMMAND": "./run",
        "STATION_DATA_DIR": str(scratch / "data"),
        "STATION_ENV_FILE": os.devnull,
        "STATION_WEB_PROCESSES": "1",
        "DATABASE_URL": "",
        "UEX_API_URL": "http://127.0.0.1:9",
    }
    try:
        manage("sync_uex", "--sample")
        serve = [*MANAGE, "serve", "--port", "0"]
        with subprocess.Popen(serve, stdout=subprocess.PIPE, text=True) as server:
            try:
                announcement = next(line for line in server.stdout if "Station is at" in line)
                yield re.search(r"http://\S+", announcement)[0]
            finally:
                server.terminate()
    finally:
        manage("db", "stop", check=False)


def screen(page: Page, top: Locator | None = None) -> Image.Image:
    """Return what the window shows, after scrolling `top` to the top of it."""
    page.wait_for_load_state("networkidle")
    page.mouse.move(0, 0)
    if top:
        top.evaluate("element => element.scrollIntoView()")
    else:
        page.evaluate("scrollTo(0, 0)")
    return Image.open(io.BytesIO(page.screenshot(animations="disabled")))


def save(name: str, *screens: Image.Image) -> None:
    """Write the screens side by side, with a palette that keeps the file small."""
    width = sum(each.width + GAP for each in screens) + GAP
    height = max(each.height for each in screens) + 2 * GAP
    picture, left = Image.new("RGB", (width, height), BACKGROUND), GAP
    for each in screens:
        picture.paste(each, (left, GAP))
        left += each.width + GAP
    # The default method spends the palette on greys, and turns small amber labels red.
    small = picture.quantize(method=Image.Quantize.MAXCOVERAGE)
    small.save(IMAGES / f"{name}.png", optimize=True)
    print(f"docs/images/{name}.png")


def resize(page: Page, width: int, height: int) -> None:
    page.set_viewport_size({"width": width, "height": height})


def fill(page: Page, **values: str) -> None:
    """Type into the fields with these names. Names outlast a rewording of the labels."""
    for name, value in values.items():
        page.locator(f":not(button)[name={name}]:visible").fill(value)
    page.evaluate("document.activeElement.blur()")


def press(page: Page, button: str) -> None:
    with page.expect_navigation():
        page.get_by_role("button", name=button, exact=True).first.click()


def ask(page: Page, planner: str, **values: str) -> Image.Image:
    """Fill in a planner's form and send it. Return the form as it was filled in."""
    page.goto(f"/plan/{planner}/")
    fill(page, **values)
    form = screen(page)
    press(page, "Plan")
    return form


def join(page: Page) -> None:
    secret = manage("shell", "--no-imports", "--command", WELCOME).strip()
    page.goto(f"/join/{secret}/")
    fill(page, username="pilot", password1=PASSWORD, password2=PASSWORD)
    form = screen(page)
    press(page, "Join")
    save("join", form, screen(page))


def plan_and_fly(page: Page) -> None:
    form = ask(page, "session", at="port larkspur", ship="pelican", budget="250k")
    plan = screen(page)
    save("plan", form, plan, screen(page, page.locator(".plan-stops").first))

    press(page, "I'm flying this")
    stop = screen(page)
    press(page, "Sold out")
    save("flight", plan, stop, screen(page))

    press(page, "Undo")
    page.locator("summary", has_text="Correct").first.click()
    fill(page, price="2,550", scu="60")
    correction = screen(page)
    press(page, "Save and replan")
    save("correct", correction, screen(page))

    # The other examples start from a market that nobody has marked or claimed.
    press(page, "Undo")
    page.get_by_text("End this flight now").click()
    press(page, "End flight")


def sell_refine_and_shop(page: Page) -> None:
    cargo = "16 sunsteel, 8 field medicine"
    save("sell", ask(page, "sell", cargo=cargo), screen(page))

    goods = "skipstone\n3 kelp noodles\ndockhand suit\n20 SCU of sunsteel"
    save("shop", ask(page, "shop", goods=goods), screen(page))

    ore = "18.4 moonglass and 80 cSCU of wickstone"
    form = ask(page, "refine", at="thimble deep mine", ship="wombat", cargo=ore)
    save("refine", form, screen(page), screen(page, page.locator("#refineries")))


def look_up_and_watch(page: Page) -> None:
    resize(page, *DESK)
    page.goto("/")
    page.get_by_role("searchbox").fill("sunsteel")
    page.locator("#results").get_by_role("link", name="Sunsteel", exact=True).first.click()
    page.wait_for_url("**/goods/**")
    save("good", screen(page))

    resize(page, *PHONE)
    page.get_by_role("link", name="Watch").click()
    fill(page, price="3,500")
    form = screen(page)
    press(page, "Watch")
    save("watch", form, screen(page))

    resize(page, *DESK)
    page.goto("/browse/ships/")
    for ship in ("Puffin", "Pelican", "Dray"):
        page.get_by_label(f"Compare {ship}", exact=True).check()
    press(page, "Compare")
    page.locator("#earnings a[href*='/plan/']").first.wait_for()
    save("compare", screen(page))


def operate(page: Page, scratch: Path) -> None:
    """Show the dashboard, and then the hold after a sync that lacks four of the ships."""
    page.context.clear_cookies()
    resize(page, 1280, 800)
    page.goto("/login/?next=/admin/")
    fill(page, username="admin", password=PASSWORD)
    press(page, "Sign in")
    save("admin-dashboard", screen(page))

    world = read_world(SAMPLE)
    del world["vehicles"][3:7]
    folder = write_world(scratch / "fewer-ships", world)
    manage("sync_uex", "vehicles", "--from", str(folder), check=False)  # A hold exits with 1.
    page.reload()
    page.locator("a[href*='/hold/'][href$='/change/']").last.click()
    page.wait_for_url("**/hold/**")
    resize(page, 1280, 560)
    save("admin-hold", screen(page))


def main() -> None:
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        sys.exit("The pictures need chromium on PATH.")
    with (
        tempfile.TemporaryDirectory() as scratch,
        sample_site(Path(scratch)) as site,
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=chromium) as browser,
    ):
        page = browser.new_context(base_url=site).new_page()
        resize(page, *PHONE)
        join(page)
        plan_and_fly(page)
        sell_refine_and_shop(page)
        look_up_and_watch(page)
        operate(page, Path(scratch))


if __name__ == "__main__":
    main()

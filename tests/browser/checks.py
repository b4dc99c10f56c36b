"""What must hold for any page."""

from axe_playwright_python.sync_playwright import Axe

PHONE = {"width": 390, "height": 844}
AXE = Axe()

# What a reader would have to scroll sideways to see.
OUT_OF_VIEW = """() => [...document.querySelectorAll('td, th, button, a, input, select, fieldset')]
    .filter(each => each.checkVisibility() && each.getBoundingClientRect().right > innerWidth + 1)
    .map(each => each.outerHTML.slice(0, 120))"""


def out_of_view(page):
    return page.evaluate(OUT_OF_VIEW)


def serious_barriers(page):
    """What axe-core finds serious or critical on the page as it is now."""
    found = AXE.run(page).response["violations"]
    return [
        f"{violation['id']}: {node['html'][:200]}"
        for violation in found
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"][:3]
    ]

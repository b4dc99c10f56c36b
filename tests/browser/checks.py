"""What must hold for any page."""

import re

from axe_playwright_python.sync_playwright import Axe

PHONE = {"width": 390, "height": 844}
AXE = Axe()

# What a reader would have to scroll sideways to see.
OUT_OF_VIEW = """() => [...document.querySelectorAll('td, th, button, a, input, select, fieldset')]
    .filter(each => each.checkVisibility() && each.getBoundingClientRect().right > innerWidth + 1)
    .map(each => each.outerHTML.slice(0, 120))"""


def forgive_being_offline(faults):
    faults[:] = [fault for fault in faults if not re.search("DISCONNECTED|htmx:", str(fault))]


def out_of_view(page):
    return page.evaluate(OUT_OF_VIEW)


def serious_barriers(page, only=None, skip=()):
    """What axe-core finds serious or critical on the page as it is now, outside `skip`."""
    page.evaluate("document.getAnimations().forEach(each => each.cancel())")  # Colours fading in.
    options = {"resultTypes": ["violations"]} | ({"runOnly": only} if only else {})
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.axe_script)
    # Only the violations come back: the rest of its report takes longer to send than to make.
    run = "async ([exclude, options]) => (await axe.run({exclude}, options)).violations"
    found = page.evaluate(run, [list(skip), options])
    return [
        f"{violation['id']}: {node['html'][:200]}"
        for violation in found
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"][:3]
    ]

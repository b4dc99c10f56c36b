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


# The focused control, if a bar that stays in place lies over it.
COVERED_FOCUS = """() => {
    const focused = document.activeElement, box = focused.getClientRects()[0];
    if (focused === document.body || !box?.width) return null;
    const middle = box.top + Math.min(box.height / 2, 12);
    let over = document.elementFromPoint(box.left + box.width / 2, middle);
    for (; over && !over.contains(focused); over = over.parentElement)
        if (["fixed", "sticky"].includes(getComputedStyle(over).position))
            return `${over.className || over.tagName} covers ${focused.outerHTML.slice(0, 100)}`;
}"""

# Text that runs past the window, or past a box that hides or scrolls the excess.
CUT_OFF = """(words) => {
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), found = [];
    for (let text; (text = texts.nextNode()); ) {
        if (!text.data.includes(words) || !text.parentElement.checkVisibility()) continue;
        const range = document.createRange();
        range.selectNode(text);
        let edge = innerWidth;
        for (let box = text.parentElement; box; box = box.parentElement)
            if (getComputedStyle(box).overflowX !== "visible" || box.matches("summary"))
                edge = Math.min(edge, box.getBoundingClientRect().right);
        if (range.getBoundingClientRect().right > edge + 1)
            found.push(text.parentElement.outerHTML.slice(0, 120));
    }
    return found;
}"""


def covered_focus(page, presses):
    """Tab forwards and then back, and return each control that was hidden while focused."""
    found = []
    for key in ["Tab"] * presses + ["Shift+Tab"] * presses:
        page.keyboard.press(key)
        found.append(page.evaluate(COVERED_FOCUS))
    return list(filter(None, found))


def cut_off(page, words):
    return page.evaluate(CUT_OFF, words)

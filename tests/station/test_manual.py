"""The manual's links lead somewhere, its pages stay short, and its lists match the code."""

import re
from argparse import ArgumentParser

import pytest
from django.apps import apps
from django.core.management import load_command_class

from etl.engine.results import PASSES_IN_A_DAY, Code, Reason
from tests.support.processes import ROOT

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(DOCS.rglob("*.md"))]
GUIDES = [*DOCS.glob("players/*.md"), *DOCS.glob("operators/*.md")]
LINK_TARGET = re.compile(r"\]\(([^)\s]+)\)")


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)


def anchors(page):
    """Return the anchors that GitHub gives the page's headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def local_links(page):
    """Yield each link within the project as written, with the file and anchor that it names."""
    for link in LINK_TARGET.findall(prose(page)):
        if "://" not in link:
            path, _, anchor = link.partition("#")
            yield link, (page.parent / path).resolve() if path else page, anchor


def paragraphs(page):
    """Return the page's paragraphs and list items, without its tables."""
    text = re.sub(r"^\|.*", "", prose(page), flags=re.MULTILINE)
    return re.split(r"\n\s*\n|\n\s*(?:-|\d+\.) ", text)


def test_every_link_leads_to_a_file_and_a_heading():
    broken = [
        f"{page.relative_to(ROOT)}: {link}"
        for page in PAGES
        for link, file, anchor in local_links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert not broken, "\n".join(broken)


def test_every_page_and_picture_is_linked_to():
    linked = {file for page in PAGES for _, file, _ in local_links(page) if file != page}
    assert {*DOCS.rglob("*.md"), *DOCS.glob("images/*")} - linked == set()


def test_no_guide_page_is_over_1800_words():
    assert GUIDES
    assert [page for page in GUIDES if len(page.read_text().split()) > 1800] == []


def test_no_paragraph_is_over_90_words():
    assert [each for page in PAGES for each in paragraphs(page) if len(each.split()) > 90] == []


def test_the_reference_lists_every_table():
    page = (DOCS / "reference/tables.md").read_text()
    tables = {model._meta.db_table for model in apps.get_models()}
    assert [
        name for name in tables if name.startswith("station_") and f"`{name}`" not in page
    ] == []


def test_the_rules_list_every_warning():
    rules = (DOCS / "reference/sync-rules.md").read_text()
    assert [code for code in Code.values if f"`{code}`" not in rules] == []


@pytest.mark.parametrize("reason", Reason)
def test_each_hold_is_described_as_the_admin_names_it(reason):
    guide = (DOCS / "operators/held-steps.md").read_text()
    [advice] = re.findall(rf"^\| {reason.label} \|.*", guide, re.MULTILINE)
    assert ("24 hours" in advice) == (reason in PASSES_IN_A_DAY)
    assert f"| `{reason}` | {reason.label} |" in (DOCS / "reference/sync-rules.md").read_text()


@pytest.mark.parametrize(
    ("app", "name"), [("etl", "sync_uex"), ("etl", "backfill_history"), ("station", "serve")]
)
def test_the_reference_lists_every_option_of_a_command(app, name):
    load_command_class(app, name).add_arguments(parser := ArgumentParser())
    page = (DOCS / "reference/commands.md").read_text()
    options = set(re.findall(r"--[\w-]+", parser.format_usage()))
    assert options
    assert options <= set(re.findall(r"--[\w-]+", page))

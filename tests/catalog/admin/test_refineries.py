"""The refineries on an ore's page, and the list of their bonuses."""

from catalog.models import Commodity, RefineryYield, Terminal
from catalog.pages.offers import OfferTables
from catalog.queries.refineries import refineries
from tests.support.admin import listed, staff, url_of
from tests.support.tables import row
from toolkit.pages.display import list_url


def test_a_refinerys_bonus_is_its_newest_report(sample):
    ore, terminal = row(Commodity, 2), row(Terminal, 22)
    RefineryYield.objects.create(uex_id=99, commodity=ore, terminal=terminal, value=50)
    assert refineries()[terminal.pk][ore.pk].value == -6


def test_an_ores_page_shows_refineries_to_those_who_may_see_yields(sample):
    def page(uex_id, *permissions):
        return staff("view_commodity", *permissions).get(url_of(row(Commodity, uex_id))).text

    shown = page(2, "view_refineryyield")
    assert shown.index("Best refineries") < shown.index("+4%") < shown.index("-6%")
    assert "Best refineries" not in page(2) + page(1, "view_refineryyield")


def test_refineries_follow_the_pages_filters_and_so_does_see_all(sample, admin_client):
    Terminal.objects.filter(uex_id=23).update(is_available_live=False)
    system = row(Terminal, 21).star_system_id

    def terminals(**filters):
        widgets = admin_client.get(url_of(row(Commodity, 2)), filters).context["widgets"]
        [table] = [each.tables[-1] for each in widgets if isinstance(each, OfferTables)]
        reports = listed(admin_client.get(table.more_url))
        assert [f"{report.value:+}%" for report in reports] == [cells[2] for cells in table.rows]
        return [report.terminal for report in reports]

    assert [terminal.uex_id for terminal in terminals()] == [21, 22]
    assert [terminal.uex_id for terminal in terminals(all="on")] == [23, 21, 22]
    assert {terminal.star_system_id for terminal in terminals(all="on", system=system)} == {system}
    assert len(terminals(all="on", pad="XL")) < 3


def test_equal_bonuses_are_listed_in_the_pages_order(sample, admin_client):
    RefineryYield.objects.update(value=1)
    Terminal.objects.filter(uex_id=21).update(name="Zinc Works")
    ore = row(Commodity, 2)
    reports = listed(admin_client.get(list_url(RefineryYield, commodity=ore.pk)))
    page = admin_client.get(url_of(ore)).text.partition("Best refineries")[2]
    names = [report.terminal.name for report in reports]
    assert names == sorted(names, key=page.index)

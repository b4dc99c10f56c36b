from catalog.models import Commodity, RefineryYield, Terminal
from catalog.queries.refineries import best_refineries
from tests.support.admin import staff, url_of
from tests.support.tables import row


def bonuses():
    return [(best.terminal.uex_id, best.value) for best in best_refineries(row(Commodity, 2))]


def test_the_best_refineries_are_the_live_ones_by_their_newest_report(sample):
    assert bonuses() == [(23, 4), (21, 0), (22, -6)]
    undated = {"commodity": row(Commodity, 2), "terminal": row(Terminal, 22), "value": 50}
    RefineryYield.objects.create(uex_id=99, **undated)
    Terminal.objects.filter(uex_id=23).update(is_available_live=False)
    assert bonuses() == [(21, 0), (22, -6)]


def test_an_ores_page_shows_them_to_those_who_may_see_yields(sample):
    def page(uex_id, *permissions):
        return staff("view_commodity", *permissions).get(url_of(row(Commodity, uex_id))).text

    shown = page(2, "view_refineryyield")
    assert shown.index("Best refineries") < shown.index("+4%") < shown.index("-6%")
    assert "Best refineries" not in page(2) + page(1, "view_refineryyield")

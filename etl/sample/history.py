"""A past for invented prices, so that charts have something to show."""

from datetime import timedelta

from django.db import connection

# Each price rides a wave of its own, seeded by its UEX id, that is at zero for the current report.
INVENT_HISTORY = """
INSERT INTO station_commodity_price_history (
    commodity_id, terminal_id, reported_at, price_buy, price_sell,
    scu_buy, scu_sell, scu_sell_stock, status_buy, status_sell
)
SELECT commodity_id, terminal_id,
       reported_at - make_interval(secs => ago * %(gap)s * (46 + mod(uex_id, 9)) / 50) AS at,
       price_buy + round(price_buy * swing), price_sell + round(price_sell * swing),
       scu_buy - round(scu_buy * 4 * swing), scu_sell,
       scu_sell_stock - round(scu_sell_stock * 4 * swing), status_buy, status_sell
FROM station_commodity_prices, generate_series(0, %(reports)s::integer) AS ago, CAST(
    0.04 * (sin(uex_id + ago * 0.5) - sin(uex_id)) + 0.015 * sin(ago * (uex_id + 0.5)) AS numeric
) AS swing
ORDER BY at, uex_id
"""


def invent_history(*, reports: int = 14, span: timedelta = timedelta(weeks=4)) -> None:
    """Replace the history with that many earlier reports of each price, then the current one."""
    with connection.cursor() as cursor:
        cursor.execute("DELETE FROM station_commodity_price_history")
        cursor.execute(INVENT_HISTORY, {"reports": reports, "gap": span.total_seconds() / reports})

"""Where a good or a place has its page."""

from catalog.queries.kinds import GOODS, Named


def address_of(row: Named) -> str:
    """Spelt out, since a page has hundreds and `reverse` takes twenty times as long."""
    return f"/{'goods' if row.kind in GOODS else 'places'}/{row.kind}/{row.uex_id}/"

"""Building a web process's largest caches in the background, so that no visitor waits for them."""

import time
from contextlib import suppress
from threading import Thread

from django.db import Error, close_old_connections

from catalog.queries.categories import item_categories
from catalog.queries.kinds import KINDS
from catalog.queries.market_status import catalog_facts
from catalog.queries.names import search
from catalog.queries.offers import cached_offers

SECONDS_BETWEEN_CHECKS = 15


def warm_caches() -> None:
    """Build what the search and the home page read. If it is current, this takes a few queries."""
    search("station", KINDS.values(), enough=1)
    item_categories()
    catalog_facts()
    cached_offers("commodity").everything  # noqa: B018  It is read on first use.


def keep_caches_warm() -> None:
    """Start a thread that builds the caches now, and again soon after a sync outdates them."""

    def repeat() -> None:
        while True:
            with suppress(Error):  # Requests and /health report a database that is down.
                close_old_connections()
                warm_caches()
            time.sleep(SECONDS_BETWEEN_CHECKS)

    Thread(target=repeat, name="warming", daemon=True).start()

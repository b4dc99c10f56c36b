import pytest

from etl.uex import client
from tests.etl import records
from tests.support.syncs import sync_from_uex


@pytest.fixture(params=["specification", "uex"])
def shaped(request, sync, preload):
    """Like `sync`, over a loaded `space()`, once with records as the specification shapes them
    and once as UEX does. Each sync is repeated, to show that a second run changes nothing."""
    shape = records.as_uex_sends if request.param == "uex" else dict
    preload(**records.space())

    def run(**world):
        world = {endpoint: list(map(shape, rows)) for endpoint, rows in world.items()}
        first = sync(**world)
        for name, again in sync(**world).items():
            assert (again.created, again.updated, again.retired) == (0, 0, 0), name
        return first

    return run


@pytest.fixture
def fetch(db, uex, monkeypatch):
    """Sync the named steps, or all, from `uex`, which starts out serving `world()`."""
    monkeypatch.setattr(client, "BACKOFF_SECONDS", 0.001)
    monkeypatch.setattr(client, "QUOTA_BACKOFF_SECONDS", 0.001)
    uex.world = records.world()
    return sync_from_uex

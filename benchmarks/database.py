"""A database for the benchmarks that run inside Django."""

import io
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def database(folder: Path | None) -> Iterator[None]:
    """Use the configured database, or sync a folder into one that is then thrown away."""
    import django
    from django.core.management import call_command

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "station.settings")
    if not folder:
        django.setup()
        yield
        return
    with tempfile.TemporaryDirectory() as scratch, io.StringIO() as quiet:
        os.environ |= {"STATION_DATA_DIR": f"{scratch}/data", "DATABASE_URL": ""}
        django.setup()
        try:
            call_command("sync_uex", "--from", str(folder), "--json", stdout=quiet)
            yield
        finally:
            call_command("db", "stop", stdout=quiet)

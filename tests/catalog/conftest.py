import pytest
from django.core.management import call_command


@pytest.fixture
def recorded(db, recording):
    call_command("sync_uex", "--from", str(recording), "--json")

"""Station's settings, kept away from the user's data and from the real UEX."""

import atexit
import gc
import os
import shutil
import tempfile
from pathlib import Path

from station.postgres.cluster import Cluster

gc.set_threshold(200_000)  # As `station.cli` does for commands.

data_dir = Path(tempfile.mkdtemp(prefix="station-test-"))
owner = os.getpid()

os.environ.setdefault("STATION_ENV_FILE", str(Path(__file__).parents[1] / ".env"))
# A value in the environment, even a blank one, wins over .env. Only DATABASE_URL may come from it.
os.environ |= {
    "STATION_DATA_DIR": str(data_dir),
    "UEX_API_URL": "http://127.0.0.1:9",
    "UEX_API_TOKEN": "",
    "UEX_CLIENT_VERSION": "",
    "UEX_REQUESTS_PER_MINUTE": "100000",
    "STATION_ALLOWED_HOSTS": "",
    "STATION_API_TOKEN": "",
    "STATION_COMMAND": "",
    "STATION_DEBUG": "",
    "STATION_DISCORD_CLIENT_ID": "",
    "STATION_DISCORD_CLIENT_SECRET": "",
    "STATION_DISCORD_URL": "http://127.0.0.1:9",
    "STATION_HTTPS": "",
    "STATION_PUBLIC_API": "",
    "STATION_RETENTION_DAYS": "",
    "STATION_WEB_PROCESSES": "",
    "STATION_WORKER_PATIENCE_SECONDS": "",
}

from station.settings import *  # noqa: E402, F403

DATABASES["default"]["CONN_MAX_AGE"] = 0  # noqa: F405  A live server's threads must let go.
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True  # Or each test client would first list every static file.


@atexit.register
def remove_cluster():
    if os.getpid() == owner:
        Cluster(data_dir).stop()
        shutil.rmtree(data_dir)

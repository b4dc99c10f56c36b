"""Django's PostgreSQL backend, starting the private cluster when it does not answer."""

from typing import Any

import psycopg
from django.conf import settings
from django.db.backends.postgresql import base


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        try:
            return super().get_new_connection(conn_params)
        except psycopg.OperationalError:
            from station.postgres.cluster import Cluster

            Cluster(settings.STATION_DATA_DIR).start()
            return super().get_new_connection(conn_params)

"""Adding a mapping through the admin, by default for a station of the sample with no orbit."""

from django.urls import reverse

SUBJECT = {"step_name": "space-stations-sync", "uex_id": 7, "key": "id_orbit"}


def add_mapping(client, value, **subject):
    return client.post(reverse("admin:etl_mapping_add"), SUBJECT | subject | {"value": value})

"""The loop that most projects write: `update_or_create` per record, into Station's own tables.

It borrows Station's value readers, takes one transaction per endpoint, and has no special rules.
"""

import os

import django

from benchmarks.peers import replies

os.environ["DJANGO_SETTINGS_MODULE"] = "station.settings"
django.setup()

from django.db import transaction  # noqa: E402

from etl.engine.tables import Lookup  # noqa: E402
from etl.schema import migrate_if_needed  # noqa: E402
from etl.steps import STEPS  # noqa: E402

migrate_if_needed()
world = dict(replies())
for step in STEPS.values():
    lookup = Lookup()
    with transaction.atomic():
        for record in world.get(step.endpoint or "", []):
            values = {}
            for column in step.columns:
                raw = record.get(column.key_in(record)) if column.keys else None
                value = None if raw is None else column.read(raw)
                if column in step.references:
                    value = lookup.ids(column.target).get(value)
                values[column.name] = column.default if value is None else value
            if all(values[column.name] is not None for column in step.columns if column.required):
                identity = {name: values[name] for name in step.identity}
                step.model.objects.update_or_create(values, **identity)

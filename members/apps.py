"""This app's hooks into the others. Every command loads them, so their work is imported late."""

from typing import Any

from django.apps import AppConfig
from django.db import connection
from django.db.models import Model
from django.db.models.signals import post_migrate

from etl.sync.signals import run_ended, step_committed
from planner.signals import reservations_wanted


class MembersConfig(AppConfig):
    name = "members"

    def ready(self) -> None:
        post_migrate.connect(update_groups, sender=self)
        step_committed.connect(check_watches)
        run_ended.connect(check_troubles)
        reservations_wanted.connect(claims_and_marks)


def update_groups(**signal: Any) -> None:
    """Update Station's groups after every `migrate`, whichever apps it had work for."""
    from members import groups, models

    # `migrate contenttypes`, say, leaves the table unmade.
    if models.ShippedGroup._meta.db_table in connection.introspection.table_names():
        groups.update_groups()


def check_watches(sender: type[Model], state: Any, **signal: Any) -> None:
    from catalog.models import Price
    from members.models import Watch

    has_written = state.created or state.updated or state.retired
    if issubclass(sender, Price) and has_written and Watch.objects.exists():
        from members.alerts import watches

        watches.check(sender)


def check_troubles(**signal: Any) -> None:
    from members.models import Channel

    if Channel.objects.filter(for_operators=True).exists():
        from members.alerts import delivery

        delivery.send_soon()  # The task looks for troubles first.


def claims_and_marks(asker: Any, **signal: Any) -> Any:
    from members.reservations.in_force import reservations_for

    return reservations_for(asker)

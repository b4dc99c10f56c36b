"""A mining ship that a member last planned with becomes their mining ship, not their hauler."""

from typing import Any

from django.db import migrations
from django.db.models import F


def move_mining_ships(apps: Any, schema_editor: Any) -> None:
    preferences = apps.get_model("members", "Preferences").objects
    miners = preferences.filter(ship__is_mining=True, ship__is_cargo=False)
    miners.update(mining_ship=F("ship"), ship=None)


class Migration(migrations.Migration):
    dependencies = [("members", "0011_mining_ship")]

    operations = [migrations.RunPython(move_mining_ships, migrations.RunPython.noop)]

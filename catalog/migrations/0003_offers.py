from pathlib import Path

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("catalog", "0002_refineries")]
    operations = [
        migrations.RunSQL([Path(__file__).with_suffix(".sql").read_text()], "DROP VIEW station_offers")
    ]

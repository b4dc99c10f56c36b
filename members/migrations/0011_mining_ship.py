import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("catalog", "0009_attributes"),
        ("members", "0010_sheet_links"),
    ]

    operations = [
        migrations.AddField(
            model_name="preferences",
            name="mining_ship",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="catalog.vehicle",
            ),
        ),
    ]

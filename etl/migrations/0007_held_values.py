import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("etl", "0006_warning_raised_in"),
    ]

    operations = [
        migrations.CreateModel(
            name="HeldValue",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("row_id", models.UUIDField()),
                ("key", models.CharField(max_length=100)),
                ("stored", models.JSONField()),
                ("sent", models.JSONField()),
                (
                    "is_erased",
                    models.BooleanField(help_text="Letting the hold through leaves no value here."),
                ),
                (
                    "hold",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="held_values",
                        to="etl.hold",
                    ),
                ),
            ],
            options={
                "db_table": "station_etl_held_values",
                "default_permissions": (),
            },
        ),
    ]

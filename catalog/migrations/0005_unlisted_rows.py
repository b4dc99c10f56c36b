from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("catalog", "0004_table_versions"),
    ]

    operations = [
        migrations.CreateModel(
            name="UnlistedRow",
            fields=[
                ("row_id", models.UUIDField(primary_key=True, serialize=False)),
                ("table_name", models.CharField(max_length=63)),
            ],
            options={
                "db_table": "station_unlisted_rows",
                "default_permissions": (),
            },
        ),
    ]

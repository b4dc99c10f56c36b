from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("members", "0005_alert_claims"),
    ]

    operations = [
        migrations.AddField(
            model_name="preferences",
            name="shopping_list",
            field=models.JSONField(default=list),
        ),
    ]

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("members", "0007_claims_to_flights"),
    ]

    operations = [
        migrations.AddField(
            model_name="preferences",
            name="shopping_list",
            field=models.JSONField(default=list),
        ),
    ]

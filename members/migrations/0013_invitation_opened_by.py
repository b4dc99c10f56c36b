from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("members", "0012_move_mining_ships"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="invitation",
            name="opened_by",
            field=models.ManyToManyField(
                db_table="station_invitation_openings",
                editable=False,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
    ]

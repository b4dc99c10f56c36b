import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
        ("members", "0013_invitation_opened_by"),
    ]

    operations = [
        migrations.CreateModel(
            name="ResetLinkRevocation",
            fields=[
                (
                    "account",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("revoked_at", models.DateTimeField(auto_now=True)),
            ],
            options={
                "db_table": "station_reset_link_revocations",
                "default_permissions": (),
            },
        ),
        migrations.AddField(
            model_name="invitation",
            name="withdrawn_at",
            field=models.DateTimeField(editable=False, null=True),
        ),
    ]

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('catalog', '0008_table_version_rights'),
        ('members', '0005_alert_claims'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name='mark',
            name='price',
            field=models.DecimalField(decimal_places=4, max_digits=16, null=True),
        ),
        migrations.AddField(
            model_name='mark',
            name='scu',
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.CreateModel(
            name='Flight',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('question', models.CharField(max_length=20)),
                ('parameters', models.JSONField()),
                ('progress', models.JSONField()),
                ('version', models.PositiveIntegerField(default=0)),
                ('started_at', models.DateTimeField()),
                ('ended_at', models.DateTimeField(null=True)),
                ('planned', models.DecimalField(decimal_places=4, max_digits=24)),
                ('route', models.TextField()),
                ('earned', models.DecimalField(decimal_places=4, default=0, max_digits=24)),
                ('unsold_scu', models.DecimalField(decimal_places=2, default=0, max_digits=12)),
                ('outcome', models.CharField(blank=True, max_length=20)),
                ('owner', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='flights', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'db_table': 'station_flights',
                'default_permissions': (),
            },
        ),
        migrations.AddField(
            model_name='claim',
            name='flight',
            field=models.OneToOneField(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='members.flight'),
        ),
        migrations.CreateModel(
            name='FlightStep',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('version', models.PositiveIntegerField()),
                ('summary', models.TextField()),
                ('progress_before', models.JSONField()),
                ('made_mark', models.BigIntegerField(null=True)),
                ('replaced_marks', models.TextField(default='[]')),
                ('flight', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='steps', to='members.flight')),
            ],
            options={
                'db_table': 'station_flight_steps',
                'default_permissions': (),
            },
        ),
        migrations.CreateModel(
            name='TradedCargo',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('side', models.CharField(choices=[('buy', 'Buy'), ('sell', 'Sell')], max_length=4)),
                ('version', models.PositiveIntegerField()),
                ('scu', models.PositiveIntegerField()),
                ('traded_at', models.DateTimeField()),
                ('known_at', models.DateTimeField()),
                ('ends_at', models.DateTimeField(db_index=True)),
                ('commodity', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='catalog.commodity')),
                ('flight', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='traded', to='members.flight')),
                ('terminal', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='catalog.terminal')),
            ],
            options={
                'db_table': 'station_traded_cargo',
                'default_permissions': (),
            },
        ),
    ]

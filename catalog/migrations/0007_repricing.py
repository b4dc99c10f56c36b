from pathlib import Path

from django.db import migrations, models

# From here on catalog/schema.py installs the views. Going back restores the first one.
FORMER_VIEW = (
    "DROP VIEW IF EXISTS station_offers, station_live_version",
    Path(__file__).with_name("0003_offers.sql").read_text(),
)


class Migration(migrations.Migration):

    dependencies = [
        ('catalog', '0006_game_releases'),
    ]

    operations = [
        migrations.CreateModel(
            name='PriceMove',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('good_id', models.UUIDField()),
                ('terminal_id', models.UUIDField()),
                ('market', models.CharField(max_length=20)),
                ('side', models.CharField(max_length=4)),
                ('old_price', models.DecimalField(decimal_places=4, max_digits=18)),
                ('old_reported_at', models.DateTimeField()),
                ('price', models.DecimalField(decimal_places=4, max_digits=18)),
                ('moved_at', models.DateTimeField()),
                ('is_correction', models.BooleanField(default=False)),
                ('is_repricing', models.BooleanField(default=False)),
            ],
            options={
                'db_table': 'station_price_moves',
                'default_permissions': (),
            },
        ),
        migrations.CreateModel(
            name='Repricing',
            fields=[
                ('good_id', models.UUIDField(primary_key=True, serialize=False)),
                ('repriced_at', models.DateTimeField()),
            ],
            options={
                'db_table': 'station_repricings',
                'default_permissions': (),
            },
        ),
        migrations.RemoveIndex(
            model_name='commoditypricehistory',
            name='history_of_pair',
        ),
        migrations.AddIndex(
            model_name='commoditypricehistory',
            index=models.Index(fields=['terminal', 'commodity', 'reported_at', 'id'], name='history_of_pair'),
        ),
        migrations.AddIndex(
            model_name='commoditypricehistory',
            index=models.Index(fields=['reported_at', 'id'], name='history_by_time'),
        ),
        migrations.AddIndex(
            model_name='pricemove',
            index=models.Index(fields=['good_id', 'terminal_id'], name='moves_of_offer'),
        ),
        migrations.RunSQL(migrations.RunSQL.noop, FORMER_VIEW),
    ]

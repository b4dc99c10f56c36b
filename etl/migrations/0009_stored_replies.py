from django.db import migrations, models

# As on the catalog's tables, a write tells the caches to build anew.
WATCH = """
CREATE TRIGGER note_write BEFORE INSERT OR UPDATE OR DELETE OR TRUNCATE ON station_etl_replies
EXECUTE FUNCTION station_note_write()
"""


class Migration(migrations.Migration):

    dependencies = [
        ('catalog', '0004_table_versions'),
        ('etl', '0008_backfills'),
    ]

    operations = [
        migrations.CreateModel(
            name='StoredReply',
            fields=[
                ('endpoint', models.CharField(max_length=100, primary_key=True, serialize=False)),
                ('compressed', models.BinaryField(help_text='A JSON list of the records, compressed with zlib.')),
                ('digest', models.CharField(help_text='The SHA-256 of that JSON.', max_length=64)),
            ],
            options={
                'db_table': 'station_etl_replies',
                'default_permissions': (),
            },
        ),
        migrations.RunSQL([WATCH], migrations.RunSQL.noop),
    ]

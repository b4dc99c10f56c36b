from django.db import migrations

# A version is random, so that neither a rollback nor a restored backup can reuse one.
CREATE = """
CREATE TABLE station_table_versions (table_name text PRIMARY KEY, version uuid NOT NULL);
CREATE FUNCTION station_note_write() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO station_table_versions VALUES (TG_TABLE_NAME, gen_random_uuid())
    ON CONFLICT (table_name) DO UPDATE SET version = excluded.version;
    RETURN NULL;
END
$$
"""
DROP = "DROP FUNCTION station_note_write CASCADE; DROP TABLE station_table_versions"


class Migration(migrations.Migration):
    dependencies = [("catalog", "0003_offers")]
    operations = [migrations.RunSQL([CREATE], DROP)]
